// Node's pool: how many threads a set is worth, and how one is started.
import { availableParallelism, totalmem } from "node:os";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { MessageChannel, Worker } from "node:worker_threads";
import type { Endpoint } from "comlink";
import { sparesOf } from "../core/spare-floats.ts";
import type { FrameLoader } from "../dataset/frame-loader.ts";
import type { CalibrationContext } from "../pipeline/calibrate.ts";
import { FRAME_TASKS, type FrameTasks } from "../pipeline/tasks.ts";
import { Pool, type Thread, WORK_A_FRAME } from "../pipeline/workers/pool.ts";
import { taskRunner } from "../pipeline/workers/serve.ts";
import { PACKAGE_ROOT } from "./package-root.ts";

const WORKER = join(PACKAGE_ROOT, "dist", "node", "worker.js");

/** Past this, the thread that hands out the work and gathers the results cannot keep up. */
const MOST_THREADS = 16;
const IDLE_THREAD_BYTES = 50e6;
const BYTES_A_PIXEL = 100;
/** In pixels. Less than this is done before a worker has started and warmed up. */
const WORK_FOR_THREADS = 16e6;

/** One for a small set, and otherwise as many as there are cores, if a quarter of the memory holds them. */
export function threadsFor(frames: number, pixels: number): number {
  if (frames * (pixels + WORK_A_FRAME) < WORK_FOR_THREADS) return 1;
  const memory = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
  const held = Math.floor(memory / 4 / (IDLE_THREAD_BYTES + pixels * BYTES_A_PIXEL));
  return Math.max(Math.min(availableParallelism(), MOST_THREADS, held), 1);
}

/** This thread is one of the `threads`, and reads through `loader`. The others start at once. */
export function nodePool(loader: FrameLoader, threads: number, framePixels: number): Pool<FrameTasks> {
  const here = taskRunner<CalibrationContext>(FRAME_TASKS, {
    loader,
    get threads() {
      return pool.tasks;
    },
  });
  const pool: Pool<FrameTasks> = new Pool({ here, spawn, size: threads - 1, framePixels: () => framePixels });
  return pool.warm();
}

function spawn(): Thread {
  const { port1, port2 } = new MessageChannel();
  const worker = new Worker(WORKER, { workerData: port2, transferList: [port2] });
  return {
    endpoint: port1 as unknown as Endpoint,
    failure: new Promise((resolve) => worker.on("error", resolve)),
    terminate: () => worker.terminate(),
  };
}

/**
 * The maps of finished frames are freed when a thread's young generation fills up. V8 would let that grow with the
 * length of the run, and the memory with it. Starting a thread undoes this, so each one calls it.
 */
export function keepYoungGenerationsSmall(): void {
  setFlagsFromString("--semi-space-growth-factor=1");
}

/** In pixels. A smaller frame's maps are not worth the 20 ms of a collection. */
const LARGE_FRAME = 4e6;
let collect: (() => void) | undefined;
const held: Float32Array[] = [];

/**
 * Frees the maps that a large frame is done with. V8 would let hundreds of megabytes of them gather first. So many of
 * those that were given back are `kept` for the work that follows, until the next call.
 */
export function freeMapsOf(pixels: number, kept = 0): void {
  if (pixels < LARGE_FRAME) return;
  held.splice(0, held.length, ...sparesOf(pixels).slice(0, kept));
  setFlagsFromString("--expose-gc");
  // Or the next frame would take its memory before this one's is back.
  setFlagsFromString("--no-concurrent-array-buffer-sweeping");
  collect ??= runInNewContext("gc");
  collect?.();
}
