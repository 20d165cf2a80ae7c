// Sums of whole maps.
import { median } from "./median.ts";
import { mapInBlocks, simd } from "./simd/simd.ts";

export function added(values: Float32Array, others: Float32Array, times = 1): Float32Array {
  return mapInBlocks([values, others], (count) => simd.addTimes(count, times));
}

export function scaledAndShifted(values: Float32Array, factor: number, shift: number): Float32Array {
  return mapInBlocks([values], (count) => simd.scaleAndShift(count, factor, shift));
}

export function centred(values: Float32Array): Float32Array {
  return scaledAndShifted(values, 1, -median(values));
}
