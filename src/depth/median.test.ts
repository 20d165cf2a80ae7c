import fc from "fast-check";
import { expect, it } from "vitest";
import { median } from "./median.ts";

it("agrees with sorting, and leaves its input as it was", () => {
  const property = fc.property(fc.array(fc.integer({ min: -9, max: 9 }), { minLength: 1, maxLength: 60 }), (list) => {
    const values = Float32Array.from(list);
    const sorted = values.toSorted();
    expect(median(values)).toBe((sorted[(list.length - 1) >> 1] + sorted[list.length >> 1]) / 2);
    expect([...values]).toEqual(list);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
