import fc from "fast-check";
import { expect, it } from "vitest";
import { nothingFound } from "./found.ts";
import { overallMoves } from "./overall.ts";

const [width, height] = [60, 40];
const mapOf = (valueAt) => new Float32Array(width * height).map((_, i) => valueAt(i % width, Math.floor(i / width)));
const surface = { width, height, data: mapOf((x, y) => 0.3 * Math.floor(x / 5 - 4 * Math.floor(x / 20)) + y / 400) };
const gap = mapOf((x, y) => 0.2 * Math.sin(x / 2) * Math.cos(y / 3));

/** In the upper two thirds, where every ninth is a false match. */
function foundWith(errors) {
  const depth = surface.data.map((own, i) => own + errors[i] + (i % 9 ? 0 : 0.5));
  return { depth, precision: mapOf((_, y) => (y < 27 ? 2500 : 0)) };
}

it("finds how much of a gap the found depths bear out, in spite of false matches", () =>
  fc.assert(
    fc.property(fc.integer({ min: -10, max: 10 }), (tenths) => {
      const { borneOut } = overallMoves(foundWith(gap.map((way) => (way * tenths) / 10)), surface, gap);
      expect(Math.abs(borneOut - tenths / 10)).toBeLessThan(0.06);
    }),
    { seed: 1, numRuns: 10 },
  ));

it("carries an error that goes by depth to where no partner sees", () => {
  const errors = surface.data.map((depth) => 0.2 * (depth - 0.5));
  const { bow, ranged } = overallMoves(foundWith(errors), surface, gap);
  const misses = errors.map((error, i) => Math.abs(bow[i] + ranged[i] - error)).subarray(30 * width);
  // The errors there are 0.06 on average.
  expect(misses.reduce((sum, miss) => sum + miss) / misses.length).toBeLessThan(0.02);
});

it("asks for nothing where nothing was found", () => {
  const { borneOut, bow, ranged } = overallMoves(nothingFound(surface), surface, gap);
  expect([borneOut, ...bow, ...ranged].every((value) => value === 0)).toBe(true);
});
