// The two passes of the triangle filter.
import { COLUMN_TAPS, COLUMN_WEIGHTS, Mixed, RESIZED, SOURCE_ROW } from "../layout";
import { log } from "./maths";

function accumulate(at: i32, values: v128, weights: v128): void {
  v128.store(at, f32x4.add(v128.load(at), f32x4.mul(values, weights)));
}

export function spreadBytes(count: i32, upper: i32, upperWeight: f32, lower: i32, lowerWeight: f32): void {
  const upperWeights = f32x4.splat(upperWeight);
  const lowerWeights = f32x4.splat(lowerWeight);
  let at = 0;
  do {
    const bytes = v128.load8x8_u(at, SOURCE_ROW);
    const first = f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_u(bytes));
    const second = f32x4.convert_i32x4_s(i32x4.extend_high_i16x8_u(bytes));
    accumulate(upper, first, upperWeights);
    accumulate(upper + 16, second, upperWeights);
    accumulate(lower, first, lowerWeights);
    accumulate(lower + 16, second, lowerWeights);
    upper += 32;
    lower += 32;
    at += 8;
  } while (at < count);
}

export function spreadFloats(
  count: i32,
  upper: i32,
  upperWeight: f32,
  lower: i32,
  lowerWeight: f32,
  mixed: Mixed,
): bool {
  // What lies past the end must not pass for a hole.
  v128.store(4 * count, f32x4.splat(1), SOURCE_ROW);
  if (mixed === Mixed.logs) takeLogs(count);
  const upperWeights = f32x4.splat(upperWeight);
  const lowerWeights = f32x4.splat(lowerWeight);
  const floor = f32x4.splat(mixed === Mixed.presenceOfLogs ? 0 : -f32.MAX_VALUE);
  const asOnes = i32x4.splat(mixed >= Mixed.presence ? -1 : 0);
  const ones = v128.and(f32x4.splat(1), asOnes);
  let allKnown = i32x4.splat(-1);
  let at = 0;
  do {
    const read = v128.load(at, SOURCE_ROW);
    const known = f32x4.gt(read, floor);
    const values = v128.and(v128.or(v128.andnot(read, asOnes), ones), known);
    allKnown = v128.and(allKnown, known);
    accumulate(upper + at, values, upperWeights);
    accumulate(lower + at, values, lowerWeights);
    at += 16;
  } while (at < 4 * count);
  return !i32x4.all_true(allKnown);
}

function takeLogs(count: i32): void {
  let at = 0;
  do {
    v128.store(at, log(v128.load(at, SOURCE_ROW)), SOURCE_ROW);
    at += 16;
  } while (at < 4 * count);
}

/** A pixel's channels lie in one vector. Its spare lanes are written over by the next. */
export function mixColumns(sums: i32, columns: i32, channels: i32): void {
  const step = 4 * channels;
  let weight = 0;
  for (let x = 0; x < columns; x++) {
    let at = sums + step * load<i32>(8 * x, COLUMN_TAPS);
    let total = f32x4.splat(0);
    for (const end = weight + 4 * load<i32>(8 * x, COLUMN_TAPS + 4); weight < end; weight += 4, at += step) {
      total = f32x4.add(total, f32x4.mul(v128.load(at), v128.load32_splat(weight, COLUMN_WEIGHTS)));
    }
    v128.store(step * x, total, RESIZED);
  }
}
