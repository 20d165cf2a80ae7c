// From a linear layer as its file stores it to the panels of an integer product, with no copy of the whole in floats.
import { multiplyAdd, widenFour } from "../../../../core/simd/assembly/maths";
import { FOLD } from "../../../../core/simd/layout";
import { JOB_AT, TILE_COLUMNS } from "../layout";
import { factorsFor, panelBytes, rounded } from "./integer-product";
import { PANEL_ROW } from "./tile";

@unmanaged
class WeightRounding {
  job: i32;
  /** outputs × inputs, as float32 or as halves. */
  weights: usize;
  bytesEach: i32;
  inputs: i32;
  /** One for each input. */
  gains: usize;
  offsets: usize;
  /** One for each output. */
  scales: usize;
  biases: usize;
  /** Four columns for each thread. */
  room: usize;
  panels: usize;
}

export function roundWeights(panel: i32, thread: i32): void {
  const job = changetype<WeightRounding>(JOB_AT);
  const columns = job.room + thread * job.inputs * 16;
  for (let column = 0; column < TILE_COLUMNS; column += 4) {
    const output = panel * TILE_COLUMNS + column;
    const out = job.panels + panel * panelBytes(job.inputs) + 4 * column;
    turnOver(job, output, columns);
    v128.store(out + PANEL_ROW, fold(job, output, columns));
    round(columns, job.inputs, out);
  }
}

function fourAt(at: usize, bytesEach: i32): v128 {
  return bytesEach === 2 ? widenFour(v128.load16x4_u(at)) : v128.load(at);
}

/** Lays four outputs' weights side by side. */
function turnOver(job: WeightRounding, output: i32, columns: usize): void {
  const bytesEach = job.bytesEach;
  const row = job.inputs * bytesEach;
  let at = job.weights + output * row;
  const end = at + row;
  do {
    const first = fourAt(at, bytesEach);
    const second = fourAt(at + row, bytesEach);
    const third = fourAt(at + 2 * row, bytesEach);
    const fourth = fourAt(at + 3 * row, bytesEach);
    const low = v128.shuffle<f32>(first, second, 0, 4, 1, 5);
    const high = v128.shuffle<f32>(first, second, 2, 6, 3, 7);
    const nextLow = v128.shuffle<f32>(third, fourth, 0, 4, 1, 5);
    const nextHigh = v128.shuffle<f32>(third, fourth, 2, 6, 3, 7);
    v128.store(columns, v128.shuffle<f32>(low, nextLow, 0, 1, 4, 5));
    v128.store(columns, v128.shuffle<f32>(low, nextLow, 2, 3, 6, 7), 16);
    v128.store(columns, v128.shuffle<f32>(high, nextHigh, 0, 1, 4, 5), 32);
    v128.store(columns, v128.shuffle<f32>(high, nextHigh, 2, 3, 6, 7), 48);
    at += 4 * bytesEach;
    columns += 64;
  } while (at < end);
}

/** Folds the scales and gains into the columns, and gives the biases. It sums in the order that `foldLinears` does. */
function fold(job: WeightRounding, output: i32, columns: usize): v128 {
  const scales = v128.load(job.scales + 4 * output);
  const biases = v128.load(job.biases + 4 * output);
  let low = f64x2.mul(f64x2.promote_low_f32x4(biases), f64x2.promote_low_f32x4(scales));
  let high = f64x2.mul(promoteHigh(biases), promoteHigh(scales));
  const gains = job.gains;
  const offsets = job.offsets;
  for (let start = 0; start < job.inputs; start += FOLD) {
    const end = 4 * min(start + FOLD, job.inputs);
    let dots = f32x4.splat(0);
    for (let at = 4 * start; at < end; at += 16, columns += 64) {
      const first = foldInput(columns, scales, gains + at, offsets + at);
      const second = foldInput(columns + 16, scales, gains + at + 4, offsets + at + 4);
      const third = foldInput(columns + 32, scales, gains + at + 8, offsets + at + 8);
      const fourth = foldInput(columns + 48, scales, gains + at + 12, offsets + at + 12);
      dots = f32x4.add(dots, f32x4.add(f32x4.add(first, second), f32x4.add(third, fourth)));
    }
    low = f64x2.add(low, f64x2.promote_low_f32x4(dots));
    high = f64x2.add(high, promoteHigh(dots));
  }
  return v128.shuffle<f32>(f32x4.demote_f64x2_zero(low), f32x4.demote_f64x2_zero(high), 0, 1, 4, 5);
}

function promoteHigh(values: v128): v128 {
  return f64x2.promote_low_f32x4(v128.shuffle<f32>(values, values, 2, 3, 2, 3));
}

/** Gives what the input's offset adds to the four outputs. */
function foldInput(at: usize, scales: v128, gain: usize, offset: usize): v128 {
  const scaled = f32x4.mul(v128.load(at), scales);
  v128.store(at, f32x4.mul(scaled, v128.load32_splat(gain)));
  return f32x4.mul(scaled, v128.load32_splat(offset));
}

function round(columns: usize, inputs: i32, out: usize): void {
  const end = columns + 16 * inputs;
  let squares = f32x4.splat(0);
  let largest = squares;
  for (let at = columns; at < end; at += 32) {
    const first = v128.load(at);
    const second = v128.load(at, 16);
    squares = multiplyAdd(second, second, multiplyAdd(first, first, squares));
    largest = f32x4.pmax(largest, f32x4.pmax(f32x4.abs(first), f32x4.abs(second)));
  }
  const factors = factorsFor(squares, largest, inputs);
  v128.store(out, f32x4.div(f32x4.splat(1), factors));
  do {
    const second = i32x4.shl(rounded(v128.load(columns, 16), factors), 16);
    const pairs = v128.bitselect(rounded(v128.load(columns), factors), second, i32x4.splat(0xffff));
    v128.store(out, pairs, 2 * PANEL_ROW);
    columns += 32;
    out += PANEL_ROW;
  } while (columns < end);
}
