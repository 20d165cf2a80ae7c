import { expect, test } from "vitest";
import { cancelJob, runJob, useJobs } from "./jobs.ts";
import { useMessages } from "./messages.ts";

function pendingJob(id: string) {
  const job = { finish: (_: string) => {}, report: (_done: number, _total: number) => {} };
  const result = runJob(id, "Working", ({ report }) => new Promise((finish) => Object.assign(job, { finish, report })));
  return { ...job, result };
}

test("a job that was replaced gives no result, even if it finishes last", async () => {
  const [older, newer] = [pendingJob("study"), pendingJob("study")];
  newer.report(1, 4);
  older.report(3, 4);
  expect(useJobs.getState().study?.share).toBe(0.25);
  newer.finish("new");
  older.finish("old");
  expect([await older.result, await newer.result]).toEqual([undefined, "new"]);
  expect(useJobs.getState()).toEqual({});
});

test("a failure is shown, and a cancellation is not", async () => {
  const cancelled = runJob("a", "Working", async ({ signal }) => {
    cancelJob("a");
    signal.throwIfAborted();
  });
  await Promise.all([cancelled, runJob("b", "Working", () => Promise.reject(new Error("b.png: It is cut short.")))]);
  expect(useMessages.getState().map(({ text }) => text)).toEqual(["b.png: It is cut short."]);
});
