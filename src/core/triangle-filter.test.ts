import fc from "fast-check";
import { expect, it } from "vitest";
import { filterAroundHoles, triangleFilter } from "./triangle-filter.ts";

function weightsAbout(index: number, from: number, to: number): number[] {
  const radius = Math.max(from / to, 1);
  const centre = ((index + 0.5) * from) / to;
  const weights = Array.from({ length: from }, (_, i) => Math.max(1 - Math.abs(i + 0.5 - centre) / radius, 0));
  const total = weights.reduce((sum, weight) => sum + weight);
  return weights.map((weight) => weight / total);
}

it("mixes by the triangle's weights, for bytes and floats, and for rows longer than a span", () => {
  const side = fc.integer({ min: 1, max: 9 });
  const source = fc.record({ width: fc.oneof(side, fc.constant(4201)), height: side });
  const property = fc.property(source, fc.record({ width: side, height: side }), fc.boolean(), (from, to, isPhoto) => {
    const channels = isPhoto ? 3 : 1;
    const levels = Array.from({ length: from.width * from.height * channels }, (_, i) => (i * i + (i >> 5)) % 256);
    const result = triangleFilter(isPhoto ? Uint8Array.from(levels) : Float32Array.from(levels), from, to, channels);
    for (const [i, value] of result.entries()) {
      const pixel = Math.floor(i / channels);
      const across = weightsAbout(pixel % to.width, from.width, to.width);
      let expected = 0;
      for (const [y, down] of weightsAbout(Math.floor(pixel / to.width), from.height, to.height).entries()) {
        for (let x = 0; x < from.width; x++) {
          expected += down * across[x] * levels[(y * from.width + x) * channels + (i % channels)];
        }
      }
      expect(value).toBeCloseTo(expected, 3);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 25 });
});

it("mixes values or their logs around holes, into rows longer than a tile", () => {
  const side = fc.integer({ min: 1, max: 30 });
  const size = fc.record({ width: side, height: side });
  const target = fc.oneof(size, fc.constant({ width: 1100, height: 2 }));
  const property = fc.property(size, target, fc.constantFrom("values", "logs"), side, (from, to, mixed, period) => {
    const valueAt = (i: number) => (i % period === 1 ? Number.NaN : (1 + ((i * i) % 97)) / 9 - (i % 5 === 0 ? 1 : 0));
    const data = Float32Array.from({ length: from.width * from.height }, (_, i) => valueAt(i));
    const wanted = mixed === "logs" ? data.map((value) => (value > 0 ? Math.log(value) : Number.NaN)) : data;
    const expected = Array.from({ length: to.width * to.height }, (_, pixel) => {
      const across = weightsAbout(pixel % to.width, from.width, to.width);
      const down = weightsAbout(Math.floor(pixel / to.width), from.height, to.height);
      let [sum, total] = [0, 0];
      for (const [i, value] of wanted.entries()) {
        const weight = across[i % from.width] * down[Math.floor(i / from.width)];
        if (!Number.isNaN(value)) [sum, total] = [sum + weight * value, total + weight];
      }
      return sum / total;
    });
    const result = filterAroundHoles({ ...from, data }, to, mixed);
    const agree = (value: number, i: number) => Object.is(value, expected[i]) || Math.abs(value - expected[i]) < 1e-5;
    expect(result.filter((value, i) => !agree(value, i))).toHaveLength(0);
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});
