import { availableParallelism, totalmem } from "node:os";
import { setFlagsFromString } from "node:v8";
import type Tinypool from "tinypool";

/** Past this, the thread that hands out the work and gathers the results cannot keep up. */
const MOST_THREADS = 16;
const IDLE_THREAD_BYTES = 50e6;
/** A worker has its next job at hand while this thread is busy with one of its own. */
const JOBS_A_WORKER = 3;

/** As many as there are cores, if a quarter of the memory holds them. */
export function threadsThatFit(bytesEach: number): number {
  const memory = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
  const held = Math.floor(memory / 4 / (IDLE_THREAD_BYTES + bytesEach));
  return Math.max(Math.min(availableParallelism(), MOST_THREADS, held), 1);
}

/**
 * The maps of finished frames are freed when a thread's young generation fills up. V8 would let that grow with the
 * length of the run, and the memory with it. Starting a thread undoes this, so each one calls it.
 */
export function keepYoungGenerationsSmall(): void {
  setFlagsFromString("--semi-space-growth-factor=1");
}

export type Workers = Pick<Tinypool, "run" | "destroy"> & { readonly threads: { readonly length: number } };

/** Each runs the default export of the module. */
export async function startWorkers(filename: string, count: number): Promise<Workers> {
  const { default: Tinypool } = await import("tinypool");
  return new Tinypool({ filename, minThreads: count, maxThreads: count, concurrentTasksPerWorker: JOBS_A_WORKER });
}

/**
 * The jobs' results in order, with at most `ahead` of them waiting. This thread does a job itself whenever the workers
 * have their hands full, so it loses no time while they start.
 */
export async function* inOrder<Job, Result>(
  jobs: Iterable<Job>,
  runHere: (job: Job) => Promise<Result>,
  workers: Workers | undefined,
  ahead: number,
): AsyncGenerator<Result> {
  const waiting: { result: Promise<Result>; isDone: boolean }[] = [];
  let room = JOBS_A_WORKER * (workers?.threads.length ?? 0);
  for (const job of jobs) {
    // The workers' answers come in only through the event loop.
    if (workers && room === 0) await new Promise(setImmediate);
    if (workers && room > 0) {
      const entry = { result: workers.run(job), isDone: false };
      const finish = () => {
        entry.isDone = true;
        room++;
      };
      entry.result.then(finish, finish);
      waiting.push(entry);
      room--;
    } else {
      const result = runHere(job);
      await Promise.allSettled([result]);
      waiting.push({ result, isDone: true });
    }
    while (waiting[0]?.isDone || waiting.length >= ahead) yield waiting.splice(0, 1)[0].result;
  }
  for (const { result } of waiting) yield result;
}
