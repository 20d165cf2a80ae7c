// The case that times the photo encoder against native PyTorch, which has wider vectors than WASM.
import { spawn } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Photo } from "../../src/core/depth-map.ts";
import { findEncoder } from "../../src/node/open-detector.ts";
import { engineSide } from "../network/engine-side.ts";
import { oneView } from "../network/requests.ts";
import { tokensOf } from "../network/shipped-model.ts";
import { runsOn } from "../setup/adapter.ts";
import { MADE, PEERS } from "../setup/folders.ts";
import { python } from "../setup/python.ts";
import { compare } from "../timing/compare.ts";
import type { Side } from "../timing/side.ts";
import type { Case } from "./case.ts";

export const encoderVsTorch: Case = {
  async run(data) {
    const { request, label } = await oneView(data);
    const comparison = await compare({
      ours: engineSide("ours", () => ({ kind: "photo-encoder", backend: "wasm", request })),
      peers: [await torchSide(request.view.photo)],
      difference([ours], [peer]) {
        const squares = (valueAt: (i: number) => number) => peer.reduce((sum, _, i) => sum + valueAt(i) ** 2, 0);
        return Math.sqrt(squares((i) => ours[i] - peer[i]) / squares((i) => peer[i]));
      },
      tolerance: 5e-3,
    });
    return { ...comparison, ...runsOn("wasm"), work: `The photo encoder, from ${label}` };
  },
};

async function torchSide(photo: Photo): Promise<Side<Float32Array[]>> {
  const file = join(MADE, "photo.rgb");
  mkdirSync(MADE, { recursive: true });
  writeFileSync(file, photo.rgb);
  const { rows, columns } = tokensOf(photo);
  const sizes = [photo.height, photo.width, rows, columns].map(String);
  const threads = String(availableParallelism());
  const child = spawn(python(), [join(PEERS, "torch_encoder.py"), await findEncoder(), file, ...sizes], {
    stdio: ["pipe", "pipe", "inherit"],
    env: { ...process.env, OMP_NUM_THREADS: threads },
  });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return {
    label: `native PyTorch, ${threads} threads, float32`,
    async run() {
      child.stdin.write("\n");
      const { value, done } = await lines.next();
      if (done) throw new Error("PyTorch's process stopped.");
      return JSON.parse(value);
    },
    close: () => child.kill(),
  };
}
