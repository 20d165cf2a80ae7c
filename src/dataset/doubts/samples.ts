// A thousand of a map's pixels, and how well two maps agree on them. Every doubt is weighed on these.
import { countValid, type Plane } from "../../core/depth-map.ts";
import type { Space } from "../../core/fit/calibration.ts";
import { tryFit } from "../../core/fit/fit.ts";
import { allocatePairs, type Pairs, toPoints } from "../../core/fit/pairs.ts";
import { median } from "../../core/median.ts";
import type { LoadedMap } from "../loaded-frame.ts";

/** Valid pixels, with their places as shares of the width and the height. */
export interface Sample {
  readonly x: Float32Array;
  readonly y: Float32Array;
  readonly values: Float32Array;
}

const SAMPLES = 1000;
/** With fewer pixels than this, a fit proves little. */
export const ENOUGH = 100;
/** A pixel that is further off than this share counts no more. */
const WORST_MISS = 0.5;

const samples = new WeakMap<Plane, Sample>();

export function sampleOf(plane: Plane): Sample {
  const known = samples.get(plane);
  if (known) return known;
  const { data, width, height } = plane;
  const valid = countValid(plane);
  // Not a whole step, which could fall on the same few columns.
  const step = Math.max(valid / (SAMPLES - 0.618), 1);
  const [x, y, values] = [0, 1, 2].map(() => new Float32Array(valid && Math.floor((valid - 1) / step) + 1));
  for (let k = 0, i = -1, seen = 0; k < values.length; k++) {
    const rank = Math.min(Math.ceil(k * step), valid - 1);
    if (valid === data.length) i = rank;
    else while (seen <= rank) if (!Number.isNaN(data[++i])) seen++;
    x[k] = ((i % width) + 0.5) / width;
    y[k] = (Math.floor(i / width) + 0.5) / height;
    values[k] = data[i];
  }
  const sample = { x, y, values };
  samples.set(plane, sample);
  return sample;
}

export function valuesUnder({ x, y }: Sample, { data, width, height }: Plane): Float32Array {
  return x.map((across, i) => data[Math.floor(y[i] * height) * width + Math.floor(across * width)]);
}

export function validPairs(prediction: Float32Array, reference: Float32Array): Pairs {
  const pairs = allocatePairs(prediction.length);
  let count = 0;
  for (let i = 0; i < prediction.length; i++) {
    if (!(Number.isFinite(prediction[i] + reference[i]) && reference[i] > 0)) continue;
    pairs.prediction[count] = prediction[i];
    pairs.reference[count++] = reference[i];
  }
  return { prediction: pairs.prediction.subarray(0, count), reference: pairs.reference.subarray(0, count) };
}

/** About `ENOUGH` of the values, evenly spread. */
export function fewOf(values: Float32Array): Float32Array {
  const step = Math.max(Math.floor(values.length / ENOUGH), 1);
  return new Float32Array(Math.ceil(values.length / step)).map((_, i) => values[i * step]);
}

export function fewPairs({ prediction, reference }: Pairs): Pairs {
  return { prediction: fewOf(prediction), reference: fewOf(reference) };
}

export function pairsOf(prediction: Plane, reference: Plane): Pairs {
  const sample = sampleOf(reference);
  return validPairs(valuesUnder(sample, prediction), sample.values);
}

/** The prediction's median over the reference's. NaN where they share no pixel. */
export function medianRatio({ prediction, reference }: Pairs): number {
  return median(prediction) / median(reference);
}

/** Spearman's, or 0 for fewer than three pairs. */
export function rankCorrelation({ prediction, reference }: Pairs): number {
  const [a, b] = [centredRanks(prediction), centredRanks(reference)];
  const dot = (u: Float32Array, v: Float32Array) => u.reduce((sum, value, i) => sum + value * v[i], 0);
  return a.length < 3 ? 0 : dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b)) || 0;
}

function centredRanks(values: Float32Array): Float32Array {
  const sorted = values.toSorted();
  const ranks = new Map<number, number>();
  for (let first = 0, end = 1; first < sorted.length; first = end++) {
    while (sorted[end] === sorted[first]) end++;
    ranks.set(sorted[first], (first + end - sorted.length) / 2);
  }
  return values.map((value) => ranks.get(value) ?? 0);
}

/** How a map's values rank with their rows. The floor is mostly nearer than what is above it, so for depth this is below 0. */
export function downwardTrend({ depth }: LoadedMap): number {
  const { y, values } = sampleOf(depth);
  return rankCorrelation({ prediction: values, reference: y });
}

/** Whether a map is called a disparity, or grows downwards as one does. */
export function seemsInverse(map: LoadedMap): boolean {
  return isCalledDisparity(map) || downwardTrend(map) > 0;
}

export function isCalledDisparity({ path }: LoadedMap): boolean {
  return /disp/i.test(path.split("/").slice(-2).join());
}

/** A smaller fall in misfit proves nothing. */
export const LEAST_GAIN = 0.004;
/** Far better is this share of the misfit or less, and this much less. Most frames must agree, so with more each may be less sure. */
const FAR_BETTER = [
  { voters: 0, share: 0.45, gain: 0.01 },
  { voters: 3, share: 0.6, gain: 0.01 },
  { voters: 5, share: 0.8, gain: LEAST_GAIN },
];
/** A weak model fits one of many readings somewhat better by chance, but never as well as this. */
export const GOOD_FIT = 0.07;

export function isFarBetter(left: number, now: number, voters = 1): boolean {
  const { share, gain } = FAR_BETTER.findLast((bar) => left < GOOD_FIT && voters >= bar.voters) ?? FAR_BETTER[0];
  return left <= Math.min(share * now, now - gain);
}

/** Whether a misfit that was found on `fewPairs` could be far better on all of them. It may be a third off. */
export function mayBeFarBetter(roughlyLeft: number, now: number, voters: number): boolean {
  return isFarBetter(roughlyLeft / 1.5, now, voters);
}

/** The mean relative error that one scale leaves. */
export function scaledMisfit(pairs: Pairs): number {
  const scale = medianRatio(pairs);
  const { prediction, reference } = pairs;
  return prediction.reduce((sum, value, i) => sum + Math.abs(value / scale / reference[i] - 1), 0) / prediction.length;
}

/** The mean relative error that the best scale and shift leave, for a prediction that holds this space. */
export function misfit(pairs: Pairs, holds: Space): number {
  const spec = { method: "robust", space: holds, holds } as const;
  const { x, y } = toPoints(pairs, spec);
  // A prediction that runs backwards explains no more than a constant does.
  const { alpha, beta } = tryFit([pairs], spec).calibration ?? { alpha: 0, beta: median(y) };
  return (
    x.reduce((sum, value, i) => sum + Math.min(Math.abs((alpha * value + beta) / y[i] - 1), WORST_MISS), 0) / x.length
  );
}
