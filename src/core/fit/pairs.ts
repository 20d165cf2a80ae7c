// The pixels that a prediction and its reference share, as a fit reads them.

import type { DepthMap, Plane } from "../depth-map.ts";
import { joinArrays } from "../join-arrays.ts";
import { resizeBilinear } from "../resample.ts";
import { inBlocks, leftInBlock, simd } from "../simd/simd.ts";
import { type Calibration, reciprocal } from "./calibration.ts";

/** The pixels that both maps cover: the prediction's own values, and the reference in metres. No NaN. */
export interface Pairs {
  readonly prediction: Float32Array;
  readonly reference: Float32Array;
}

/** Pairs as a line sees them: y ≈ α · x + β. */
export interface Points {
  readonly x: Float32Array;
  readonly y: Float32Array;
}

export function allocatePairs(count: number, Memory: new (bytes: number) => ArrayBufferLike = ArrayBuffer): Pairs {
  const allocate = () => new Float32Array(new Memory(4 * count));
  return { prediction: allocate(), reference: allocate() };
}

/** The prediction is resized to the reference, never the reverse. For a crop or a range, pass `scoredTruth`. */
export function pairPixels(prediction: Plane, reference: DepthMap, allocate = allocatePairs): Pairs {
  const maps = [resizeBilinear(prediction, reference).data, reference.data];
  let total = 0;
  inBlocks(maps, (count) => (total += simd.packPairs(count)));
  const pairs = allocate(total);
  let filled = 0;
  inBlocks(maps, (count) => {
    const found = simd.packPairs(count);
    pairs.prediction.set(leftInBlock(0, found), filled);
    pairs.reference.set(leftInBlock(1, found), filled);
    filled += found;
  });
  return pairs;
}

/** A prediction that inverts to infinity is left out, since no line passes near it. */
export function toPoints(pairs: Pairs, { space, holds }: Pick<Calibration, "space" | "holds">): Points {
  const y = space === "depth" ? pairs.reference : invert(pairs.reference);
  if (holds === space) return { x: pairs.prediction, y };
  const x = invert(pairs.prediction);
  if (!x.includes(Number.POSITIVE_INFINITY)) return { x, y };
  return { x: x.filter(Number.isFinite), y: y.filter((_, i) => Number.isFinite(x[i])) };
}

export function invert(values: Float32Array): Float32Array {
  const inverses = new Float32Array(values.length);
  for (let i = 0; i < values.length; i++) inverses[i] = reciprocal(values[i]);
  return inverses;
}

export function countPoints(parts: readonly Points[]): number {
  return parts.reduce((sum, part) => sum + part.x.length, 0);
}

export function joinPoints(parts: readonly Points[]): Points {
  if (parts.length === 1) return parts[0];
  const join = (axis: "x" | "y") =>
    joinArrays(
      Float32Array,
      parts.map((part) => part[axis]),
    );
  return { x: join("x"), y: join("y") };
}

/** The least and greatest values that are not missing, as float32. */
export function extentOf(data: Float32Array | Float64Array): [number, number] {
  let least = Number.POSITIVE_INFINITY;
  let greatest = Number.NEGATIVE_INFINITY;
  inBlocks([data], (count) => {
    least = simd.least(count, least);
    greatest = simd.greatest(count, greatest);
  });
  return [least, greatest];
}
