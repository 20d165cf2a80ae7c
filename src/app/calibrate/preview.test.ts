import { expect, it } from "vitest";
import { row } from "../../calibration/testing/frames.ts";
import { pointPairs, spansDepths, spreadValues } from "./preview.ts";

const ramp = row(Array.from({ length: 100 }, (_, i) => 1 + i / 25));
const pointsAt = (...places: number[]) => places.map((u) => ({ u, v: 0.5, metres: 2 }));

it("takes a shift only from points that differ in depth", () => {
  expect(spansDepths(ramp, pointPairs(ramp, pointsAt(0.5)))).toBe(false);
  expect(spansDepths(ramp, pointPairs(ramp, pointsAt(0.5, 0.55)))).toBe(false);
  expect(spansDepths(ramp, pointPairs(ramp, pointsAt(0.3, 1)))).toBe(true);
});

it("keeps every pixel of a sparse map, and a bounded number of a dense one", () => {
  const sparse = row(Array.from({ length: 100_000 }, (_, i) => (i % 40_000 === 7 ? i : Number.NaN)));
  expect([...spreadValues(sparse)]).toEqual([7, 40_007, 80_007]);
  expect(spreadValues(row(Array(100_000).fill(1))).length).toBeCloseTo(30_000, -1);
});
