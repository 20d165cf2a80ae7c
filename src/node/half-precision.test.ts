import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readSafetensors } from "../network/safetensors.ts";
import { toHalfPrecision, toHalves } from "./half-precision.ts";

const halfOf = (value: number) => toHalves(Float32Array.of(value))[0];
/** IEEE 754's definition, for positive finite halves. */
const valueIn = (bits: number) =>
  bits < 1024 ? bits * 2 ** -24 : (1 + (bits % 1024) / 1024) * 2 ** ((bits >> 10) - 15);

test("a value goes to the nearer half, and a tie to the even one", () => {
  const anyHalf = fc.oneof(fc.nat(0x7bfe), fc.nat(1025));
  const roundsRight = fc.property(anyHalf, (below) => {
    const between = (share: number) => valueIn(below) + share * (valueIn(below + 1) - valueIn(below));
    const [tie, above] = [below + (below % 2), below + 1];
    expect([0, 0.499, 0.5, 0.501].map((share) => halfOf(between(share)))).toEqual([below, below, tie, above]);
    expect(halfOf(-between(0.5))).toBe(0x8000 + tie);
  });
  fc.assert(roundsRight, { seed: 1, numRuns: 500 });
  expect([65_519, 65_520, 1e30].map(halfOf)).toEqual([0x7bff, 0x7c00, 0x7c00]);
});

test("a file keeps its tensors: vectors exactly, and matrices to 11 bits in less room", () => {
  const file = readFileSync(new URL("../network/dedn/fixtures/tiny/model.safetensors", import.meta.url));
  const converted = toHalfPrecision(file, "");
  const [before, after] = [file, converted].map((bytes) => readSafetensors(bytes, ""));
  expect(after.names).toEqual(before.names);
  for (const name of before.names) {
    const [shape, values] = [before.shape(name), before.read(name)];
    const slack = (value: number) => (shape.length > 1 ? Math.max(Math.abs(value) * 2 ** -11, 2 ** -25) : 0);
    expect(after.read(name, shape).every((value, i) => Math.abs(value - values[i]) <= slack(values[i]))).toBe(true);
  }
  expect(converted.length).toBeLessThan(0.7 * file.length);
});
