import fc from "fast-check";
import { expect, it } from "vitest";
import { outputSize, predictedErrors, probabilityOver, probabilityUnder, relativeThreshold } from "./error-field.ts";

function atTwoMetres(likeliestTruth, threshold) {
  const field = {
    width: 1,
    height: 1,
    centre: Float32Array.of(Math.log(likeliestTruth / 2)),
    scale: Float32Array.of(0.05),
  };
  const { under, over, error } = predictedErrors(field, { width: 1, height: 1, data: Float32Array.of(2) }, threshold);
  return { under: under[0], over: over[0], error: error[0] };
}

it("is even odds where the likeliest error equals the threshold", () => {
  const even = expect.closeTo(0.5, 5);
  expect(atTwoMetres(2.2, { value: 0.2, unit: "metres" })).toMatchObject({
    under: even,
    error: expect.closeTo(-0.2, 5),
  });
  expect(atTwoMetres(1.8, { value: 10, unit: "percent" })).toMatchObject({ over: even, error: expect.closeTo(10, 4) });
});

it("cannot be too far by more than its own depth", () => {
  expect(atTwoMetres(0.1, { value: 2, unit: "metres" }).over).toBe(0);
});

it("gives classes that sum to at most 1, and fade as the threshold grows", () => {
  const between = (min, max) => fc.double({ min, max, noNaN: true });
  fc.assert(
    fc.property(between(-2, 2), between(0.001, 1), between(0, 2), (centre, scale, t) => {
      expect(probabilityUnder(centre, scale, t) + probabilityOver(centre, scale, t)).toBeLessThanOrEqual(1 + 1e-12);
      for (const probability of [probabilityUnder, probabilityOver]) {
        expect(probability(centre, scale, t + 0.1)).toBeLessThanOrEqual(probability(centre, scale, t));
      }
    }),
    { seed: 1 },
  );
});

it("gives whole maps the probabilities of single pixels, and leaves the field as it was", () => {
  const size = { width: 71, height: 60 };
  const map = (valueAt: (i: number) => number) => Float32Array.from({ length: 71 * 60 }, (_, i) => valueAt(i));
  const field = { ...size, centre: map((i) => 2 * Math.sin(i) ** 9), scale: map((i) => 0.012 + (i % 13) ** 2 / 200) };
  const data = map((i) => [Number.NaN, 0, -1][i % 50] ?? 0.01 * 1.2 ** (i % 50));
  for (const threshold of [
    { value: 0.15, unit: "metres" },
    { value: 10, unit: "percent" },
  ] as const) {
    const { under, over, error } = predictedErrors(field, { ...size, data }, threshold);
    const wrong = data.filter((depth, i) => {
      if (!(depth > 0)) return ![under[i], over[i], error[i]].every(Number.isNaN);
      const asked = [field.centre[i], field.scale[i], relativeThreshold(threshold, depth)] as const;
      const share = error[i] / (threshold.unit === "metres" ? depth : 100);
      const gaps = [
        under[i] - probabilityUnder(...asked),
        over[i] - probabilityOver(...asked),
        share + Math.expm1(asked[0]),
      ];
      return !gaps.every((gap) => Math.abs(gap) < 1e-5);
    });
    expect(wrong).toHaveLength(0);
  }
});

it("outputs at the larger of the prediction and the grid", () => {
  const grid = { width: 84, height: 64 };
  expect(outputSize({ width: 64, height: 48 }, grid)).toEqual(grid);
  expect(outputSize({ width: 280, height: 210 }, grid)).toEqual({ width: 280, height: 210 });
});
