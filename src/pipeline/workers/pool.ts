// The one way to call a task: on a browser's workers, on Node's threads, or on this thread.
import { type Endpoint, proxy, type Remote, wrap } from "comlink";
import type { Outcome, RemoteRunner, Runner, Task, TaskTable } from "./serve.ts";

/** Once aborted, a call rejects at once, even while its worker is busy. */
export type Signal = AbortSignal | undefined;

type ArgumentsOf<T extends Task> = Parameters<T> extends [unknown?, ...infer Rest] ? Rest : [];
type ResultOf<T extends Task> = Awaited<ReturnType<T>>;

export interface Call<T extends Task> {
  (signal: Signal, ...call: ArgumentsOf<T>): Promise<ResultOf<T>>;
  /** Spreads many inputs over the threads, and gives their outcomes in order. Each is the work of so many `frames`, by default one. */
  each(signal: Signal, inputs: readonly Parameters<T>[1][], frames?: number): AsyncGenerator<Outcome<ResultOf<T>>>;
}

export type Client<Tasks extends TaskTable> = { readonly [Name in keyof Tasks]: Call<Tasks[Name]> };

/** A worker that calls `serveTasks`. */
export interface Thread {
  readonly endpoint: Endpoint;
  /** Settles if it dies, or cannot start. */
  readonly failure: Promise<Error>;
  terminate(): unknown;
}

export function webThread(worker: Endpoint & { terminate?(): void }): Thread {
  const failure = new Promise<Error>((resolve) =>
    worker.addEventListener("error", () => resolve(new Error("A worker stopped. Reload the page to start it again."))),
  );
  return { endpoint: worker, failure, terminate: () => worker.terminate?.() };
}

export interface PoolOptions<Tasks extends TaskTable> {
  spawn?(): Thread;
  /** At most this many workers, which start as they are needed. By default one, if there is a `spawn`. */
  readonly size?: number;
  /** Runs on each new worker before anything else does. */
  prepare?(tasks: Client<Tasks>): Promise<unknown>;
  /** With this, single calls run on this thread, and it takes its share of `each`. */
  readonly here?: Runner;
  /** The worker holds something that a new one would lack, so it is never replaced. */
  readonly holdsState?: boolean;
  /** The size of a frame's largest image, by which small frames are sent in batches. */
  framePixels?(): number;
  /** How much work a batch of small frames holds. */
  readonly batchWork?: number;
}

/** Work is measured in pixels. Opening a frame's files takes as long as this many. */
export const WORK_A_FRAME = 25e3;
const WORK_A_BATCH = 1e6;
/** Less than this is not worth starting another worker for. */
const WORK_A_WORKER = 5e6;
const WORK_AHEAD = 16e6;
/** So a worker has its next batch at hand while this thread is busy. */
const BATCHES_A_WORKER = 3;
/** A cancelled task that computes without a pause never hears of it. After this long its worker is replaced. */
const GRACE_MS = 500;

const NEVER = new AbortController().signal;

interface PendingCall {
  readonly signal: AbortSignal;
  send(remote: Remote<RemoteRunner>, id: number): Promise<unknown>;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

interface Member {
  readonly thread: Thread;
  readonly remote: Remote<RemoteRunner>;
  readonly jobs: Map<number, PendingCall>;
  readonly ready: Promise<unknown>;
}

export class Pool<Tasks extends TaskTable> {
  readonly tasks: Client<Tasks>;
  readonly #options: PoolOptions<Tasks>;
  readonly #size: number;
  readonly #members = new Set<Member>();
  #nextId = 0;
  /** What ended the worker that held state. */
  #loss?: unknown;

  constructor(options: PoolOptions<Tasks>) {
    this.#options = options;
    this.#size = options.size ?? (options.spawn ? 1 : 0);
    this.tasks = clientOf((name) => {
      const one = (signal = NEVER, input?: unknown, callback?: (value: unknown) => unknown) => {
        if (options.here) return options.here.one(signal, name, input, callback);
        const answer = callback && ((value: unknown) => (signal.aborted ? undefined : callback(value)));
        return this.#send(signal, this.#size, (remote, id) => remote.one(id, name, input, answer && proxy(answer)));
      };
      return Object.assign(one, {
        each: (signal = NEVER, inputs: unknown[] = [], frames = 1) => this.#each(signal, name, inputs, frames),
      });
    });
  }

