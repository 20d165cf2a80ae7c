// Waits for a GPU's work without waiting for a browser's timer.

const ASK_EVERY_MS = 4;

/** Firefox looks for finished work only every 100 ms, or at a submit. So empty submits go out meanwhile. */
export function promptly<T>({ queue }: GPUDevice, work: Promise<T>): Promise<T> {
  const asking = setInterval(() => queue.submit([]), ASK_EVERY_MS);
  return work.finally(() => clearInterval(asking));
}
