import fc from "fast-check";
import { Matrix, solve } from "ml-matrix";
import { expect, test } from "vitest";
import { seededRandom } from "../random.ts";
import { BandedLeastSquares } from "./banded.ts";

test("it gives what dense least squares gives", () => {
  const agrees = (unknowns: number, width: number, seed: number) => {
    const random = seededRandom(seed);
    const system = new BandedLeastSquares(unknowns, width);
    const [rows, targets]: number[][][] = [[], []];
    for (let term = 0; term < 3 * unknowns; term++) {
      const first = term % unknowns;
      const slopes =
        term < unknowns ? [1] : Array.from({ length: Math.min(width, unknowns - first) }, () => random() - 0.5);
      const [target, root] = [random(), 0.1 + 5 * random()];
      system.add(first, slopes, target, root ** 2);
      rows.push(Array.from({ length: unknowns }, (_, i) => root * (slopes[i - first] ?? 0)));
      targets.push([root * target]);
    }
    const expected = solve(new Matrix(rows), new Matrix(targets)).to1DArray();
    for (const [i, value] of system.solve().entries()) expect(value).toBeCloseTo(expected[i], 8);
  };
  fc.assert(fc.property(fc.integer({ min: 1, max: 12 }), fc.integer({ min: 1, max: 5 }), fc.nat(), agrees), {
    seed: 1,
  });
});
