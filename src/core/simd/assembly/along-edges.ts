// One row of a joint bilateral upsampling.
import { PIXEL_ROW_BYTES, PIXEL_ROWS, PixelRow } from "../layout";

/** A cell that differs from a pixel by this share of their depth, or by this much brightness, counts a quarter. */
const DEPTH_STEP: f32 = 0.04;
const BRIGHTNESS_STEP: f32 = 0.12;
/** A cell with no depth differs from every pixel by a few steps. */
const UNKNOWN_DIFFERENCE: f32 = 10;

function read(row: i32, at: i32): v128 {
  return v128.load(row * PIXEL_ROW_BYTES + at, PIXEL_ROWS);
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

/** As steps from the first cell's value, so that a level map stays exactly level. */
function mixCells(map: i32, at: i32, second: v128, third: v128, fourth: v128, total: v128): v128 {
  const base = read(PixelRow.cells + map, at);
  let sum = f32x4.mul(second, f32x4.sub(read(PixelRow.cells + 4 + map, at), base));
  sum = f32x4.add(sum, f32x4.mul(third, f32x4.sub(read(PixelRow.cells + 8 + map, at), base)));
  sum = f32x4.add(sum, f32x4.mul(fourth, f32x4.sub(read(PixelRow.cells + 12 + map, at), base)));
  return f32x4.add(base, f32x4.div(sum, total));
}

export function enlargeRow(columns: i32, down: f32, greyDown: f32): void {
  const above = f32x4.splat(1 - down);
  const below = f32x4.splat(down);
  let at = 0;
  do {
    const z = read(PixelRow.depth, at);
    const grey = mix(read(PixelRow.upperGrey, at), read(PixelRow.lowerGrey, at), f32x4.splat(greyDown));
    const right = read(PixelRow.across, at);
    const left = f32x4.sub(f32x4.splat(1), right);
    const first = weightOf(PixelRow.cells, at, f32x4.mul(left, above), z, grey);
    const second = weightOf(PixelRow.cells + 4, at, f32x4.mul(right, above), z, grey);
    const third = weightOf(PixelRow.cells + 8, at, f32x4.mul(left, below), z, grey);
    const fourth = weightOf(PixelRow.cells + 12, at, f32x4.mul(right, below), z, grey);
    const total = f32x4.add(f32x4.add(f32x4.add(first, second), third), fourth);
    v128.store(PixelRow.first * PIXEL_ROW_BYTES + at, mixCells(2, at, second, third, fourth, total), PIXEL_ROWS);
    v128.store(PixelRow.second * PIXEL_ROW_BYTES + at, mixCells(3, at, second, third, fourth, total), PIXEL_ROWS);
    at += 16;
  } while (at < 4 * columns);
}
