// The distribution of a prediction's error, and the probabilities that follow from it at a threshold.
import { enlargeAlongEdges, type Grid } from "./along-edges.ts";
import type { DepthMap, Size } from "./depth-map.ts";
import { resizeBilinear } from "./resample.ts";
import { BLOCK, FIRST, SECOND, THIRD } from "./simd/layout.ts";
import { floatsAt, inBlocks, simd, sumsOf } from "./simd/simd.ts";
import { spareFloats } from "./spare-floats.ts";

/**
 * At each cell of a grid, a logistic distribution over ln(truth / prediction).
 * It covers the whole photo, holds no NaN, and gives the classes for any threshold.
 */
export interface ErrorField extends Grid {
  readonly centre: Float32Array;
  readonly scale: Float32Array;
}

/** The standard deviation of a logistic distribution of scale 1. */
export const LOGISTIC_DEVIATION = Math.PI / Math.sqrt(3);
/** The mean of |x| for a logistic distribution of scale 1. */
export const MEAN_DEVIATION = 2 * Math.LN2;

/** In metres, or in percent of the prediction where only its shape is judged. */
export interface Threshold {
  readonly value: number;
  readonly unit: "metres" | "percent";
}

/** NaN where the prediction is missing. */
export interface PredictedErrors extends Size {
  /** The probability of too near. */
  readonly under: Float32Array;
  /** The probability of too far. */
  readonly over: Float32Array;
  /** The median of prediction − truth, in the threshold's unit. */
  readonly error: Float32Array;
  readonly errorIs: "median";
}

/** The threshold as a share of the predicted depth. */
export function relativeThreshold({ value, unit }: Threshold, prediction: number): number {
  return unit === "metres" ? value / prediction : value / 100;
}

export function probabilityUnder(centre: number, scale: number, relative: number): number {
  return 1 / (1 + Math.exp((Math.log1p(relative) - centre) / scale));
}

export function probabilityOver(centre: number, scale: number, relative: number): number {
  return relative >= 1 ? 0 : 1 / (1 + Math.exp((centre - Math.log1p(-relative)) / scale));
}

/** The field with one cell for each pixel of `size`. `judged` is the depth that it describes. */
export function fieldAt(field: ErrorField, judged: DepthMap, size: Size): ErrorField {
  const [centre, scale] = enlargeAlongEdges(field, [field.centre, field.scale], judged, size);
  return { width: size.width, height: size.height, centre, scale };
}

/** An output map has the prediction's size or the network's grid, whichever is larger. */
export function outputSize(prediction: Size, grid: Size): Size {
  const { width, height } = prediction.width * prediction.height >= grid.width * grid.height ? prediction : grid;
  return { width, height };
}

export function predictedErrors(
  field: ErrorField,
  prediction: DepthMap,
  threshold: Threshold,
  size: Size = outputSize(prediction, field),
): PredictedErrors {
  const depth = resizeBilinear(prediction, size).data;
  const { centre, scale } = fieldAt(field, prediction, size);
  // Enlarged maps are this call's own, so two of the results take their place.
  const [under, over] = centre === field.centre ? [centre.slice(), scale.slice()] : [centre, scale];
  const error = spareFloats(depth.length);
  for (let start = 0; start < depth.length; start += BLOCK) {
    const count = Math.min(depth.length - start, BLOCK);
    const blocks = [FIRST, SECOND, THIRD].map((address) => floatsAt(address, count));
    for (const [i, map] of [under, over, depth].entries()) blocks[i].set(map.subarray(start, start + count));
    simd.predictErrors(count, threshold.value, threshold.unit === "metres");
    for (const [i, map] of [under, over, error].entries()) map.set(blocks[i], start);
  }
  return { width: size.width, height: size.height, under, over, error, errorIs: "median" };
}

/** About the mean size of ln(truth / prediction). */
export function expectedError({ centre, scale }: ErrorField): number {
  const [sum] = sumsOf(() => inBlocks([centre, scale], (count) => simd.sumLengths(count, MEAN_DEVIATION)));
  return sum / scale.length;
}
