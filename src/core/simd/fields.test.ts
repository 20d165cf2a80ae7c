import fc from "fast-check";
import { expect, it } from "vitest";
import { greyOf } from "../../geometry/grey.ts";
import { added, scaledAndShifted } from "../add-maps.ts";
import { expectedError, MEAN_DEVIATION } from "../error-field.ts";
import { alignedDepth, toDepth } from "../fit/shape-alignment.ts";
import { mix } from "../ramp.ts";
import { noise } from "../random.ts";
import { mapInBlocks, simd } from "./simd.ts";

/** With signed values and positive ones, of lengths that end anywhere in a vector or a block. */
function forMaps(check: (signed: Float32Array, positive: Float32Array) => void) {
  const maps = (length: number) =>
    check(
      noise(length, 1, 3),
      noise(length, 2).map((value) => Math.abs(value) + 0.01),
    );
  fc.assert(fc.property(fc.integer({ min: 1, max: 9000 }), maps), { seed: 1, numRuns: 12, examples: [[1], [4096]] });
}

function expectEach(found: Float32Array, expected: (i: number) => number) {
  const isOff = (value: number, i: number) => !(Math.abs(value - expected(i)) <= 2e-6 * (1 + Math.abs(value)));
  expect(found.findIndex(isOff)).toBe(-1);
}

it("does each cell's arithmetic as plain numbers would", () =>
  forMaps((x, y) => {
    const inLoop = (inputs: Float32Array[], name: keyof typeof simd, ...factors: number[]) =>
      mapInBlocks(inputs, (count) => (simd[name] as (...all: number[]) => void)(count, ...factors));
    expectEach(added(x, y, -0.3), (i) => x[i] - 0.3 * y[i]);
    expectEach(scaledAndShifted(x, 0.7, -2), (i) => 0.7 * x[i] - 2);
    expectEach(inLoop([x], "distances", 0.4, 0.02), (i) => Math.abs(x[i] - 0.4) + 0.02);
    expectEach(inLoop([x, y], "timesPower", 1.5, 0.2, 0.35), (i) => 1.5 * x[i] * (y[i] / 0.2) ** 0.35);
    expectEach(inLoop([x], "widen", 0.3), (i) => Math.hypot(x[i], 0.3));
    expectEach(inLoop([x, y], "blendSpreads", 0.1, 0.2, 0.3, 0.6), (i) =>
      mix(mix(Math.hypot(y[i], 0.1), Math.hypot(y[i], 0.1, 0.2), 0.3), Math.hypot(x[i], 0.2), 0.6),
    );
    const sum = x.reduce((all, centre, i) => all + Math.hypot(centre, MEAN_DEVIATION * y[i]), 0);
    expect(expectedError({ width: x.length, height: 1, centre: x, scale: y })).toBeCloseTo(sum / x.length, 5);
  }));

it("takes the mean of each pixel's channels", () =>
  forMaps(({ length }) => {
    const rgb = noise(3 * length, 3, 255).map(Math.abs);
    const { data } = greyOf(rgb, { width: length, height: 1 });
    expect(data).toHaveLength(length);
    expectEach(data, (i) => (rgb[3 * i] + rgb[3 * i + 1] + rgb[3 * i + 2]) / 765 - 0.5);
  }));

it.each(["depth", "inverse"] as const)(
  "aligns a map in %s exactly as it does one value, and keeps its holes",
  (space) =>
    forMaps((values) => {
      const data = values.map((value, i) => (i % 7 === 3 ? Number.NaN : value));
      const alignment = { space, alpha: 1.3, beta: 0.4, near: 0.5, far: 3.1 };
      const aligned = alignedDepth({ width: data.length, height: 1, data }, alignment).data;
      expect(aligned.findIndex((z, i) => !Object.is(z, Math.fround(toDepth(data[i], alignment))))).toBe(-1);
    }),
);
