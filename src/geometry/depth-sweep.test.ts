import { expect, it } from "vitest";
import { resizeSmooth } from "../core/resample.ts";
import { sweepDepths } from "./depth-sweep.ts";
import { wallPair } from "./testing/wall-pair.ts";

const grid = { width: 160, height: 120 };
const { levels, rig, guessAt } = wallPair([0.2, 0, 0]);
const truth = resizeSmooth(guessAt(1), grid).data;

/** Among the cells that `counts` picks by their row. */
function shareFound(times, reach, counts = (_) => true) {
  const { depth } = sweepDepths(levels[0][1], [levels[1][1]], rig, resizeSmooth(guessAt(times), grid), reach);
  const cells = [...depth.keys()].filter((i) => counts(Math.floor(i / grid.width)));
  return cells.filter((i) => Math.abs(depth[i] - truth[i]) < 0.04).length / cells.length;
}

it("finds depths on either side of the guess", () => {
  for (const times of [0.92, 1, 1.09]) expect(shareFound(times, { further: 4, nearer: 4 })).toBeGreaterThan(0.6);
});

it("finds a wall that is twice as near as was guessed, if it reaches that far", () => {
  expect(shareFound(2, { further: 12, nearer: 24 })).toBeGreaterThan(0.5);
  expect(shareFound(2, { further: 12, nearer: 8 })).toBeLessThan(0.01);
});

it("loses no rows at the border by reaching far", () => {
  expect(shareFound(1, { further: 16, nearer: 16 }, (row) => row >= 3 && row < 7)).toBeGreaterThan(0.5);
});
