// Depth Pro's scale-invariant boundary F1, which says whether a map's edges are as sharp as the truth's, and in their place.
import type { DepthMap } from "../core/depth-map.ts";

/** Two neighbours make an edge when the ratio of their depths is above one of these. Each weighs as much as it is large. */
const RATIOS = Array.from({ length: 10 }, (_, k) => 1.05 + (0.2 * k) / 9);
const LEVELS = RATIOS.length + 1;
/** The nearer pixel is on the left, on the right, above or below. */
const SIDES = 4;

/** For each side, the pairs of pixels by how many of the ratios they pass. */
interface EdgeCounts {
  readonly predicted: Float64Array;
  readonly actual: Float64Array;
  readonly shared: Float64Array;
}

/**
 * From 0 to 1, for two maps of depth of one size. Only pairs of pixels that both maps cover count. As in the authors'
 * definition, a side on which the truth has no edge scores 0, so even a perfect map of a bare wall does.
 */
export function boundaryF1(prediction: DepthMap, truth: DepthMap): number {
  const { predicted, actual, shared } = countEdges(prediction, truth);
  for (const counts of [predicted, actual, shared]) {
    // A pair that passes one ratio passes all the lower ones.
    for (let i = counts.length - 2; i >= 0; i--) if ((i + 1) % LEVELS !== 0) counts[i] += counts[i + 1];
  }
  let sum = 0;
  for (const [k, ratio] of RATIOS.entries()) {
    let [precision, recall] = [0, 0];
    for (let at = k + 1; at < SIDES * LEVELS; at += LEVELS) {
      precision += shared[at] / Math.max(predicted[at], 1) / SIDES;
      recall += shared[at] / Math.max(actual[at], 1) / SIDES;
    }
    if (recall > 0) sum += (ratio * 2 * precision * recall) / (precision + recall);
  }
  return sum / RATIOS.reduce((total, ratio) => total + ratio);
}

function countEdges({ data: p }: DepthMap, { data: g, width, height }: DepthMap): EdgeCounts {
  const [predicted, actual, shared] = [0, 1, 2].map(() => new Float64Array(SIDES * LEVELS));
  const least = RATIOS[0];
  function countPairs(start: number, end: number, step: number, firstSide: number): void {
    for (let i = start; i < end; i++) {
      const own = p[i + step] / p[i];
      const real = g[i + step] / g[i];
      if (own <= least && own * least >= 1 && real <= least && real * least >= 1) continue;
      if (Number.isNaN(own + real)) continue;
      const ownSide = (own > 1 ? firstSide : firstSide + 1) * LEVELS;
      const realSide = (real > 1 ? firstSide : firstSide + 1) * LEVELS;
      const ownLevel = levelOf(own);
      const realLevel = levelOf(real);
      predicted[ownSide + ownLevel]++;
      actual[realSide + realLevel]++;
      if (ownSide === realSide) shared[ownSide + Math.min(ownLevel, realLevel)]++;
    }
  }
  for (let y = 0; y < height; y++) {
    countPairs(y * width, (y + 1) * width - 1, 1, 0);
    if (y + 1 < height) countPairs(y * width, (y + 1) * width, width, 2);
  }
  return { predicted, actual, shared };
}

function levelOf(quotient: number): number {
  const ratio = quotient > 1 ? quotient : 1 / quotient;
  let level = 0;
  while (level < RATIOS.length && ratio > RATIOS[level]) level++;
  return level;
}
