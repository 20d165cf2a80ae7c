import { shallow } from "zustand/shallow";
import { showError } from "../store/messages.ts";
import { type AppState, useApp } from "../store/state.ts";

/**
 * Redoes some work whenever one of its inputs changes identity. Runs never overlap: a change aborts the run under
 * way, and the next starts with the newest state once that one has returned. So results arrive in order, and a
 * slider that moves faster than the work builds no queue.
 */
export function stage(
  inputsOf: (state: AppState) => readonly unknown[],
  run: (state: AppState, signal: AbortSignal) => Promise<void>,
): () => void {
  let inputs = inputsOf(useApp.getState());
  let running: AbortController | undefined;

  async function restart(): Promise<void> {
    if (running) return running.abort();
    running = new AbortController();
    // Changes that are made together start one run.
    await Promise.resolve();
    do {
      running = new AbortController();
      const { signal } = running;
      await run(useApp.getState(), signal).catch((error) => signal.aborted || showError(error));
    } while (running.signal.aborted);
    running = undefined;
  }

  useApp.subscribe(() => {
    // Another listener may have changed the state since this call was made.
    const next = inputsOf(useApp.getState());
    if (shallow(inputs, next)) return;
    inputs = next;
    restart();
  });
  return restart;
}

/** Stops waiting, though the work itself may go on. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