  /** Starts every worker now, so that they load while this thread does something else. */
  warm(): this {
    while (this.#members.size < this.#size) this.#start();
    return this;
  }

  /** Ends the workers and their jobs. Later calls start new ones. */
  async close(): Promise<void> {
    const closed = new DOMException("The workers were closed.", "AbortError");
    await Promise.all([...this.#members].map((member) => this.#end(member, (job) => job.reject(closed))));
  }

  async *#each(
    signal: AbortSignal,
    name: string,
    inputs: readonly unknown[],
    frames: number,
  ): AsyncGenerator<Outcome<unknown>> {
    const { here, framePixels, batchWork = WORK_A_BATCH } = this.#options;
    const frameWork = frames * ((framePixels?.() ?? WORK_A_BATCH) + WORK_A_FRAME);
    const worthwhile = Math.min(Math.ceil((inputs.length * frameWork) / WORK_A_WORKER), this.#size);
    const workers = Math.max(this.#members.size, worthwhile);
    const threads = workers + (here ? 1 : 0);
    const batchSize = workers > 0 ? Math.ceil(Math.min(batchWork / frameWork, inputs.length / (4 * threads))) : 1;
    const mostWaiting = Math.max(WORK_AHEAD / (batchSize * frameWork), 4 * threads);

    const waiting: { outcomes: Promise<unknown>; isDone: boolean }[] = [];
    const running = new Set<Promise<unknown>>();
    const isFull = () => running.size >= BATCHES_A_WORKER * workers;
    const next = async () => (await waiting.shift()?.outcomes) as Outcome<unknown>[];
    for (let start = 0; start < inputs.length; start += batchSize) {
      const batch = inputs.slice(start, start + batchSize);
      // The workers' answers come in only through the event loop.
      if (workers > 0 && isFull()) await (here ? nextTurn() : Promise.race(running));
      const runsHere = here && isFull();
      const outcomes = runsHere
        ? here.many(signal, name, batch)
        : this.#send(signal, workers, (remote, id) => remote.many(id, name, batch));
      const entry = { outcomes, isDone: false };
      const settled = Promise.allSettled([outcomes]).then(() => {
        entry.isDone = true;
        running.delete(settled);
      });
      waiting.push(entry);
      if (runsHere) await settled;
      else running.add(settled);
      while (waiting[0]?.isDone || waiting.length >= mostWaiting) yield* await next();
    }
    while (waiting.length > 0) yield* await next();
  }

  #send(signal: AbortSignal, mostWorkers: number, send: PendingCall["send"]): Promise<unknown> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      if (this.#loss) throw this.#loss;
      this.#place({ signal, send, resolve, reject }, mostWorkers);
    });
  }

  #place(job: PendingCall, mostWorkers: number): void {
    const [idlest] = [...this.#members].sort((a, b) => a.jobs.size - b.jobs.size);
    const member = idlest && (idlest.jobs.size === 0 || this.#members.size >= mostWorkers) ? idlest : this.#start();
    const id = this.#nextId++;
    let isSent = false;
    // An older job that is still wanted may be what holds this one up, and must not lose its progress.
    const isStuck = () =>
      member.jobs.has(id) && [...member.jobs].every(([other, { signal }]) => other > id || signal.aborted);
    const cancel = () => {
      job.reject(job.signal.reason);
      if (!isSent) return;
      member.remote.cancel(id);
      if (!this.#options.holdsState) setTimeout(() => isStuck() && this.#replace(member), GRACE_MS);
    };
    job.signal.addEventListener("abort", cancel);
    member.jobs.set(id, job);
    member.ready
      .then(() => {
        isSent = !job.signal.aborted;
        return isSent ? job.send(member.remote, id) : undefined;
      })
      .finally(() => {
        member.jobs.delete(id);
        job.signal.removeEventListener("abort", cancel);
      })
      .then(job.resolve, job.reject);
  }

  #start(): Member {
    const { spawn, prepare } = this.#options;
    if (!spawn) throw new Error("This pool has no workers.");
    const thread = spawn();
    const remote = wrap<RemoteRunner>(thread.endpoint);
    const direct = clientOf<Tasks>((name) => (_: Signal, input: unknown) => remote.one(this.#nextId++, name, input));
    const member = { thread, remote, jobs: new Map(), ready: Promise.resolve(prepare?.(direct)) };
    this.#members.add(member);
    const fail = (error: unknown) => {
      if (this.#options.holdsState) this.#loss = error;
      this.#end(member, (job) => job.reject(error));
    };
    thread.failure.then(fail);
    member.ready.catch(fail);
    return member;
  }

  /** The jobs that are still wanted start again elsewhere. */
  #replace(member: Member): void {
    this.#end(member, (job) => job.signal.aborted || this.#place(job, this.#size));
  }

  #end(member: Member, settle: (job: PendingCall) => unknown): unknown {
    if (!this.#members.delete(member)) return undefined;
    const jobs = [...member.jobs.values()];
    member.jobs.clear();
    jobs.forEach(settle);
    return member.thread.terminate();
  }
}

/** The table's code stays in the workers, so this side knows the tasks only by their names. */
function clientOf<Tasks extends TaskTable>(callFor: (name: string) => unknown): Client<Tasks> {
  const get = (_: object, name: string | symbol) =>
    typeof name === "string" && name !== "then" ? callFor(name) : undefined;
  return new Proxy({}, { get }) as Client<Tasks>;
}

/** Only Node works on the calling thread, and its `setTimeout` would wait a whole millisecond. */
function nextTurn(): Promise<void> {
  const { setImmediate = setTimeout } = globalThis as { setImmediate?: (resolve: () => void) => unknown };
  return new Promise((resolve) => setImmediate(() => resolve()));
}
