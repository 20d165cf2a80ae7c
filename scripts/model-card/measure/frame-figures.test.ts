import { expect, test } from "vitest";
import { countHeld } from "./frame-figures.ts";

test("the interval holds 90 % of truths that follow the field, and none that is missing", () => {
  const size = { width: 1000, height: 1 };
  const [centre, scale] = [0.2, 0.05];
  const field = { width: 1, height: 1, centre: Float32Array.of(centre), scale: Float32Array.of(scale) };
  const prediction = { ...size, data: new Float32Array(1000).fill(3) };
  const quantiles = prediction.data.map((z, i) => z * Math.exp(centre + scale * Math.log((i + 0.5) / (999.5 - i))));
  expect(countHeld(field, { prediction, truth: { ...size, data: quantiles } })).toBe(900);
  expect(countHeld(field, { prediction, truth: { ...size, data: quantiles.fill(Number.NaN, 500) } })).toBe(450);
});
