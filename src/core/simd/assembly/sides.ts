// Which side of a line each point lies on. A miss is α · x + β − y, and is worked out in float64.
import { FIRST, SECOND } from "../layout";
import { addToSum, sumOfPair } from "./lanes";

function pairAt(address: i32): v128 {
  return f64x2.promote_low_f32x4(v128.load64_zero(address));
}

function missOf(x: v128, y: v128, alpha: v128, beta: v128): v128 {
  return f64x2.sub(f64x2.add(f64x2.mul(alpha, x), beta), y);
}

export function packBand(count: i32, alpha: f64, beta: f64, band: f64): i32 {
  const alphas = f64x2.splat(alpha);
  const betas = f64x2.splat(beta);
  const bands = f64x2.splat(band);
  const one = f64x2.splat(1);
  let above = f64x2.splat(0);
  let aboveWeight = above;
  let aboveMoment = above;
  let below = above;
  let belowWeight = above;
  let belowMoment = above;
  let end = 0;
  for (let at = 0; at < 4 * count; at += 8) {
    const x = pairAt(FIRST + at);
    const y = pairAt(SECOND + at);
    const weight = f64x2.div(one, y);
    const moment = f64x2.mul(x, weight);
    const miss = missOf(x, y, alphas, betas);
    const reach = f64x2.mul(bands, y);
    const isAbove = f64x2.gt(miss, reach);
    const isBelow = f64x2.lt(miss, f64x2.neg(reach));
    above = i64x2.sub(above, isAbove);
    aboveWeight = f64x2.add(aboveWeight, v128.and(weight, isAbove));
    aboveMoment = f64x2.add(aboveMoment, v128.and(moment, isAbove));
    below = i64x2.sub(below, isBelow);
    belowWeight = f64x2.add(belowWeight, v128.and(weight, isBelow));
    belowMoment = f64x2.add(belowMoment, v128.and(moment, isBelow));
    for (let kept = i64x2.bitmask(f64x2.le(f64x2.abs(miss), reach)); kept !== 0; kept &= kept - 1, end += 4) {
      store<f32>(end, load<f32>(at + 4 * ctz(kept), FIRST), FIRST);
      store<f32>(end, load<f32>(at + 4 * ctz(kept), SECOND), SECOND);
    }
  }
  addSide(0, above, aboveWeight, aboveMoment);
  addSide(3, below, belowWeight, belowMoment);
  return end >> 2;
}

function addSide(first: i32, counts: v128, weights: v128, moments: v128): void {
  addToSum(first, f64(i64x2.extract_lane(counts, 0) + i64x2.extract_lane(counts, 1)));
  addToSum(first + 1, sumOfPair(weights));
  addToSum(first + 2, sumOfPair(moments));
}

export function sumCrossings(count: i32, alpha: f64, beta: f64, band: f64, newAlpha: f64, newBeta: f64): void {
  const alphas = f64x2.splat(alpha);
  const betas = f64x2.splat(beta);
  const bands = f64x2.splat(band);
  const newAlphas = f64x2.splat(newAlpha);
  const newBetas = f64x2.splat(newBeta);
  const zero = f64x2.splat(0);
  let sum = zero;
  for (let at = 0; at < 4 * count; at += 8) {
    const x = pairAt(FIRST + at);
    const y = pairAt(SECOND + at);
    const miss = missOf(x, y, alphas, betas);
    const newMiss = missOf(x, y, newAlphas, newBetas);
    const hasCrossed = f64x2.lt(f64x2.mul(miss, newMiss), zero);
    if (!v128.any_true(hasCrossed)) continue;
    const counts = v128.and(hasCrossed, f64x2.gt(f64x2.abs(miss), f64x2.mul(bands, y)));
    sum = f64x2.add(sum, v128.and(f64x2.div(f64x2.abs(newMiss), y), counts));
  }
  addToSum(0, sumOfPair(sum));
}
