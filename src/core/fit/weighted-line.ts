// The line that minimises Σ weight · |α·x + β − y|, for up to some thousands of points.
import { extentOf } from "./pairs.ts";

export interface Line {
  readonly alpha: number;
  readonly beta: number;
}

export interface Weighted {
  readonly x: Float64Array;
  readonly y: Float64Array;
  readonly weight: Float64Array;
}

/** Of a cost, as a share. */
export const PRECISION = 1e-12;

export function weightedCost({ x, y, weight }: Weighted, { alpha, beta }: Line): number {
  let cost = 0;
  for (let i = 0; i < x.length; i++) cost += weight[i] * Math.abs(alpha * x[i] + beta - y[i]);
  return cost;
}

/** With the best β for each α, the cost is convex and piecewise linear in α: meeting tangents reach its lowest corner. */
export function weightedLine(points: Weighted, startAlpha: number): Line {
  let near = bestAt(points, startAlpha);
  let far = near;
  const downhill = -Math.sign(near.slope);
  // A level start says nothing of α's size, and a step that is too small changes the cost by less than its rounding.
  const [least, greatest] = extentOf(points.x);
  const size = Math.max(Math.abs(startAlpha), points.y[0] / (greatest - least || 1) / 10);
  for (let step = size / 32; far.slope * downhill < 0; step *= 4) {
    near = far;
    far = bestAt(points, near.alpha + downhill * step);
    if (!(far.cost < near.cost)) break;
  }
  let best = near.cost <= far.cost ? near : far;
  while (near.slope * far.slope < 0) {
    const offset = (far.cost - near.cost - far.slope * (far.alpha - near.alpha)) / (near.slope - far.slope);
    const alpha = near.alpha + offset;
    if (!((alpha - near.alpha) * (far.alpha - alpha) > 0)) break;
    const middle = bestAt(points, alpha);
    if (middle.cost < best.cost) best = middle;
    if (best.cost - (near.cost + near.slope * offset) <= best.cost * PRECISION) break;
    if (middle.slope * downhill < 0) near = middle;
    else far = middle;
  }
  return { alpha: best.alpha, beta: best.beta };
}

/** For one α: the best β, which is a weighted median, its cost, and the cost's slope in α. */
function bestAt(points: Weighted, alpha: number): Line & { cost: number; slope: number } {
  const { x, y, weight } = points;
  const gaps = new Float64Array(x.length);
  for (let i = 0; i < x.length; i++) gaps[i] = y[i] - alpha * x[i];
  const beta = weightedMedian(gaps.slice(), weight.slice());
  let balance = 0;
  let slope = 0;
  let tiedWeight = 0;
  let tiedMoment = 0;
  for (let i = 0; i < x.length; i++) {
    const pull = Math.sign(beta - gaps[i]) * weight[i];
    balance += pull;
    slope += pull * x[i];
    if (pull !== 0) continue;
    tiedWeight += weight[i];
    tiedMoment += weight[i] * x[i];
  }
  // The points on the line take up whatever pull the others leave over.
  slope -= (balance * tiedMoment) / tiedWeight;
  return { alpha, beta, cost: weightedCost(points, { alpha, beta }), slope };
}

/** Overwrites both arrays. */
function weightedMedian(values: Float64Array, weights: Float64Array): number {
  let wanted = 0;
  for (let i = 0; i < weights.length; i++) wanted += weights[i] / 2;
  for (let count = values.length; ; ) {
    const pivot = values[count >> 1];
    let below = 0;
    let tied = 0;
    for (let i = 0; i < count; i++) {
      if (values[i] < pivot) below += weights[i];
      else if (values[i] === pivot) tied += weights[i];
    }
    const side = below > wanted ? -1 : below + tied < wanted ? 1 : 0;
    if (side === 0) return pivot;
    if (side > 0) wanted -= below + tied;
    let kept = 0;
    for (let i = 0; i < count; i++) {
      if (!((values[i] - pivot) * side > 0)) continue;
      values[kept] = values[i];
      weights[kept++] = weights[i];
    }
    if (kept === 0) return pivot;
    count = kept;
  }
}
