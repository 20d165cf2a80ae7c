// The network's own times, which have no peer.
import type { BackendName } from "../../src/network/backends.ts";
import { engineSide } from "../network/engine-side.ts";
import { firstRequest, oneView, twoViews } from "../network/requests.ts";
import { runsOn } from "../setup/adapter.ts";
import { FULL_HD, PHONE, sizedSet } from "../setup/sized-sets.ts";
import { takeTurns } from "../timing/compare.ts";
import type { Side } from "../timing/side.ts";
import type { Figure } from "./case.ts";

/** Of the photo encoder's time. */
const MOST_FOR_A_FRAME = 1.3;
/** V8 optimises a short loop only after it has run a few times. */
const WARM_UPS = { wasm: 3, webgpu: 1, host: 20 };

export async function networkFigures(data: string, backend: BackendName): Promise<Figure[]> {
  const adapter = runsOn(backend);
  const { request } = await oneView(data);
  const parts = [
    { name: "two-views", work: "One detection from two new posed photos", kind: "ours", request: await twoViews() },
    { name: "iteration", work: "One DECN iteration", kind: "iteration", request },
  ] as const;
  const onWasm = [
    { name: "frame", work: "One detection", kind: "ours", request },
    { name: "photo-encoder", work: "The photo encoder alone", kind: "photo-encoder", request },
  ] as const;
  const chosen = backend === "wasm" ? [...onWasm, ...parts] : parts;
  const sides = chosen.map(({ name, kind, request }) => engineSide(name, () => ({ kind, backend, request })));
  const times = await warmTimes(sides, WARM_UPS[backend]);
  return chosen.map(({ name, work }, i) => {
    const aimMs = name === "frame" ? MOST_FOR_A_FRAME * times[i + 1].ms : undefined;
    return { name: `${backend}-${name}`, work, ...adapter, ...times[i], aimMs };
  });
}

/** What is left of a detection on a GPU that takes no time. */
export async function hostFigures(data: string): Promise<Figure[]> {
  const sizes = [
    { name: "host-1080p", set: sizedSet(data, FULL_HD), aimMs: 17 },
    { name: "host-12mp", set: sizedSet(data, PHONE), aimMs: 80 },
  ];
  const requests = await Promise.all(sizes.map(({ set }) => firstRequest(set)));
  const sides = requests.map((request) => engineSide("host", () => ({ kind: "host", backend: "wasm", request })));
  const times = await warmTimes(sides, WARM_UPS.host);
  return sizes.map(({ name, set, aimMs }, i) => {
    return {
      name,
      work: `The host's share of a detection at ${set.label}`,
      adapter: "CPU",
      software: false,
      ...times[i],
      aimMs,
    };
  });
}

async function warmTimes(sides: readonly Side<unknown>[], warmUps: number) {
  try {
    for (const side of sides) for (let run = 0; run < warmUps; run++) await side.run();
    return await takeTurns(sides);
  } finally {
    for (const side of sides) side.close?.();
  }
}
