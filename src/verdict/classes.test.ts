import fc from "fast-check";
import { expect, test } from "vitest";
import { actualClasses, classOf, flaggedClasses, trueClasses, trueError } from "./classes.ts";

/** In steps of a tenth, so that many lie on a limit. */
const tenths = (max: number) =>
  fc.oneof(
    fc.nat(max).map((step) => step / 10),
    fc.nat(max * 97).map((step) => step / 970),
  );
const pairsUpTo = (max: number) =>
  fc.array(fc.option(fc.tuple(tenths(max), tenths(max))), { size: "large" }).map((pairs) =>
    [0, 1].map((side) => ({
      width: pairs.length,
      height: 1,
      data: Float32Array.from(pairs, (pair) => pair?.[side] ?? Number.NaN),
    })),
  );

test("a whole map's classes follow the rule for one pixel", () => {
  const property = fc.property(pairsUpTo(7), ([{ data: under, ...size }, { data: over }]) => {
    const { classes } = flaggedClasses({ ...size, under, over, error: under, errorIs: "median" });
    expect([...classes]).toEqual(Array.from(under, (chance, i) => classOf(chance, over[i])));
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test.each([
  { value: 0.5, unit: "metres" },
  { value: 0.1, unit: "metres" },
  { value: 20, unit: "percent" },
] as const)("the actual classes are those of the true error, at $value $unit", (threshold) => {
  const property = fc.property(pairsUpTo(20), ([prediction, truth]) => {
    const expected = trueClasses(trueError(prediction, truth, threshold.unit), threshold.value);
    expect(actualClasses({ prediction, truth }, threshold)).toEqual(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});
