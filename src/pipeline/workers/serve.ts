// A worker's side: runs the tasks of a table by name, and lets each be cancelled.
import { type Endpoint, expose, transfer } from "comlink";
import { isInputError } from "../../core/input-error.ts";

/** Its input and its result are plain data. It may call back, with progress or to ask for more. */
export type Task<Context = never> = (context: Context, input: never, callback: never) => unknown;
export type TaskTable<Context = never> = Readonly<Record<string, Task<Context>>>;

/** Bad input costs only its own item of a batch. */
export type Outcome<Result> =
  { readonly result: Result; readonly problem?: undefined } | { readonly result?: undefined; readonly problem: string };

/** Runs tasks on the thread that it is made on. */
export interface Runner {
  one(signal: AbortSignal, name: string, input: unknown, callback?: unknown): Promise<unknown>;
  many(signal: AbortSignal, name: string, inputs: readonly unknown[]): Promise<Outcome<unknown>[]>;
}

export interface RunnerOptions {
  /** Is shown each batch as it comes, so that its files can arrive while the one before is at work. Gives the way to let them go. */
  readAhead?(inputs: readonly unknown[]): () => void;
}

/** What a task's context holds besides the signal. */
export type Resources<Context> = Omit<Context, "signal">;

export function taskRunner<Context>(
  tasks: TaskTable<Context>,
  resources: Resources<Context>,
  { readAhead }: RunnerOptions = {},
): Runner {
  const one: Runner["one"] = async (signal, name, input, callback = () => {}) => {
    signal.throwIfAborted();
    return tasks[name]({ ...resources, signal } as Context, input as never, callback as never);
  };
  let queue: Promise<unknown> = Promise.resolve();
  return {
    one,
    many(signal, name, inputs) {
      const release = readAhead?.(inputs);
      // One batch at a time, since a compressed stack is slow to read out of order.
      const batch = queue.then(async () => {
        const outcomes = [];
        for (const input of inputs) outcomes.push(await outcomeOf(one(signal, name, input)));
        return outcomes;
      });
      queue = batch.catch(() => {}).then(release);
      return batch;
    },
  };
}

export async function outcomeOf<Result>(work: Promise<Result>): Promise<Outcome<Result>> {
  try {
    return { result: await work };
  } catch (error) {
    if (isInputError(error)) return { problem: error.message };
    throw error;
  }
}

/** A runner as it crosses to a worker. An AbortSignal cannot cross, so each job has a number to cancel it by. */
export interface RemoteRunner {
  one(job: number, name: string, input: unknown, callback?: unknown): Promise<unknown>;
  many(job: number, name: string, inputs: readonly unknown[]): Promise<unknown>;
  cancel(job: number): void;
}

/** By default it answers the page that started this worker. */
export function serveTasks<Context>(
  tasks: TaskTable<Context>,
  resources: Resources<Context>,
  { endpoint, ...options }: RunnerOptions & { readonly endpoint?: Endpoint } = {},
): void {
  const runner = taskRunner(tasks, resources, options);
  const jobs = new Map<number, AbortController>();
  async function track(job: number, run: (signal: AbortSignal) => Promise<unknown>) {
    const controller = new AbortController();
    jobs.set(job, controller);
    const result = await run(controller.signal).finally(() => jobs.delete(job));
    // Arrays may be the loader's own. Copying them here and moving the copies spares the thread that asked.
    return buffersIn(result).size > 0 ? handOver(structuredClone(result)) : result;
  }
  const remote: RemoteRunner = {
    one: (job, ...call) => track(job, (signal) => runner.one(signal, ...call)),
    many: (job, ...call) => track(job, (signal) => runner.many(signal, ...call)),
    cancel: (job) => jobs.get(job)?.abort(),
  };
  expose(remote, endpoint);
}

/** Marks the value's typed arrays to be moved and not copied, if it goes to a worker. The sender then loses them. */
export function handOver<T>(value: T): T {
  return transfer(value, [...buffersIn(value)]);
}

function buffersIn(value: unknown, found = new Set<ArrayBuffer>()): Set<ArrayBuffer> {
  if (ArrayBuffer.isView(value)) {
    // A shared buffer crosses as it is.
    if (value.buffer instanceof ArrayBuffer) found.add(value.buffer);
  } else if (value && typeof value === "object") {
    for (const part of Object.values(value)) buffersIn(part, found);
  }
  return found;
}
