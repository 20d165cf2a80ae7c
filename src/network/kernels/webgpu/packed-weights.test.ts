import fc from "fast-check";
import { expect, it } from "vitest";
import { OCTET, packWeights } from "./packed-weights.ts";

/** As a GPU that flushes subnormal halves reads it. */
function fromHalf(bits: number): number {
  const exponent = (bits >> 10) & 31;
  if (exponent === 31) return Number.NaN;
  return exponent === 0 ? 0 : (bits & 0x8000 ? -1 : 1) * (1024 + (bits & 1023)) * 2 ** (exponent - 25);
}

it("keeps 11 bits of every weight that matters, however large or small its output's weights are", () => {
  const count = fc.integer({ min: 1, max: 11 });
  const property = fc.property(fc.constantFrom(1, 3), count, count, fc.nat(1000), (side, inputs, outputs, seed) => {
    // Far outside a half's range both ways, and one output is all zeros.
    const sizeOf = (output: number) => (output === 2 ? 0 : 10 ** (((output + seed) % 21) - 12));
    const kernel = Float32Array.from(
      { length: side * side * inputs * outputs },
      (_, i) => sizeOf(i % outputs) * Math.sin(seed + i) ** 5,
    );
    const bias = Float32Array.from({ length: outputs }, (_, output) => output + 0.5);
    const { weights, affine } = packWeights({ kernel, shape: [side, side, inputs, outputs], bias, stride: 1 });

    const padded = 4 * Math.ceil(inputs / 4);
    for (const [i, bits] of new Uint16Array(weights.buffer).entries()) {
      const row = Math.floor(i / OCTET);
      const [input, tap] = [row % padded, Math.floor(row / padded) % side ** 2];
      const output = Math.floor(row / padded / side ** 2) * OCTET + (i % OCTET);
      const stored = input < inputs && output < outputs ? kernel[(tap * inputs + input) * outputs + output] : 0;
      const at = 8 * Math.floor(output / 4) + (output % 4);
      const allowed = stored === 0 ? 0 : Math.max(Math.abs(stored) * 2 ** -11, sizeOf(output) * 2 ** -27);
      expect(Math.abs(fromHalf(bits) * affine[at] - stored)).toBeLessThanOrEqual(allowed);
      if (row % (padded * side ** 2) === 0) expect(affine[at + 4]).toBe(bias[output] ?? 0);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});
