import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { compare } from "./compare.ts";
import type { Side } from "./side.ts";

vi.mock("node:timers/promises", () => ({ setTimeout: async () => {} }));
beforeEach(() => void vi.spyOn(console, "error").mockImplementation(() => {}));
afterEach(() => vi.restoreAllMocks());

/** Its first run is slow, as a cold one is. */
function side(label: string, ms: number, outputOf = (_run: number) => 1, order: string[] = []): Side<number> {
  let runs = 0;
  return {
    label,
    async run() {
      order.push(label);
      return { ms: runs === 0 ? 9999 : ms, cpuMs: 0, peakBytes: 0, output: outputOf(runs++) };
    },
  };
}

const against = (ours: Side<number>, ...peers: Side<number>[]) =>
  compare({ ours, peers, difference: (a, b) => Math.abs(a - b), tolerance: 0.1 });

test("the fastest setting that gives our numbers is timed, warm and in turn with ours", async () => {
  const order: string[] = [];
  const wrong = side("wrong", 1, () => 2);
  const peers = [side("slow", 30), wrong, side("quick", 20, undefined, order), side("slower", 40)];
  const result = await against(side("ours", 10, undefined, order), ...peers);
  expect(result).toMatchObject({ setting: "quick", ours: { ms: 10, mostMs: 10 }, peer: { ms: 20, mostMs: 20 } });
  expect(result.tried[1]).toEqual({ setting: "wrong", failure: expect.stringContaining("differs by 1") });
  expect(order.slice(-4)).toEqual(["ours", "quick", "ours", "quick"]);
});

test.each([
  ["other numbers", () => 2],
  ["NaN", () => Number.NaN],
  ["other numbers once it is warm", (run: number) => (run < 6 ? 1 : 2)],
])("a peer that gives %s yields no figure", async (_, outputOf) => {
  await expect(against(side("ours", 10), side("peer", 20, outputOf))).rejects.toThrow(/differs|none of its settings/);
});
