// A filtered pixel needs the ones to its left and above it, so a row cannot be done in parallel. Eight rows can:
// each takes one 16-bit lane, and runs one pixel behind the row above.
import { FIRST, ROW_BYTES, SECOND, STRIPE, STRIPE_DATA, STRIPE_ROWS } from "../layout";

export function unfilterStripe(width: i32, isFirst: bool): void {
  const rowBytes = 2 * width;
  const above = STRIPE_ROWS + 2 * STRIPE;
  if (isFirst) memory.fill(above, 0, rowBytes);
  const filters = v128.and(loadLanes(STRIPE_DATA, rowBytes + 1), i16x8.splat(255));
  const averages = i16x8.eq(filters, i16x8.splat(3));
  // None, Sub and Up are Paeth's filter with some of its three neighbours set to 0.
  const usesCorner = i16x8.eq(filters, i16x8.splat(4));
  const usesLeft = v128.or(usesCorner, i16x8.eq(filters, i16x8.splat(1)));
  const usesUp = v128.or(usesCorner, i16x8.eq(filters, i16x8.splat(2)));

  let started = i16x8(-1, 0, 0, 0, 0, 0, 0, 0);
  let left = i16x8.splat(0);
  let corner = left;
  for (let at = 0; at < rowBytes + 2 * (STRIPE - 1); at += 2) {
    const up = shiftIn(v128.load16_splat(above + at), left);
    const chosen = paeth(v128.and(left, usesLeft), v128.and(up, usesUp), v128.and(corner, usesCorner));
    const filtered = v128.and(swapBytes(loadLanes(STRIPE_DATA + 1 + at, rowBytes - 1)), started);
    left = i8x16.add(filtered, v128.bitselect(average(left, up), chosen, averages));
    storeLanes(above + ROW_BYTES + at, left);
    corner = up;
    started = shiftIn(i16x8.splat(-1), started);
  }
  for (let row = 0; row < STRIPE; row++) {
    memory.copy(STRIPE_DATA + row * rowBytes, above + (row + 1) * ROW_BYTES, rowBytes);
  }
  memory.copy(above, above + STRIPE * ROW_BYTES, rowBytes);
}

/** Whichever of the three is nearest to left + up − corner. */
function paeth(left: v128, up: v128, corner: v128): v128 {
  const low = i8x16.min_u(left, up);
  const high = i8x16.max_u(left, up);
  const fromLow = i8x16.sub_sat_u(corner, low);
  const toHigh = i8x16.sub_sat_u(high, corner);
  const takesLow = i8x16.le_u(toHigh, i8x16.sub_sat_u(fromLow, toHigh));
  const takesHigh = i8x16.le_u(fromLow, i8x16.sub_sat_u(toHigh, fromLow));
  return v128.bitselect(high, v128.bitselect(low, corner, takesLow), takesHigh);
}

/** Rounded down. */
function average(a: v128, b: v128): v128 {
  return v128.not(i8x16.avgr_u(v128.not(a), v128.not(b)));
}

/** Moves `lanes` up by one, and puts the last lane of `before` first. */
function shiftIn(before: v128, lanes: v128): v128 {
  return v128.shuffle<u16>(before, lanes, 7, 8, 9, 10, 11, 12, 13, 14);
}

function swapBytes(lanes: v128): v128 {
  return v128.or(i16x8.shl(lanes, 8), i16x8.shr_u(lanes, 8));
}

function loadLanes(at: i32, step: i32): v128 {
  let lanes = v128.load16_lane(at + step, v128.load16_splat(at), 1);
  lanes = v128.load16_lane(at + 3 * step, v128.load16_lane(at + 2 * step, lanes, 2), 3);
  lanes = v128.load16_lane(at + 5 * step, v128.load16_lane(at + 4 * step, lanes, 4), 5);
  return v128.load16_lane(at + 7 * step, v128.load16_lane(at + 6 * step, lanes, 6), 7);
}

const STORE_STEP = ROW_BYTES - 2;

function storeLanes(at: i32, lanes: v128): void {
  v128.store16_lane(at, lanes, 0);
  v128.store16_lane(at, lanes, 1, STORE_STEP);
  v128.store16_lane(at, lanes, 2, 2 * STORE_STEP);
  v128.store16_lane(at, lanes, 3, 3 * STORE_STEP);
  v128.store16_lane(at, lanes, 4, 4 * STORE_STEP);
  v128.store16_lane(at, lanes, 5, 5 * STORE_STEP);
  v128.store16_lane(at, lanes, 6, 6 * STORE_STEP);
  v128.store16_lane(at, lanes, 7, 7 * STORE_STEP);
}

export function subtractBytes(count: i32): void {
  for (let at = 0; at < count; at += 16) v128.store(at, i8x16.sub(v128.load(at, FIRST), v128.load(at, SECOND)), FIRST);
}
