import { type Remote, wrap } from "comlink";
import { type AppState, useApp } from "../../store/state.ts";
import { libraryPort } from "../../workers/clients.ts";
import { withWorker } from "../../workers/with-worker.ts";
import type { ScoreSettings } from "./score-row.ts";
import type { SetWork } from "./set-work.ts";

const newWorker = () => new Worker(new URL("./set.worker.ts", import.meta.url), { type: "module" });

export function scoreSettings({ set, options, treatments, protocol }: AppState): ScoreSettings {
  return { models: set.models, options, treatments, protocol };
}

/** A worker of its own for one long task. */
export function withSetWorker<T>(signal: AbortSignal, task: (work: Remote<SetWork>) => Promise<T>): Promise<T> {
  return withWorker<SetWork, T>(newWorker(), signal, async (work) => {
    await work.open(await libraryPort());
    return task(work);
  });
}

let resident: { worker: Worker; work: Remote<SetWork>; opened: Promise<void> } | undefined;

useApp.subscribe((state, before) => {
  if (state.set === before.set) return;
  resident?.worker.terminate();
  resident = undefined;
});

/** For short tasks, in a worker that lives as long as the set. When the set goes, an unfinished task never settles. */
export async function askSetWorker<T>(task: (work: Remote<SetWork>) => Promise<T>): Promise<T> {
  if (!resident) {
    const worker = newWorker();
    const work = wrap<SetWork>(worker);
    resident = { worker, work, opened: libraryPort().then((port) => work.open(port)) };
  }
  const { work, opened } = resident;
  await opened;
  return task(work);
}
