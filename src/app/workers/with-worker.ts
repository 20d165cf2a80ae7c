import { type Remote, wrap } from "comlink";

/** Uses a worker that calls Comlink's `expose` for one task. It is ended afterwards, or at once on abort. */
export async function withWorker<Api, T>(
  worker: Worker,
  signal: AbortSignal,
  task: (api: Remote<Api>) => Promise<T>,
): Promise<T> {
  const finished = new AbortController();
  try {
    signal.throwIfAborted();
    const interrupted = new Promise<never>((_, reject) => {
      signal.addEventListener("abort", () => reject(signal.reason), { signal: finished.signal });
      worker.addEventListener("error", ({ message }) => reject(new Error(message || "A worker failed to start.")));
    });
    return await Promise.race([task(wrap<Api>(worker)), interrupted]);
  } finally {
    finished.abort();
    worker.terminate();
  }
}
