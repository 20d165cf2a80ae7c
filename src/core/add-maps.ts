// Sums of whole maps. A typed array's own `map` is several times slower than these loops.
import { median } from "./median.ts";

export function added(values: Float32Array, others: Float32Array, times = 1): Float32Array {
  const sums = values.slice();
  for (let i = 0; i < sums.length; i++) sums[i] += times * others[i];
  return sums;
}

export function centred(values: Float32Array): Float32Array {
  const [middle, rest] = [median(values), values.slice()];
  for (let i = 0; i < rest.length; i++) rest[i] -= middle;
  return rest;
}
