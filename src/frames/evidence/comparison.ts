import type { Plane } from "../../depth/depth-map.ts";
import { median } from "../../depth/median.ts";

export interface Comparison {
  /** The medians of the pixels that both cover. */
  readonly prediction: number;
  readonly reference: number;
  /** Spearman's, or 0 for fewer than three pixels. */
  readonly correlation: number;
}

const SAMPLES = 4000;

/** The indices of a few thousand valid pixels, evenly spread. */
function validSample({ data }: Plane): number[] {
  let valid = 0;
  for (let i = 0; i < data.length; i++) if (!Number.isNaN(data[i])) valid++;
  // Not a whole step, which could fall on the same few columns.
  const step = Math.max(valid / SAMPLES, 1);
  const indices: number[] = [];
  for (let i = 0, seen = 0; i < data.length; i++)
    if (!Number.isNaN(data[i]) && seen++ >= indices.length * step) indices.push(i);
  return indices;
}

export function quantiles(plane: Plane, shares: readonly number[]): number[] {
  const values = Float32Array.from(validSample(plane), (i) => plane.data[i]).sort();
  return shares.map((share) => values[Math.floor(share * (values.length - 1))]);
}

export function compare(prediction: Plane, reference: Plane): Comparison | undefined {
  const pairs = validSample(reference)
    .map((i) => {
      const x = Math.floor((((i % reference.width) + 0.5) * prediction.width) / reference.width);
      const y = Math.floor(((Math.floor(i / reference.width) + 0.5) * prediction.height) / reference.height);
      return [prediction.data[y * prediction.width + x], reference.data[i]];
    })
    .filter(([value]) => !Number.isNaN(value));
  if (pairs.length === 0) return undefined;
  const [predicted, measured] = [0, 1].map((side) => Float32Array.from(pairs, (pair) => pair[side]));
  const [a, b] = [centredRanks(predicted), centredRanks(measured)];
  const dot = (u: Float32Array, v: Float32Array) => u.reduce((sum, value, i) => sum + value * v[i], 0);
  const correlation = pairs.length < 3 ? 0 : dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b)) || 0;
  return { prediction: median(predicted), reference: median(measured), correlation };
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
