// From a linear layer as its file stores it to the panels of an integer product, with no copy of the whole in floats.
import { multiplyAdd } from "../../../../core/simd/assembly/maths";
import { foldFour } from "../../../../core/simd/assembly/weights";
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
    const weights = job.weights + output * job.inputs * job.bytesEach;
    const scales = job.scales + 4 * output;
    const biases = job.biases + 4 * output;
    const folded = foldFour(weights, job.bytesEach, job.inputs, job.gains, job.offsets, scales, biases, columns, 16);
    v128.store(out + PANEL_ROW, folded);
    round(columns, job.inputs, out);
  }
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
