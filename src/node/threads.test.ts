import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { inOrder, threadsThatFit, type Workers } from "./threads.ts";

const JOBS = Array.from({ length: 40 }, (_, job) => job);

function twoWorkers(run: (job: number) => Promise<unknown>): Workers {
  return { threads: { length: 2 }, run, destroy: async () => {} };
}

test("results come in order from wherever they were made, and few wait at a time", async () => {
  let started = 0;
  const runAt = (place: string) => async (job: number) => {
    started++;
    if (place === "worker") await setTimeout(9 - (job % 10));
    return { job, place };
  };
  const results = [];
  for await (const result of inOrder(JOBS, runAt("here"), twoWorkers(runAt("worker")), 10)) {
    expect(started - results.length).toBeLessThanOrEqual(10);
    results.push(result);
  }
  expect(results.map(({ job }) => job)).toEqual(JOBS);
  expect(new Set(results.map(({ place }) => place))).toEqual(new Set(["here", "worker"]));
});

test("a worker's failure comes in its turn", async () => {
  const run = async (job: number) => (job < 3 ? setTimeout(5, job) : Promise.reject(new Error(`job ${job}`)));
  const results: number[] = [];
  const readAll = async () => {
    for await (const result of inOrder(JOBS, run, twoWorkers(run), 10)) results.push(result);
  };
  await expect(readAll()).rejects.toThrow("job 3");
  expect(results).toEqual([0, 1, 2]);
});

test("work that fills the memory gets one thread", () => {
  expect(threadsThatFit(2 ** 50)).toBe(1);
});
