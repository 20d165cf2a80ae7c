// Sums a block's errors by their distance, and by whether they lie at an edge.
import { BLOCK, DISTANCE_BINS, FIRST, OTHER_ROWS, OWN_ROW, PLACE_LANES, PLACE_SUMS, SECOND } from "../layout";
import { promoteHigh } from "./lanes";

const GROUPS = 2 * DISTANCE_BINS;

export function sumByPlace(count: i32, start: i32, width: i32, ratio: f32, low: f32, high: f32): void {
  markEdges(count, start, width, ratio);
  memory.fill(PLACE_LANES, 0, 64 * GROUPS);
  const lows = f32x4.splat(low);
  const highs = f32x4.splat(high);
  const one = f32x4.splat(1);
  const firstExponent = i32x4.splat(127 - 6);
  const lastBin = i32x4.splat(DISTANCE_BINS - 1);
  for (let at = 0; at < 4 * count; at += 16) {
    const truth = v128.load(at, SECOND);
    const difference = f32x4.sub(f32x4.pmin(f32x4.pmax(v128.load(at, FIRST), lows), highs), truth);
    const isScored = f32x4.eq(difference, difference);
    const error = v128.and(difference, isScored);
    const relative = v128.and(f32x4.div(f32x4.abs(error), truth), isScored);
    // The exponent of the depth's square counts half octaves.
    const halfOctaves = i32x4.sub(i32x4.shr_u(f32x4.mul(truth, truth), 23), firstExponent);
    const bin = i32x4.min_s(i32x4.max_s(halfOctaves, i32x4.splat(0)), lastBin);
    const group = i32x4.shl(i32x4.sub(i32x4.shl(bin, 1), v128.load(at, OTHER_ROWS)), 6);
    const front = v128.shuffle<f32>(v128.and(one, isScored), relative, 0, 4, 1, 5);
    const back = v128.shuffle<f32>(v128.and(one, isScored), relative, 2, 6, 3, 7);
    // Each lane has sums of its own, so that neighbours in one bin need not wait for each other.
    addTo(i32x4.extract_lane(group, 0), v128.shuffle<f32>(front, error, 0, 1, 4, 4));
    addTo(i32x4.extract_lane(group, 1) + 16, v128.shuffle<f32>(front, error, 2, 3, 5, 5));
    addTo(i32x4.extract_lane(group, 2) + 32, v128.shuffle<f32>(back, error, 0, 1, 6, 6));
    addTo(i32x4.extract_lane(group, 3) + 48, v128.shuffle<f32>(back, error, 2, 3, 7, 7));
  }
  for (let lane = 0; lane < 4 * GROUPS; lane++) {
    const sums = v128.load(16 * lane, PLACE_LANES);
    const at = 32 * (lane >> 2);
    v128.store(at, f64x2.add(v128.load(at, PLACE_SUMS), f64x2.promote_low_f32x4(sums)), PLACE_SUMS);
    v128.store(at + 16, f64x2.add(v128.load(at + 16, PLACE_SUMS), promoteHigh(sums)), PLACE_SUMS);
  }
}

function addTo(at: i32, values: v128): void {
  v128.store(at, f32x4.add(v128.load(at, PLACE_LANES), values), PLACE_LANES);
}

function leastOf(own: v128, a: v128, b: v128, c: v128, d: v128): v128 {
  return f32x4.pmin(f32x4.pmin(f32x4.pmin(f32x4.pmin(own, a), b), c), d);
}

function mostOf(own: v128, a: v128, b: v128, c: v128, d: v128): v128 {
  return f32x4.pmax(f32x4.pmax(f32x4.pmax(f32x4.pmax(own, a), b), c), d);
}

/** Leaves −1 for an edge in the first of the other rows. `pmin` and `pmax` pass over a neighbour that is NaN. */
function markEdges(count: i32, start: i32, width: i32, ratio: f32): void {
  const ratios = f32x4.splat(ratio);
  const widths = i32x4.splat(width);
  const step = i32x4.splat(4 % width);
  const one = i32x4.splat(1);
  const last = i32x4.sub(widths, one);
  const lastButOne = i32x4.sub(last, one);
  let x = i32x4(start % width, (start + 1) % width, (start + 2) % width, (start + 3) % width);
  for (let at = 0; at < 4 * count; at += 16) {
    const truth = v128.load(at, SECOND);
    // A true comparison sets every bit, which makes a neighbour from another row NaN.
    const farLeft = v128.or(v128.load(at, OWN_ROW), i32x4.le_s(x, one));
    const left = v128.or(v128.load(at + 4, OWN_ROW), i32x4.lt_s(x, one));
    const right = v128.or(v128.load(at + 12, OWN_ROW), i32x4.eq(x, last));
    const farRight = v128.or(v128.load(at + 16, OWN_ROW), i32x4.ge_s(x, lastButOne));
    const farAbove = v128.load(at, OTHER_ROWS);
    const above = v128.load(at, OTHER_ROWS + 4 * BLOCK);
    const below = v128.load(at, OTHER_ROWS + 8 * BLOCK);
    const farBelow = v128.load(at, OTHER_ROWS + 12 * BLOCK);
    const least = f32x4.pmin(
      leastOf(truth, farLeft, left, right, farRight),
      leastOf(truth, farAbove, above, below, farBelow),
    );
    const most = f32x4.pmax(
      mostOf(truth, farLeft, left, right, farRight),
      mostOf(truth, farAbove, above, below, farBelow),
    );
    const isEdge = v128.or(f32x4.gt(most, f32x4.mul(truth, ratios)), f32x4.lt(f32x4.mul(least, ratios), truth));
    v128.store(at, isEdge, OTHER_ROWS);
    x = i32x4.add(x, step);
    x = i32x4.sub(x, v128.and(widths, i32x4.ge_s(x, widths)));
  }
}
