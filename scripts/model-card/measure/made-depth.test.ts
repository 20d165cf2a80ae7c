import { expect, test } from "vitest";
import { stretchedInverse, withScaledErrors } from "./made-depth.ts";

const map = (...values: number[]) => ({ width: values.length, height: 1, data: Float32Array.from(values) });
const near = (...values: number[]) => values.map((value) => (Number.isNaN(value) ? value : expect.closeTo(value, 5)));

test("scaled errors keep their signs and proportions, and reach the AbsRel asked for", () => {
  // Relative errors of +0.3 and −0.1, whose mean of 0.2 is to shrink fourfold.
  const { data } = withScaledErrors(map(2, 4, Number.NaN), map(2.6, 3.6, 1), 0.05);
  expect([...data]).toEqual(near(2.15, 3.9, Number.NaN));
});

test("stretched inverse depth runs from 1 at the nearest to 0 at the furthest", () => {
  expect([...stretchedInverse(map(1, 2, 4, Number.NaN)).data]).toEqual(near(1, 1 / 3, 0, Number.NaN));
});
