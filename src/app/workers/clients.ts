// The page's workers. All but the one that draws are called through the pipeline's one client.
import { Pool, webThread } from "../../pipeline/workers/pool.ts";
import { Viewer } from "../../viewer/viewer.ts";
import type { PageTasks } from "./tasks.worker.ts";

/** Copying thousands of files in one message would stall the page. */
export const FILES_A_MESSAGE = 250;
const MOST_SET_WORKERS = 4;

const spawn = () => webThread(new Worker(new URL("./tasks.worker.ts", import.meta.url), { type: "module" }));

/** Holds the open files, and does the short work on the frame on show. */
export const frameWorker = new Pool<PageTasks>({ spawn, holdsState: true }).tasks;

let framePixels = 1e6;

/** Small frames go to the workers in batches. The frame on show stands for the set. */
export function setFramePixels(pixels: number): void {
  framePixels = pixels;
}

/** For long work, which must not hold up the frame on show. Close it when the files change. */
export const setPool = new Pool<PageTasks>({
  spawn,
  // Two at the least, so that one scores while the other waits for its files.
  size: Math.min(Math.max(navigator.hardwareConcurrency - 1, 2), MOST_SET_WORKERS),
  framePixels: () => framePixels,
  // A batch's files come in one request, which is dear in a browser.
  batchWork: 2.6e6,
  async prepare(worker) {
    for (let start = 0; ; start += FILES_A_MESSAGE) {
      const files = await frameWorker.share(undefined, { start, end: start + FILES_A_MESSAGE });
      await worker.receive(undefined, files);
      if (files.length < FILES_A_MESSAGE) return;
    }
  },
});

export const setWorkers = setPool.tasks;

const forced = new URLSearchParams(location.search).get("renderer");
export const viewer = new Viewer(forced === "webgpu" || forced === "webgl2" ? forced : undefined);

export { network } from "./network.ts";
