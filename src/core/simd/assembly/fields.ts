// Arithmetic on whole maps of a verdict, cell by cell.
import { FIRST, SECOND } from "../layout";
import { addToSum, sumOfPair } from "./lanes";
import { boundedExp, log } from "./maths";

export function addTimes(count: i32, times: f32): void {
  for (let at = 0; at < 4 * count; at += 16) {
    const others = f32x4.mul(v128.load(at, SECOND), f32x4.splat(times));
    v128.store(at, f32x4.add(v128.load(at, FIRST), others), FIRST);
  }
}

export function scaleAndShift(count: i32, factor: f32, shift: f32): void {
  for (let at = 0; at < 4 * count; at += 16) {
    v128.store(at, f32x4.add(f32x4.mul(v128.load(at, FIRST), f32x4.splat(factor)), f32x4.splat(shift)), FIRST);
  }
}

export function distances(count: i32, from: f32, least: f32): void {
  for (let at = 0; at < 4 * count; at += 16) {
    const distance = f32x4.abs(f32x4.sub(v128.load(at, FIRST), f32x4.splat(from)));
    v128.store(at, f32x4.add(distance, f32x4.splat(least)), FIRST);
  }
}

export function timesPower(count: i32, factor: f32, unit: f32, power: f32): void {
  for (let at = 0; at < 4 * count; at += 16) {
    const logs = log(f32x4.div(v128.load(at, SECOND), f32x4.splat(unit)));
    const factors = f32x4.mul(boundedExp(f32x4.mul(logs, f32x4.splat(power))), f32x4.splat(factor));
    v128.store(at, f32x4.mul(v128.load(at, FIRST), factors), FIRST);
  }
}

function widened(spreads: v128, by: v128): v128 {
  return f32x4.sqrt(f32x4.add(f32x4.mul(spreads, spreads), f32x4.mul(by, by)));
}

function mix(from: v128, to: v128, share: f32): v128 {
  return f32x4.add(from, f32x4.mul(f32x4.sub(to, from), f32x4.splat(share)));
}

export function widen(count: i32, by: f32): void {
  for (let at = 0; at < 4 * count; at += 16) v128.store(at, widened(v128.load(at, FIRST), f32x4.splat(by)), FIRST);
}

export function blendSpreads(count: i32, floor: f32, weakRisk: f32, doubt: f32, support: f32): void {
  const weak = f32x4.splat(weakRisk);
  for (let at = 0; at < 4 * count; at += 16) {
    const ifGood = widened(v128.load(at, SECOND), f32x4.splat(floor));
    const ifWeak = widened(v128.load(at, FIRST), weak);
    v128.store(at, mix(mix(ifGood, widened(ifGood, weak), doubt), ifWeak, support), FIRST);
  }
}

export function sumLengths(count: i32, factor: f32): void {
  let sums = f64x2.splat(0);
  for (let at = 0; at < 4 * count; at += 8) {
    const lengths = widened(v128.load64_zero(at, FIRST), f32x4.mul(v128.load64_zero(at, SECOND), f32x4.splat(factor)));
    sums = f64x2.add(sums, f64x2.promote_low_f32x4(v128.and(lengths, f32x4.eq(lengths, lengths))));
  }
  addToSum(0, sumOfPair(sums));
}

export function alignDepths(count: i32, alpha: f64, beta: f64, inverse: bool, near: f64, far: f64): void {
  for (let at = 0; at < 4 * count; at += 8) {
    const values = f64x2.promote_low_f32x4(v128.load64_zero(at, FIRST));
    let depths = f64x2.add(f64x2.mul(values, f64x2.splat(alpha)), f64x2.splat(beta));
    if (inverse) depths = f64x2.div(f64x2.splat(1), f64x2.max(depths, f64x2.splat(0)));
    depths = f64x2.pmin(f64x2.pmax(depths, f64x2.splat(near)), f64x2.splat(far));
    v128.store64_lane(at, f32x4.demote_f64x2_zero(depths), 0, FIRST);
  }
}
