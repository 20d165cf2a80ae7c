import { expect, test, vi } from "vitest";
import { useMessages } from "../store/messages.ts";
import { useApp } from "../store/state.ts";
import { stage, unlessAborted } from "./stage.ts";

test("a stage skips the values that went by while it was busy, and ignores other changes", async () => {
  const runs: { index: number; signal: AbortSignal; finish(): void }[] = [];
  stage(
    ({ index }) => [index],
    ({ index }, signal) => new Promise((finish) => runs.push({ index, signal, finish })),
  );
  useApp.setState({ index: 1 });
  await vi.waitFor(() => expect(runs).toHaveLength(1));
  for (const index of [2, 3, 4]) useApp.setState({ index });
  expect(runs.map(({ signal }) => signal.aborted)).toEqual([true]);

  runs[0].finish();
  await vi.waitFor(() => expect(runs).toHaveLength(2));
  useApp.setState({ panel: "correct" });
  expect(runs[1]).toMatchObject({ index: 4, signal: { aborted: false } });
});

test("a stage shows its failure, but not that of a run that was replaced", async () => {
  stage(
    ({ iterations }) => [iterations],
    async ({ iterations }, signal) => {
      if (iterations === 1) useApp.setState({ iterations: 2 });
      await unlessAborted(Promise.reject(new Error(`Run ${iterations} failed.`)), signal);
    },
  );
  useApp.setState({ iterations: 1 });
  await vi.waitFor(() => expect(useMessages.getState()).toMatchObject([{ text: "Run 2 failed.", tone: "danger" }]));
});
