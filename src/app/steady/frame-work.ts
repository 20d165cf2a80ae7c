// The frame on show steadied, with the map of where it flickers, for the panes.
import { useMemo } from "react";
import type { DepthMap, Plane } from "../../core/depth-map.ts";
import { quantiles } from "../../core/quantiles.ts";
import { type AgreedClip, type DampedFrame, mapJob, steadiedFrames } from "../../pipeline/steady.ts";
import { useInspection } from "../state/inspection.ts";
import { useResult } from "../state/results.ts";
import { frameWorker, setWorkers } from "../workers/clients.ts";
import { BLOCK, blockKey, useFlicker } from "./flicker-work.ts";

export interface SteadyMaps {
  /** Absent while they are being made. */
  readonly found?: { readonly depth: DepthMap; readonly where: Plane };
  readonly inMetres: boolean;
  /** The values at the two ends of the colours, which hold for the whole clip. */
  readonly near: number;
  readonly far: number;
}

/** Undefined until the clip's scales agree, and for a frame that was skipped. */
export function useSteadyMaps(isWanted: boolean): SteadyMaps | undefined {
  const inspection = useInspection();
  const { clip } = useFlicker();
  const place = clip?.frames.findIndex(({ index }) => index === inspection.index) ?? -1;
  const shown = isWanted && inspection.isOpen && place >= 0 ? clip : undefined;
  const key = blockKey(inspection, Math.floor(place / BLOCK));
  const first = place - (place % BLOCK);
  const { data: block } = useResult<DampedFrame[]>(
    shown && {
      key,
      title: "Steadying the frames on show",
      async run({ signal }) {
        const all = [];
        const end = Math.min(first + BLOCK, shown.frames.length);
        for await (const { damped } of steadiedFrames(signal, setWorkers, shown, { first, end })) all.push(damped);
        return all;
      },
    },
  );
  const damped = block?.[place - first];
  // While the clip plays, the last map stays up until the next has come.
  const { latest } = useResult(
    shown &&
      damped && {
        key: ["steadied", key, place],
        async run({ signal }) {
          const { depth } = await frameWorker.steadiedMap(signal, mapJob(shown, place, damped, "depth"));
          return depth && { depth, where: damped.where };
        },
      },
    { paced: true },
  );
  const found = shown && damped && latest;
  const colours = useMemo(() => clip && coloursFor(clip), [clip]);
  return useMemo(() => (colours && place >= 0 ? { ...colours, found } : undefined), [colours, place, found]);
}

function coloursFor({ frames, values: { keptShift, inMetres } }: AgreedClip) {
  const usual = (end: "lowest" | "highest", share: number) => {
    const ends = frames.map(({ line, range }) => line.gain * range[end] + line.shift - keptShift);
    return Number(quantiles(ends, share)[0].toPrecision(3));
  };
  const [low, high] = [usual("lowest", 0.2), usual("highest", 0.8)];
  return frames[0].holds === "depth" ? { inMetres, near: low, far: high } : { inMetres, near: high, far: low };
}
