import fc from "fast-check";
import { expect, test } from "vitest";
import { countPairs } from "./count-pairs.ts";

test("pairs are counted as one by one, in runs of any length and at any offset", () => {
  const run = fc.tuple(fc.nat(2), fc.nat(2), fc.integer({ min: 1, max: 14 }));
  const property = fc.property(fc.array(run), fc.nat(4), (runs, offset) => {
    const pairs = runs.flatMap(([a, b, length]) => Array.from({ length }, () => [a, b]));
    const [first, second] = [0, 1].map((side) => Uint8Array.from(pairs, (pair) => pair[side]).subarray(offset));
    const expected = new Float64Array(9);
    for (const [a, b] of pairs.slice(offset)) expected[3 * a + b]++;
    expect(countPairs(first, second, 3)).toEqual(expected);
  });
  fc.assert(property, { seed: 1 });
});
