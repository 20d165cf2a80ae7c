import type { Remote } from "comlink";
import { libraryPort } from "../workers/clients.ts";
import { withWorker } from "../workers/with-worker.ts";
import type { CalibrationApi } from "./calibration.worker.ts";

/** Each task has a worker of its own, so cancelling it is immediate and frees its memory. */
export function inWorker<T>(
  signal: AbortSignal,
  task: (api: Remote<CalibrationApi>, port: MessagePort) => Promise<T>,
): Promise<T> {
  const worker = new Worker(new URL("./calibration.worker.ts", import.meta.url), { type: "module" });
  return withWorker<CalibrationApi, T>(worker, signal, async (api) => task(api, await libraryPort()));
}
