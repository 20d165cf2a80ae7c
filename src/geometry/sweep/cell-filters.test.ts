import fc from "fast-check";
import { expect, it } from "vitest";
import { seededRandom } from "../../core/random.ts";
import { largestDifference } from "../../network/testing/largest-difference.ts";
import { boxMean, windowMean } from "./cell-filters.ts";

const upTo = (max) => fc.integer({ min: 1, max });

it("weighs each cell's window by ¼, ½ and ¼, with the border repeated, at any size", () =>
  fc.assert(
    fc.property(upTo(90), upTo(70), upTo(50), (width, height, channels) => {
      const cells = Float32Array.from({ length: width * height * channels }, seededRandom(width));
      const inside = (place, size) => Math.min(Math.max(place, 0), size - 1);
      const expected = cells.map((_, i) => {
        const cell = Math.floor(i / channels);
        let sum = 0;
        for (let k = 0; k < 9; k++) {
          const [dx, dy] = [(k % 3) - 1, Math.floor(k / 3) - 1];
          const other = inside(Math.floor(cell / width) + dy, height) * width + inside((cell % width) + dx, width);
          sum += cells[other * channels + (i % channels)] / 2 ** (2 + Math.abs(dx) + Math.abs(dy));
        }
        return sum;
      });
      expect(largestDifference(windowMean(cells, { width, height }), expected)).toBeLessThan(1e-6);
    }),
    { seed: 1, numRuns: 12 },
  ));

it("takes the mean of each cell's box, as far as that lies inside the map", () =>
  fc.assert(
    fc.property(upTo(12), upTo(12), upTo(3), upTo(14), (width, height, channels, radius) => {
      const cells = Float32Array.from({ length: width * height * channels }, seededRandom(width));
      const placeOf = (i: number) => [Math.floor(i / channels) % width, Math.floor(i / channels / width)];
      const expected = cells.map((_, i) => {
        const isNear = (k: number) => placeOf(k).every((at, axis) => Math.abs(at - placeOf(i)[axis]) <= radius);
        const box = cells.filter((_, k) => k % channels === i % channels && isNear(k));
        return box.reduce((sum, value) => sum + value) / box.length;
      });
      expect(largestDifference(boxMean(cells, { width, height }, radius), expected)).toBeLessThan(1e-6);
    }),
    { seed: 2, numRuns: 20 },
  ));
