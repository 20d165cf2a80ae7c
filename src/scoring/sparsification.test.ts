import fc from "fast-check";
import { expect, it } from "vitest";
import { REMOVED_SHARES, sparsify } from "./sparsification.ts";

function bySorting(errors: Float32Array, ranks: Float32Array): number[] {
  const order = [...errors.keys()].sort((a, b) => ranks[a] - ranks[b]);
  const steps = REMOVED_SHARES.length - 1;
  return REMOVED_SHARES.map((_, step) => {
    const kept = order.slice(0, Math.ceil((order.length * (steps - step)) / steps));
    return kept.reduce((sum, i) => sum + errors[i], 0) / Math.max(kept.length, 1);
  });
}

it("gives the curves of a stable sort, with ties, near ties and ranks of any size", () => {
  const nearOne = fc.nat(40).map((steps) => 1 + steps * 2 ** -23);
  const value = fc.oneof(fc.nat(3), nearOne, fc.float({ min: 0, max: 100, noNaN: true }));
  const property = fc.property(
    fc.array(fc.tuple(value, value), { minLength: 1, maxLength: 300, size: "max" }),
    (pixels) => {
      const [errors, ranks] = [0, 1].map((k) => Float32Array.from(pixels, (pixel) => pixel[k]));
      const near = (curve: number[]) => curve.map((mean) => expect.closeTo(mean, 9));
      expect(sparsify(errors, ranks)).toEqual({
        method: near(bySorting(errors, ranks)),
        oracle: near(bySorting(errors, errors)),
      });
    },
  );
  fc.assert(property, { seed: 1, numRuns: 60 });
});
