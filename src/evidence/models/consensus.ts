// Lays several models' maps over one of them, and gives their consensus and where they disagree.
import type { DepthMap, Plane } from "../../core/depth-map.ts";
import { pairPixels } from "../../core/fit/pairs.ts";
import { alignedDepth, alignShape } from "../../core/fit/shape-alignment.ts";
import { median } from "../../core/median.ts";
import { resizeBilinear, resizeSmooth } from "../../core/resample.ts";
import type { Findings } from "../evidence.ts";
import type { OtherPrediction } from "../view.ts";

/** A line or a factor is fitted on a copy of this size. */
const FITTED = { width: 96, height: 72 };
/** Of this map's pixels. A map that covers fewer says too little. */
const LEAST_COVERED = 0.6;

/** Two maps in metres differ by a factor alone. Any other is given a shift too. */
export function layOther({ prediction, shapeOnly }: OtherPrediction, judged: DepthMap, inMetres: boolean) {
  const reference = resizeSmooth(judged, FITTED);
  const pairs = pairPixels(resizeSmooth(prediction, FITTED), reference);
  if (pairs.reference.length <= LEAST_COVERED * reference.data.filter(Number.isFinite).length) return undefined;
  if (shapeOnly || !inMetres) {
    // A metric map is laid over an inverse one as inverse depth, where that one's shift is unknown.
    const values = shapeOnly ? prediction : { ...prediction, data: prediction.data.map((depth) => 1 / depth) };
    return { depth: alignedDepth(values, alignShape(values, shapeOnly ?? "inverse", reference)), factor: 1 };
  }
  const factor = median(pairs.reference.map((depth, i) => depth / pairs.prediction[i]));
  const data = new Float32Array(prediction.data.length);
  for (let i = 0; i < data.length; i++) data[i] = factor * prediction.data[i];
  return { depth: { ...prediction, data }, factor };
}

export interface Consensus {
  /** In the scale of the map that the others were laid over, at the largest map's size. */
  readonly depth: DepthMap;
  /** The models' standard deviation about it, as a share of the depth. */
  readonly disagreement: Plane;
}

/** `judged` is the depth that a detection describes, and `shares` its finding on the other models. */
export function consensusOf(
  judged: DepthMap,
  inMetres: boolean,
  others: readonly OtherPrediction[],
  shares: NonNullable<Findings["models"]>,
): Consensus {
  const laid = shares.flatMap(({ model, share }) => {
    const other = others.find((candidate) => candidate.model === model);
    const depth = other && layOther(other, judged, inMetres)?.depth;
    return depth ? [{ depth, share }] : [];
  });
  const maps = [{ depth: judged, share: laid.reduce((rest, { share }) => rest - share, 1) }, ...laid];
  const { width, height } = maps.map(({ depth }) => depth).reduce((a, b) => (b.data.length > a.data.length ? b : a));
  const values = maps.map(({ depth }) => resizeBilinear(depth, { width, height }).data);
  const [weights, logs] = [Float64Array.from(maps, ({ share }) => share), new Float32Array(maps.length)];
  const [depth, disagreement] = [new Float32Array(width * height), new Float32Array(width * height)];
  for (let i = 0; i < depth.length; i++) {
    let sum = 0;
    let total = 0;
    let count = 0;
    for (let k = 0; k < values.length; k++) {
      logs[count] = Math.log(values[k][i]);
      if (!Number.isFinite(logs[count])) continue;
      sum += weights[k] * logs[count++];
      total += weights[k];
    }
    let squares = 0;
    for (let k = 0; k < count; k++) squares += (logs[k] - sum / total) ** 2;
    depth[i] = Math.exp(sum / total);
    disagreement[i] = count > 1 ? Math.sqrt(squares / count) : Number.NaN;
  }
  return { depth: { width, height, data: depth }, disagreement: { width, height, data: disagreement } };
}
