// The innermost loop of every product: one tile of the result, kept in registers.

import { multiplyAdd } from "../../../../core/simd/assembly/maths";
import { TILE_COLUMNS } from "../layout";

/** One row of a panel. A panel holds eight columns of a matrix: their biases, and then each row's weights. */
export const PANEL_ROW = TILE_COLUMNS * 4;

/**
 * Multiplies four rows by a panel, and adds the result to a 4 × 8 block of `output`.
 * Each row is `runs` stretches of `runBytes`, `runStride` apart: one for each row of a convolution's window.
 */
export function addTile(
  row0: usize,
  row1: usize,
  row2: usize,
  row3: usize,
  runs: i32,
  runBytes: usize,
  runStride: usize,
  panel: usize,
  output: usize,
  outputStride: usize,
): void {
  let left0 = v128.load(panel);
  let right0 = v128.load(panel, 16);
  let left1 = left0;
  let right1 = right0;
  let left2 = left0;
  let right2 = right0;
  let left3 = left0;
  let right3 = right0;
  let start: usize = 0;
  do {
    let at = start;
    const end = start + runBytes;
    do {
      panel += PANEL_ROW;
      const left = v128.load(panel);
      const right = v128.load(panel, 16);
      let value = v128.load32_splat(row0 + at);
      left0 = multiplyAdd(value, left, left0);
      right0 = multiplyAdd(value, right, right0);
      value = v128.load32_splat(row1 + at);
      left1 = multiplyAdd(value, left, left1);
      right1 = multiplyAdd(value, right, right1);
      value = v128.load32_splat(row2 + at);
      left2 = multiplyAdd(value, left, left2);
      right2 = multiplyAdd(value, right, right2);
      value = v128.load32_splat(row3 + at);
      left3 = multiplyAdd(value, left, left3);
      right3 = multiplyAdd(value, right, right3);
      at += 4;
    } while (at < end);
    start += runStride;
  } while (--runs);
  addRow(output, left0, right0);
  addRow(output + outputStride, left1, right1);
  addRow(output + 2 * outputStride, left2, right2);
  addRow(output + 3 * outputStride, left3, right3);
}

function addRow(output: usize, left: v128, right: v128): void {
  v128.store(output, f32x4.add(v128.load(output), left));
  v128.store(output, f32x4.add(v128.load(output, 16), right), 16);
}
