import fc from "fast-check";
import { expect, test } from "vitest";
import { seededRandom } from "../core/random.ts";
import { addBreakdowns, breakDown, errorByDistance, groupErrors } from "./breakdown.ts";
import { row } from "./testing/maps.ts";

test("errors are grouped by the true distance, over all frames' pixels", () => {
  const total = addBreakdowns(breakDown(row(1.5, 3), row(1, 4)), breakDown(row(1, 9), row(1, Number.NaN)));
  expect(errorByDistance(total)).toEqual([
    { from: 1, to: Math.SQRT2, pixels: 2, absRel: 0.25, meanError: 0.25 },
    { from: 4, to: expect.closeTo(4 * Math.SQRT2), pixels: 1, absRel: 0.25, meanError: -1 },
  ]);
});

test("an edge is two pixels wide on each side of a step, across or down", () => {
  const [prediction, truth] = [row(1, 1, 2, 2, 2, 2, 4, 4), row(1, 1, 1, 1, 4, 4, 4, 4)];
  for (const size of [{}, { width: 1, height: 8 }]) {
    const { edges, flat } = breakDown({ ...prediction, ...size }, { ...truth, ...size });
    expect(groupErrors(edges)).toMatchObject({ pixels: 4, absRel: 0.75 });
    expect(groupErrors(flat)).toMatchObject({ pixels: 4, absRel: 0 });
  }
});

test("a hole is no edge", () => {
  expect(groupErrors(breakDown(row(1, 1, 1), row(1, Number.NaN, 1)).edges)).toBeUndefined();
});

test("every pixel is in the group that the rule gives it, at any width and across blocks", () => {
  const property = fc.property(fc.constantFrom(1, 2, 3, 5, 70, 4100), fc.integer(), (width, seed) => {
    const random = seededRandom(seed);
    const height = Math.ceil(9000 / width);
    const truth = new Float32Array(width * height).map((_, i) =>
      random() < 0.1 ? Number.NaN : random() < 0.05 ? 400 * random() ** 6 + 0.01 : 2.1 + (i % width) / width,
    );
    const at = (x: number, y: number) => (x >= 0 && x < width ? truth[y * width + x] : Number.NaN);
    const [bins, edges] = [new Array<number>(22).fill(0), { pixels: 0, signed: 0 }];
    for (const [i, depth] of truth.entries()) {
      if (Number.isNaN(depth)) continue;
      const [x, y] = [i % width, Math.floor(i / width)];
      const around = [-2, -1, 1, 2].flatMap((step) => [at(x + step, y), at(x, y + step)]);
      bins[Math.min(Math.max(Math.floor(2 * Math.log2(8 * depth)), 0), 21)]++;
      if (!around.some((other) => Math.max(other / depth, depth / other) > 1.1)) continue;
      edges.pixels++;
      edges.signed += depth / 2;
    }
    const found = breakDown({ width, height, data: truth.map((depth) => 1.5 * depth) }, { width, height, data: truth });
    expect(found.byDistance.map(({ pixels }) => pixels)).toEqual(bins);
    expect(found.edges.pixels).toBe(edges.pixels);
    expect(found.edges.signed / edges.signed).toBeCloseTo(1, 5);
    expect(found.flat.absRel / found.flat.pixels).toBeCloseTo(0.5, 5);
  });
  fc.assert(property, { seed: 1, numRuns: 15 });
});
