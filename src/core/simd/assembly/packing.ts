// Neighbouring pixels are alike, so nearly every vector is kept whole or dropped whole.
import { FIRST, SECOND, THIRD } from "../layout";
import { addToSum, countOf } from "./lanes";

export function packPairs(count: i32): i32 {
  const zero = f32x4.splat(0);
  let end = 0;
  for (let at = 0; at < 4 * count; at += 16) {
    const first = v128.load(at, FIRST);
    const second = v128.load(at, SECOND);
    const kept = i32x4.bitmask(v128.and(f32x4.eq(first, first), f32x4.gt(second, zero)));
    pack(FIRST + end, first, kept);
    end = pack(SECOND + end, second, kept) - SECOND;
  }
  return end >> 2;
}

export function packErrors(count: i32): i32 {
  let end = 0;
  for (let at = 0; at < 4 * count; at += 16) {
    const truth = v128.load(at, SECOND);
    const kept = i32x4.bitmask(f32x4.eq(truth, truth));
    pack(FIRST + end, f32x4.div(f32x4.abs(f32x4.sub(v128.load(at, FIRST), truth)), truth), kept);
    end = pack(SECOND + end, v128.load(at, THIRD), kept) - SECOND;
  }
  return end >> 2;
}

export function packRange(count: i32, low: f32, high: f32): i32 {
  const lows = f32x4.splat(low);
  const highs = f32x4.splat(high);
  let below = i32x4.splat(0);
  let end = FIRST;
  for (let at = 0; at < 4 * count; at += 16) {
    const values = v128.load(at, FIRST);
    const isBelow = f32x4.lt(values, lows);
    below = i32x4.add(below, isBelow);
    end = pack(end, values, i32x4.bitmask(v128.andnot(f32x4.le(values, highs), isBelow)));
  }
  addToSum(0, countOf(below));
  return (end - FIRST) >> 2;
}

/** Stores the lanes whose bits are set, and gives the address after them. */
function pack(at: i32, values: v128, kept: i32): i32 {
  if (kept === 0) return at;
  v128.store(at, values);
  if (kept === 15) return at + 16;
  v128.store32_lane(at + 4 * (kept & 1), values, 1);
  v128.store32_lane(at + 4 * popcnt(kept & 3), values, 2);
  v128.store32_lane(at + 4 * popcnt(kept & 7), values, 3);
  return at + 4 * popcnt(kept);
}
