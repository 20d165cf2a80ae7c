import { create } from "zustand";
import { showError } from "./messages.ts";

interface RunningJob {
  readonly title: string;
  /** From 0 to 1, once the job has reported. */
  readonly share?: number;
  readonly controller: AbortController;
}

export interface JobContext {
  readonly signal: AbortSignal;
  report(done: number, total: number): void;
}

export const useJobs = create<Readonly<Partial<Record<string, RunningJob>>>>(() => ({}));

/**
 * Runs long work with progress and a Cancel button. It cancels the running job of the same id.
 * The result is undefined if the job was cancelled or replaced, or if it failed, which the user is told.
 */
export async function runJob<T>(
  id: string,
  title: string,
  work: (job: JobContext) => Promise<T>,
): Promise<T | undefined> {
  cancelJob(id);
  const controller = new AbortController();
  const { signal } = controller;
  const isCurrent = () => useJobs.getState()[id]?.controller === controller;
  const report = (done: number, total: number) => {
    // Whole percents, so that a job of 50,000 steps does not draw 50,000 times.
    const share = total > 0 ? Math.floor((100 * done) / total) / 100 : undefined;
    if (isCurrent() && share !== useJobs.getState()[id]?.share)
      useJobs.setState({ [id]: { title, controller, share } });
  };
  useJobs.setState({ [id]: { title, controller } });
  try {
    const result = await work({ signal, report });
    return signal.aborted ? undefined : result;
  } catch (error) {
    if (!signal.aborted) showError(error);
    return undefined;
  } finally {
    if (isCurrent()) forget(id);
  }
}

export function cancelJob(id: string): void {
  const job = useJobs.getState()[id];
  if (!job) return;
  forget(id);
  job.controller.abort();
}

function forget(id: string): void {
  useJobs.setState(({ [id]: _, ...others }) => others, true);
}
