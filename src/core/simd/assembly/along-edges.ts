// One row of a joint bilateral upsampling.
import { PIXEL_ROWS, PixelRow, TILE } from "../layout";

const ROW = 4 * TILE;
/** A cell that differs from a pixel by this share of their depth, or by this much brightness, counts a quarter. */
const DEPTH_STEP: f32 = 0.04;
const BRIGHTNESS_STEP: f32 = 0.12;
/** A cell with no depth differs from every pixel by a few steps. */
const UNKNOWN_DIFFERENCE: f32 = 10;

function read(row: i32, at: i32): v128 {
  return v128.load(row * ROW + at, PIXEL_ROWS);
}

function mix(from: v128, to: v128, share: v128): v128 {
  return f32x4.add(from, f32x4.mul(f32x4.sub(to, from), share));
}

function weightOf(cell: i32, at: i32, nearness: v128, z: v128, grey: v128): v128 {
  const depth = read(cell, at);
  const apart = f32x4.mul(f32x4.div(f32x4.sub(depth, z), f32x4.add(depth, z)), f32x4.splat(2 / DEPTH_STEP));
  const darker = f32x4.mul(f32x4.sub(read(cell + 1, at), grey), f32x4.splat(1 / BRIGHTNESS_STEP));
  const square = f32x4.mul(apart, apart);
  const inDepth = v128.bitselect(square, f32x4.splat(UNKNOWN_DIFFERENCE), f32x4.lt(square, f32x4.splat(1e6)));
  const distance = f32x4.add(f32x4.add(inDepth, f32x4.splat(1)), f32x4.mul(darker, darker));
  return f32x4.div(nearness, f32x4.mul(distance, distance));
}

export function enlargeRow(columns: i32, down: f32, greyDown: f32): void {
  let at = 0;
  do {
    const z = read(PixelRow.depth, at);
    const grey = mix(read(PixelRow.upperGrey, at), read(PixelRow.lowerGrey, at), f32x4.splat(greyDown));
    const across = read(PixelRow.across, at);
    // As steps from the first cell's values, so that a level map stays exactly level.
    const firstBase = read(PixelRow.cells + 2, at);
    const secondBase = read(PixelRow.cells + 3, at);
    let total = f32x4.splat(0);
    let first = total;
    let second = total;
    let corner = 0;
    do {
      const cell = PixelRow.cells + 4 * corner;
      const sideways = corner & 1 ? across : f32x4.sub(f32x4.splat(1), across);
      const weight = weightOf(cell, at, f32x4.mul(sideways, f32x4.splat(corner & 2 ? down : 1 - down)), z, grey);
      total = f32x4.add(total, weight);
      first = f32x4.add(first, f32x4.mul(weight, f32x4.sub(read(cell + 2, at), firstBase)));
      second = f32x4.add(second, f32x4.mul(weight, f32x4.sub(read(cell + 3, at), secondBase)));
    } while (++corner < 4);
    v128.store(PixelRow.first * ROW + at, f32x4.add(firstBase, f32x4.div(first, total)), PIXEL_ROWS);
    v128.store(PixelRow.second * ROW + at, f32x4.add(secondBase, f32x4.div(second, total)), PIXEL_ROWS);
    at += 16;
  } while (at < 4 * columns);
}
