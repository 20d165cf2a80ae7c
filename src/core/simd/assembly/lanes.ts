// Operations across a vector's lanes.
import { SUMS } from "../layout";

function swapHalves(values: v128): v128 {
  return v128.shuffle<f32>(values, values, 2, 3, 0, 1);
}

function swapNeighbours(values: v128): v128 {
  return v128.shuffle<f32>(values, values, 1, 0, 3, 2);
}

/** Of four float32, in every lane. */
export function sumOfLanes(values: v128): v128 {
  const pairs = f32x4.add(values, swapHalves(values));
  return f32x4.add(pairs, swapNeighbours(pairs));
}

export function leastLane(values: v128): v128 {
  const pairs = f32x4.pmin(values, swapHalves(values));
  return f32x4.pmin(pairs, swapNeighbours(pairs));
}

export function greatestLane(values: v128): v128 {
  const pairs = f32x4.pmax(values, swapHalves(values));
  return f32x4.pmax(pairs, swapNeighbours(pairs));
}

/** The last two float32 of four, as float64. */
export function promoteHigh(values: v128): v128 {
  return f64x2.promote_low_f32x4(swapHalves(values));
}

export function sumOfPair(values: v128): f64 {
  return f64x2.extract_lane(values, 0) + f64x2.extract_lane(values, 1);
}

/** A true comparison is −1, so a sum of comparisons is minus their count. */
export function countOf(comparisons: v128): i32 {
  const firstHalf = i32x4.extract_lane(comparisons, 0) + i32x4.extract_lane(comparisons, 1);
  return -firstHalf - i32x4.extract_lane(comparisons, 2) - i32x4.extract_lane(comparisons, 3);
}

export function addToSum(index: i32, value: f64): void {
  store<f64>(8 * index, load<f64>(8 * index, SUMS) + value, SUMS);
}

export function sumOfIntegers(v: v128): i32 {
  return i32x4.extract_lane(v, 0) + i32x4.extract_lane(v, 1) + i32x4.extract_lane(v, 2) + i32x4.extract_lane(v, 3);
}

/** The sum of the lanes, as one number. */
export function total(values: v128): f32 {
  return f32x4.extract_lane(sumOfLanes(values), 0);
}
