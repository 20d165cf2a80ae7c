// Moves values between tfjs's heap and the kernels' own.
import type { BackendWasm } from "@tensorflow/tfjs-backend-wasm";
import * as tf from "@tensorflow/tfjs-core";
import type { Maps } from "../kernels.ts";
import type { Engine } from "./engine.ts";
import { Job } from "./layout.ts";

/** A view of tfjs's heap, which holds only until the next tensor is made. */
export function valuesOf(maps: tf.TensorInfo): Float32Array {
  return (tf.backend() as BackendWasm).typedArrayFromHeap(maps) as Float32Array;
}

/** A tensor from the first of these values. */
export function toMaps(shape: Maps["shape"], from: Float32Array): Maps {
  const output = (tf.backend() as BackendWasm).makeOutput(shape, "float32");
  const values = valuesOf(output);
  values.set(from.subarray(0, values.length));
  return tf.engine().makeTensorFromTensorInfo(output) as Maps;
}

/** Maps in the kernels' heap, whose pixels and rows lie these many floats apart. */
export interface Strided {
  readonly values: Float32Array;
  readonly pixel: number;
  readonly row: number;
}

/** Floats in a task. */
const TASK_COPY = 1 << 16;

/** `shape` is of what is written. Each pixel of the source fills a square with a side of `times`. */
export function copyPixels({ run }: Engine, from: Strided, to: Strided, shape: Maps["shape"], times = 1): void {
  const [, height, width, channels] = shape;
  const taskRows = Math.ceil(TASK_COPY / (width * channels));
  const ends = [from, to].flatMap(({ values, pixel, row }) => [values.byteOffset, pixel, row]);
  run(Job.CopyPixels, Math.ceil(height / taskRows), [...ends, height, width, channels, times, taskRows]);
}

/** Writes the maps into the first channels of `to`, enlarged `times`. */
export function placeMaps(engine: Engine, maps: Maps, to: Strided, times = 1): void {
  const [, height, width, channels] = maps.shape;
  if (times === 1 && to.pixel === channels) {
    const [values, length] = [valuesOf(maps), width * channels];
    for (let y = 0; y < height; y++) to.values.set(values.subarray(y * length, (y + 1) * length), y * to.row);
    return;
  }
  engine.heap.borrow([maps.size], ([values]) => {
    values.set(valuesOf(maps));
    const from = { values, pixel: channels, row: width * channels };
    copyPixels(engine, from, to, [1, times * height, times * width, channels], times);
  });
}

/** A tensor from the first channels of pixels that lie `pixel` floats apart. */
export function takeMaps(engine: Engine, shape: Maps["shape"], values: Float32Array, pixel: number): Maps {
  const [, height, width, channels] = shape;
  if (pixel === channels) return toMaps(shape, values);
  return engine.heap.borrow([height * width * channels], ([packed]) => {
    const to = { values: packed, pixel: channels, row: width * channels };
    copyPixels(engine, { values, pixel, row: width * pixel }, to, shape);
    return toMaps(shape, packed);
  });
}
