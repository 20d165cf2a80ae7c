// The case that times the photo encoder against native PyTorch, which has wider vectors than WASM.
import { type ChildProcess, spawn } from "node:child_process";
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
    const encoder = await findEncoder();
    const comparison = await compare({
      ours: engineSide("ours", () => ({ kind: "photo-encoder", backend: "wasm", request })),
      peers: [...new Set([availableParallelism(), 1])].map((threads) =>
        torchSide(request.view.photo, encoder, threads),
      ),
      difference([ours], [peer]) {
        const squares = (valueAt: (i: number) => number) => peer.reduce((sum, _, i) => sum + valueAt(i) ** 2, 0);
        return Math.sqrt(squares((i) => ours[i] - peer[i]) / squares((i) => peer[i]));
      },
      tolerance: 5e-3,
    });
    return { ...comparison, ...runsOn("wasm"), work: `The photo encoder, from ${label}` };
  },
};

function torchSide(photo: Photo, encoder: string, threads: number): Side<Float32Array[]> {
  const file = join(MADE, "photo.rgb");
  mkdirSync(MADE, { recursive: true });
  writeFileSync(file, photo.rgb);
  const { rows, columns } = tokensOf(photo);
  const args = [
    join(PEERS, "torch_encoder.py"),
    encoder,
    file,
    ...[photo.height, photo.width, rows, columns].map(String),
  ];
  const env = { ...process.env, OMP_NUM_THREADS: String(threads), HF_HUB_DISABLE_PROGRESS_BARS: "1" };
  let running: { child: ChildProcess; lines: AsyncIterator<string> } | undefined;
  return {
    label: `native PyTorch, ${threads === 1 ? "one thread" : `${threads} threads`}, float32`,
    async run() {
      if (!running) {
        const child = spawn(python(), args, { stdio: ["pipe", "pipe", "inherit"], env });
        running = { child, lines: createInterface(child.stdout)[Symbol.asyncIterator]() };
      }
      running.child.stdin?.write("\n");
      const { value, done } = await running.lines.next();
      if (done) throw new Error("PyTorch's process stopped.");
      return JSON.parse(value);
    },
    close: () => running?.child.kill(),
  };
}
