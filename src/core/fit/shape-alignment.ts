// Lays a map with no scale of its own over depth in metres, so that its shape can be judged.
import type { DepthMap, Plane } from "../depth-map.ts";
import { median } from "../median.ts";
import { resizeSmooth } from "../resample.ts";
import { mapInBlocks, simd } from "../simd/simd.ts";
import { fitAbsolute } from "./absolute-regression.ts";
import { tryFit } from "./fit.ts";
import { extentOf, type Pairs, pairPixels } from "./pairs.ts";

/** How far beyond the reference's own range an aligned depth may lie, as a factor. */
const REACH = 3;
const ROUNDS = 6;
/** Two numbers need no more. */
const MOST_PAIRS = 3000;
export const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;
/** A line that flattens the map further than this would hide its errors. */
const LEAST_GAIN = 0.2;
/** Against measured points, the alignment that they start from counts as so many. */
const GUESSED_POINTS = 0.7;

/** α · prediction + β is the depth, or its inverse, and the depth is then kept between `near` and `far`. */
export interface ShapeAlignment {
  readonly space: "depth" | "inverse";
  readonly alpha: number;
  readonly beta: number;
  readonly near: number;
  readonly far: number;
}

/** The depth that a detection's field describes: the prediction itself, unless only its shape was judged. */
export function alignedDepth(prediction: DepthMap, alignment?: ShapeAlignment): DepthMap {
  if (!alignment) return prediction;
  const { space, alpha, beta, near, far } = alignment;
  const data = mapInBlocks([prediction.data], (count) =>
    simd.alignDepths(count, alpha, beta, space === "inverse", near, far),
  );
  return { ...prediction, data };
}

export function toDepth(value: number, { space, alpha, beta, near, far }: ShapeAlignment): number {
  const fitted = alpha * value + beta;
  return Math.min(Math.max(space === "depth" ? fitted : 1 / Math.max(fitted, 0), near), far);
}

/** The line that lays the prediction over a reference in metres, with the least relative error. Its α is above 0. */
export function alignShape(prediction: Plane, space: ShapeAlignment["space"], reference: DepthMap): ShapeAlignment {
  const shrunk = resizeSmooth(prediction, reference);
  const start = alignByLeastSquares(shrunk, space, reference);
  return refit(start, [{ pairs: pairPixels(shrunk, reference), weight: 1 }]);
}

/**
 * The same for a few measured depths. What they leave open, as one does the shift, stays as `start` has it, which weighs
 * `staying` times as much as all of them.
 */
export function alignToPoints(
  start: ShapeAlignment,
  measured: Pairs,
  whole: Float32Array,
  staying = GUESSED_POINTS / measured.reference.length,
): ShapeAlignment {
  const factor = median(measured.reference.map((metres, i) => metres / toDepth(measured.prediction[i], start)));
  const gain = start.space === "depth" ? factor : 1 / factor;
  const [nearest, furthest] = extentOf(measured.reference);
  const scaled = {
    ...start,
    alpha: gain * start.alpha,
    beta: gain * start.beta,
    near: Math.min(factor * start.near, nearest / REACH),
    far: Math.max(factor * start.far, furthest * REACH),
  };
  const guessed = { prediction: whole, reference: whole.map((value) => toDepth(value, scaled)) };
  return refit(scaled, [
    { pairs: measured, weight: 1 },
    { pairs: guessed, weight: staying },
  ]);
}

function refit(start: ShapeAlignment, groups: readonly { pairs: Pairs; weight: number }[]): ShapeAlignment {
  const observations = groups.map(({ pairs: all, weight }) => {
    const pairs = { prediction: thinned(all.prediction), reference: thinned(all.reference) };
    const targets = inSpace(pairs.reference, start.space);
    // Each pair is divided by its target, which makes its residual a relative one. The line starts as the weights 1 and 0.
    const columns = [
      pairs.prediction.map((value, i) => (start.alpha * value + start.beta) / targets[i]),
      targets.map((target) => 1 / target),
    ];
    return { columns, target: targets.map(() => 1), weight };
  });
  const [gain, offset] = fitAbsolute(observations, [1, 0], [0, 1], ROUNDS);
  return gain > LEAST_GAIN ? { ...start, alpha: gain * start.alpha, beta: gain * start.beta + offset } : start;
}

/** Steps of the golden ratio, unlike even ones, never keep to a few of a map's columns. */
export function thinned(values: Float32Array, most = MOST_PAIRS): Float32Array {
  if (values.length <= most) return values;
  return new Float32Array(most).map((_, i) => values[Math.floor(((i * GOLDEN_RATIO) % 1) * values.length)]);
}

export function alignByLeastSquares(prediction: Plane, space: ShapeAlignment["space"], reference: DepthMap) {
  const pairs = pairPixels(resizeSmooth(prediction, reference), reference);
  const { alpha, beta } =
    tryFit([pairs], { method: "least-squares", space, holds: space }).calibration ??
    matchMoments(pairs.prediction, inSpace(pairs.reference, space));
  const [nearest, furthest] = extentOf(reference.data);
  return { space, alpha, beta, near: nearest / REACH, far: furthest * REACH } satisfies ShapeAlignment;
}

function inSpace(depths: Float32Array, space: ShapeAlignment["space"]): Float32Array {
  return space === "depth" ? depths : depths.map((depth) => 1 / depth);
}

/** For a prediction that is constant or runs against the reference: its errors must still be shown, never mirrored. */
function matchMoments(values: Float32Array, target: Float32Array): { alpha: number; beta: number } {
  const from = moments(values);
  const to = moments(target);
  const alpha =
    from.deviation > 0 && to.deviation > 0 ? to.deviation / from.deviation : to.mean / (Math.abs(from.mean) || 1);
  return { alpha, beta: to.mean - alpha * from.mean };
}

function moments(values: Float32Array): { mean: number; deviation: number } {
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  return { mean, deviation: Math.sqrt(values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / values.length) };
}
