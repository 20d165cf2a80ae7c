// Moves values between tfjs's heap and the kernels' own.
import type { BackendWasm } from "@tensorflow/tfjs-backend-wasm";
import * as tf from "@tensorflow/tfjs-core";
import type { Maps } from "../kernels.ts";

/** A view of tfjs's heap, which holds only until the next tensor is made. */
export function valuesOf(maps: tf.TensorInfo): Float32Array {
  return (tf.backend() as BackendWasm).typedArrayFromHeap(maps) as Float32Array;
}

/** A tensor from rows of `length` values that lie `stride` apart. */
export function toMaps(shape: Maps["shape"], rows: Float32Array, length: number, stride: number): Maps {
  const output = (tf.backend() as BackendWasm).makeOutput(shape, "float32");
  const values = valuesOf(output);
  copyRows(rows, stride, values, length, values.length / length, length);
  return tf.engine().makeTensorFromTensorInfo(output) as Maps;
}

/** Below this, a loop is faster than making a view for each row. */
const LONG_ROW = 64;

export function copyRows(
  from: Float32Array,
  fromStride: number,
  to: Float32Array,
  toStride: number,
  rows: number,
  length: number,
): void {
  if (fromStride === length && toStride === length) {
    to.set(from.subarray(0, rows * length));
    return;
  }
  for (let row = 0; row < rows; row++) {
    if (length >= LONG_ROW) to.set(from.subarray(row * fromStride, row * fromStride + length), row * toStride);
    else for (let i = 0; i < length; i++) to[row * toStride + i] = from[row * fromStride + i];
  }
}
