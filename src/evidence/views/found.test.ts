import fc from "fast-check";
import { expect, it } from "vitest";
import { seededRandom } from "../../core/random.ts";
import { addFound, laidOn, movedToward, nothingFound } from "./found.ts";

const [width, height] = [60, 40];
const planeOf = (depthAt) => ({
  width,
  height,
  data: new Float32Array(width * height).map((_, i) => depthAt(i % width, Math.floor(i / width))),
});
const twoWalls = planeOf((x) => (x < 30 ? 0.5 : 1.2));

function foundOn(surface, errorAt) {
  const found = nothingFound(surface);
  for (const [i, depth] of surface.data.entries()) {
    const error = errorAt(i % width, i);
    if (error !== undefined) addFound(found, surface, i, depth + error, 1e-4);
  }
  return found;
}

it("never moves a cell further than the found depths do", () =>
  fc.assert(
    fc.property(fc.nat(), fc.integer({ min: 1, max: 40 }), (seed, reach) => {
      const random = seededRandom(seed);
      const found = foundOn(twoWalls, () => (random() < 0.05 ? 0.3 * random() - 0.1 : undefined));
      const [{ move }] = movedToward(found, twoWalls, [reach], { dated: 0 }).carried;
      expect(move.every((way) => way >= -0.1 && way <= 0.2)).toBe(true);
    }),
    { seed: 1, numRuns: 20 },
  ));

it("carries a move over its own wall, and not onto the next", () => {
  const { data } = movedToward(
    foundOn(twoWalls, (x) => (x < 12 ? 0.06 : undefined)),
    twoWalls,
    [30, 8],
    { dated: 0 },
  );
  expect(data[20 * width + 25] - 0.5).toBeCloseTo(0.06, 2);
  expect(data[20 * width + 35] - 1.2).toBeCloseTo(0, 2);
});

it("finds the shift of a map of inverse depth", () => {
  const nearness = (x, y) => 0.2 + 0.004 * x + 0.006 * y;
  const [truth, shifted] = [0, 0.3].map((shift) => planeOf((x, y) => -Math.log(nearness(x, y) + shift)));
  const { data } = laidOn(
    foundOn(truth, (_, i) => (i % 7 ? undefined : 0)),
    shifted,
  );
  expect(Math.max(...data.map((depth, i) => Math.abs(depth - truth.data[i])))).toBeLessThan(0.005);
});

it("keeps a surface's own shift where the found depths span little of it, if it is told to", () => {
  const deep = planeOf((x) => (x < 30 ? x / 300 : 3));
  const found = foundOn(deep, (x) => (x < 26 ? -x / 600 : undefined));
  const far = (staying) => laidOn(found, deep, staying).data[50];
  expect(far(undefined)).toBeLessThan(2);
  expect(far(0.15)).toBeCloseTo(3, 0);
});
