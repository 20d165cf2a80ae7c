// Short loops over one block in turn, since a single loop would need more registers than x86 has.
import { FIRST, SECOND } from "../layout";
import { addToSum, countOf, promoteHigh, sumOfPair } from "./lanes";

export function sumErrors(count: i32, low: f32, high: f32): void {
  clampAndMask(count, low, high);
  sumDifferences(count);
  toRatios(count);
  sumLogs(count);
}

/** A pixel that is not scored becomes 1 in both blocks, and so has no error. */
function clampAndMask(count: i32, low: f32, high: f32): void {
  const lows = f32x4.splat(low);
  const highs = f32x4.splat(high);
  const zero = f32x4.splat(0);
  const one = f32x4.splat(1);
  let valid = zero;
  let covered = zero;
  let clamped = zero;
  let scored = zero;
  for (let at = 0; at < 4 * count; at += 16) {
    const given = v128.load(at, FIRST);
    const truth = v128.load(at, SECOND);
    const prediction = f32x4.pmin(f32x4.pmax(given, lows), highs);
    const isValid = v128.and(f32x4.gt(truth, f32x4.pmax(lows, zero)), f32x4.lt(truth, highs));
    const isCovered = v128.and(isValid, f32x4.eq(given, given));
    const isScored = v128.and(isValid, f32x4.gt(prediction, zero));
    valid = i32x4.add(valid, isValid);
    covered = i32x4.add(covered, isCovered);
    clamped = i32x4.add(clamped, v128.and(isCovered, f32x4.ne(given, prediction)));
    scored = i32x4.add(scored, isScored);
    v128.store(at, v128.bitselect(prediction, one, isScored), FIRST);
    v128.store(at, v128.bitselect(truth, one, isScored), SECOND);
  }
  addToSum(0, countOf(valid));
  addToSum(1, countOf(covered));
  addToSum(2, countOf(clamped));
  addToSum(3, countOf(scored));
}

/**
 * Leaves the larger depth over the smaller, with the error's sign. It has the maps' own precision, so that a stored
 * ratio of exactly 1.25 is not "below 1.25".
 */
function toRatios(count: i32): void {
  const first = f32x4.splat(1.25);
  const second = f32x4.mul(first, first);
  const third = f32x4.mul(second, first);
  let outside1 = i32x4.splat(0);
  let outside2 = outside1;
  let outside3 = outside1;
  for (let at = 0; at < 4 * count; at += 16) {
    const prediction = v128.load(at, FIRST);
    const truth = v128.load(at, SECOND);
    const ratio = f32x4.div(f32x4.pmax(prediction, truth), f32x4.pmin(prediction, truth));
    v128.store(at, v128.or(ratio, i32x4.shl(f32x4.lt(prediction, truth), 31)), FIRST);
    outside1 = i32x4.add(outside1, f32x4.ge(ratio, first));
    outside2 = i32x4.add(outside2, f32x4.ge(ratio, second));
    outside3 = i32x4.add(outside3, f32x4.ge(ratio, third));
  }
  addToSum(4, countOf(outside1));
  addToSum(5, countOf(outside2));
  addToSum(6, countOf(outside3));
}

function sumDifferences(count: i32): void {
  let absRel = f64x2.splat(0);
  let sqRel = absRel;
  let square = absRel;
  for (let at = 0; at < 4 * count; at += 8) {
    const truth = f64x2.promote_low_f32x4(v128.load64_zero(at, SECOND));
    const error = f64x2.abs(f64x2.sub(f64x2.promote_low_f32x4(v128.load64_zero(at, FIRST)), truth));
    const relative = f64x2.div(error, truth);
    absRel = f64x2.add(absRel, relative);
    sqRel = f64x2.add(sqRel, f64x2.mul(relative, error));
    square = f64x2.add(square, f64x2.mul(error, error));
  }
  addToSum(7, sumOfPair(absRel));
  addToSum(8, sumOfPair(sqRel));
  addToSum(9, sumOfPair(square));
}

/** SILog is a difference of two of these sums, so they are kept in float64. */
function sumLogs(count: i32): void {
  for (let at = 0; at < 4 * count; at += 16) v128.store(at, signedLog(v128.load(at, FIRST)), FIRST);
  let sum = f64x2.splat(0);
  let square = sum;
  let size = sum;
  for (let at = 0; at < 4 * count; at += 16) {
    const errors = v128.load(at, FIRST);
    const low = f64x2.promote_low_f32x4(errors);
    const high = promoteHigh(errors);
    sum = f64x2.add(sum, f64x2.add(low, high));
    square = f64x2.add(square, f64x2.add(f64x2.mul(low, low), f64x2.mul(high, high)));
    size = f64x2.add(size, f64x2.add(f64x2.abs(low), f64x2.abs(high)));
  }
  addToSum(10, sumOfPair(sum));
  addToSum(11, sumOfPair(square));
  addToSum(12, sumOfPair(size));
}

/** V8 builds a vector constant anew at each use, which costs more than to load it. */
const CONSTANTS = memory.data<f32>([1, Mathf.LN2, Mathf.SQRT1_2, 2, 2.0 / 3, 2.0 / 5, 2.0 / 7, 2.0 / 9]);

function constant(index: i32): v128 {
  return v128.load32_splat(CONSTANTS + 4 * index);
}

/** ln |x| with the sign of x, for |x| ≥ 1. With |x| = 2ᵏ · m and m near 1, it is k · ln 2 + 2 · artanh((m − 1) / (m + 1)). */
function signedLog(x: v128): v128 {
  const size = f32x4.abs(x);
  const k = i32x4.shr_s(i32x4.sub(size, constant(2)), 23);
  const m = i32x4.sub(size, i32x4.shl(k, 23));
  const s = f32x4.div(f32x4.sub(m, constant(0)), f32x4.add(m, constant(0)));
  const s2 = f32x4.mul(s, s);
  const series = horner(horner(horner(horner(constant(7), s2, 6), s2, 5), s2, 4), s2, 3);
  const log = f32x4.add(f32x4.mul(f32x4.convert_i32x4_s(k), constant(1)), f32x4.mul(s, series));
  return v128.or(log, v128.xor(x, size));
}

function horner(sum: v128, x: v128, coefficient: i32): v128 {
  return f32x4.add(f32x4.mul(sum, x), constant(coefficient));
}
