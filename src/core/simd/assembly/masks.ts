// Loops that turn values into NaN, and count those that are left.
import { FIRST, SECOND } from "../layout";
import { countOf } from "./lanes";

export function keepBetween(count: i32, low: f32, high: f32, divisor: f32): void {
  const lows = f32x4.splat(low);
  const highs = f32x4.splat(high);
  const divisors = f32x4.splat(divisor);
  const missing = f32x4.splat(f32.NaN);
  for (let at = 0; at < 4 * count; at += 16) {
    const values = v128.load(at, FIRST);
    const inside = v128.and(f32x4.gt(values, lows), f32x4.lt(values, highs));
    v128.store(at, v128.bitselect(f32x4.div(values, divisors), missing, inside), FIRST);
  }
}

export function clampKnown(count: i32, low: f32, high: f32): void {
  const lows = f32x4.splat(low);
  const highs = f32x4.splat(high);
  const missing = f32x4.splat(f32.NaN);
  for (let at = 0; at < 4 * count; at += 16) {
    const other = v128.load(at, SECOND);
    const clamped = f32x4.pmin(f32x4.pmax(v128.load(at, FIRST), lows), highs);
    v128.store(at, v128.bitselect(clamped, missing, f32x4.eq(other, other)), FIRST);
  }
}

export function dropEqual(count: i32, code: f32): void {
  const codes = f32x4.splat(code);
  for (let at = 0; at < 4 * count; at += 16) {
    const values = v128.load(at, FIRST);
    // A true comparison sets every bit, which is a NaN.
    v128.store(at, v128.or(values, f32x4.eq(values, codes)), FIRST);
  }
}

export function countKnown(count: i32): i32 {
  let known = i32x4.splat(0);
  for (let at = 0; at < 4 * count; at += 16) {
    const values = v128.load(at, FIRST);
    known = i32x4.add(known, f32x4.eq(values, values));
  }
  return countOf(known);
}
