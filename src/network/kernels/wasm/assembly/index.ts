// Shares a job's tasks among threads. AssemblyScript, which scripts/build-kernels.js compiles.
import { JOB_AT, Job, UNCLAIMED_AT, UNFINISHED_AT } from "../layout";
import { attend, packKeysAndValues } from "./attend";
import { compute } from "./compute";
import { convolve } from "./convolve";
import { copyPixels } from "./copy-pixels";
import { multiply, roundRows } from "./integer-product";
import { roundWeights } from "./integer-weights";
import { averageChannels, poolWindows } from "./pooling";
import { standardise } from "./standardise";

/** The last task usually ends sooner than a sleeping thread would wake. */
const SPINS = 100000;

/** Runs the job that stands at JOB_AT. Helpers that have not started yet are not waited for. */
export function run(tasks: i32): void {
  atomic.store<i32>(UNFINISHED_AT, tasks);
  atomic.store<i32>(UNCLAIMED_AT, tasks);
  if (tasks > 1) atomic.notify(UNCLAIMED_AT, tasks - 1);
  work(0);
  for (let spin = 0; ; spin++) {
    const unfinished = atomic.load<i32>(UNFINISHED_AT);
    if (unfinished === 0) return;
    if (spin > SPINS) atomic.wait<i32>(UNFINISHED_AT, unfinished);
  }
}

/** A helper thread's whole life. `thread` counts from 1. */
export function serve(thread: i32): void {
  while (true) {
    atomic.wait<i32>(UNCLAIMED_AT, 0);
    work(thread);
  }
}

/** A thread reads the job only while it holds a task, so the next job can never be half seen. */
function work(thread: i32): void {
  while (true) {
    const unclaimed = atomic.load<i32>(UNCLAIMED_AT);
    if (unclaimed === 0) return;
    const task = unclaimed - 1;
    if (atomic.cmpxchg<i32>(UNCLAIMED_AT, unclaimed, task) !== unclaimed) continue;
    const job = load<Job>(JOB_AT);
    if (job === Job.Convolve) convolve(task);
    else if (job === Job.Standardise) standardise(task);
    else if (job === Job.PackKeysAndValues) packKeysAndValues(task);
    else if (job === Job.CopyPixels) copyPixels(task);
    else if (job === Job.Compute) compute(task, thread);
    else if (job === Job.AverageChannels) averageChannels();
    else if (job === Job.PoolWindows) poolWindows();
    else if (job === Job.RoundWeights) roundWeights(task, thread);
    else if (job === Job.RoundRows) roundRows(task);
    else if (job === Job.Multiply) multiply(task);
    else attend(task, thread);
    if (atomic.sub<i32>(UNFINISHED_AT, 1) === 1 && thread > 0) atomic.notify(UNFINISHED_AT, 1);
  }
}
