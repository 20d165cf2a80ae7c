import fc from "fast-check";
import { expect, test } from "vitest";
import type { Plane } from "../core/depth-map.ts";
import { boundaryF1 } from "./boundary-f1.ts";

const SIDE = 8;
const mapOf = (depthAt: (x: number, y: number) => number): Plane => ({
  width: SIDE,
  height: SIDE,
  data: Float32Array.from({ length: SIDE * SIDE }, (_, i) => depthAt(i % SIDE, Math.floor(i / SIDE))),
});
/** A square of 4 × 4 pixels before a wall, so four edges on each side. */
const box = (near: number, far: number, left = 2) =>
  mapOf((x, y) => (x >= left && x < left + 4 && y >= 2 && y < 6 ? near : far));

test("a perfect map scores 1 at any scale, and a flat or an inverted one 0", () => {
  expect(boundaryF1(box(7, 14), box(1, 2))).toBeCloseTo(1, 12);
  expect(boundaryF1(box(2, 2), box(1, 2))).toBe(0);
  expect(boundaryF1(box(2, 1), box(1, 2))).toBe(0);
});

test("a step of 10 % passes the three lowest ratios, which weigh 3.2167 of 11.5", () => {
  expect(boundaryF1(box(1, 1.1), box(1, 2))).toBeCloseTo((1.05 + 1.072222 + 1.094444) / 11.5, 6);
});

test("a square one pixel aside keeps three of four edges on two of four sides", () => {
  expect(boundaryF1(box(1, 2, 3), box(1, 2))).toBeCloseTo((0.75 + 0.75) / 4, 12);
});

test("sides are averaged before the F1, and one with no edge counts as 0", () => {
  const step = mapOf((x) => (x < 4 ? 1 : 2));
  const ramp = mapOf((x) => (x < 4 ? 1 : x === 4 ? 1.5 : 2));
  expect(boundaryF1(step, step)).toBeCloseTo(1 / 4, 12);
  expect(boundaryF1(ramp, step)).toBeCloseTo((2 * (1 / 8) * (1 / 4)) / (1 / 8 + 1 / 4), 12);
});

test("a hole in either map makes no edge, and hides the other map's", () => {
  const [holed, spiked] = [box(1, 2), box(1, 2)];
  holed.data[9] = Number.NaN;
  spiked.data[9] = 50;
  expect(boundaryF1(spiked, holed)).toBeCloseTo(1, 12);
  expect(boundaryF1(holed, spiked)).toBeCloseTo(1, 12);
});

test("it is symmetric, and the same for both maps transposed", () => {
  const depths = fc.array(fc.double({ min: 1, max: 1.5, noNaN: true }), { minLength: 64, maxLength: 64 });
  const property = fc.property(depths, depths, (...lists) => {
    const [a, b] = lists.map((list) => mapOf((x, y) => list[y * SIDE + x]));
    const [c, d] = lists.map((list) => mapOf((x, y) => list[x * SIDE + y]));
    expect(boundaryF1(b, a)).toBeCloseTo(boundaryF1(a, b), 12);
    expect(boundaryF1(c, d)).toBeCloseTo(boundaryF1(a, b), 12);
  });
  fc.assert(property, { seed: 1 });
});
