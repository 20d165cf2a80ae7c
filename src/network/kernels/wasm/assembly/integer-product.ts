// A dense layer in 16-bit integers. Each row and each column is scaled to one length, so that no sum can overflow.
import { multiplyAdd } from "../../../../core/simd/assembly/maths";
import { Finish, JOB_AT, TILE_COLUMNS, TILE_ROWS } from "../layout";
import { activate } from "./convolve";
import { largestLane, sumOfLanes } from "./maths";
import { PANEL_ROW } from "./tile";

/** Two vectors of this length have a product below 2³¹. */
const LONGEST: f32 = 46340;
const LARGEST: f32 = 32767;
/** 1.5 · 2²³: adding it leaves the nearest integer in a float's lowest bits. */
const ROUNDER: f32 = 12582912;

/** What to multiply vectors by, given their sums of squares and largest sizes. Rounding may lengthen one by √count / 2. */
export function factorsFor(squares: v128, largest: v128, count: i32): v128 {
  const byLength = f32x4.div(f32x4.sqrt(squares), f32x4.splat(LONGEST - sqrt<f32>(<f32>count)));
  const step = f32x4.pmax(byLength, f32x4.div(largest, f32x4.splat(LARGEST)));
  return f32x4.div(f32x4.splat(1), f32x4.pmax(step, f32x4.splat(1e-20)));
}

export function rounded(values: v128, factors: v128): v128 {
  return i32x4.sub(multiplyAdd(values, factors, f32x4.splat(ROUNDER)), f32x4.splat(ROUNDER));
}

/** A panel holds eight columns: their steps, their biases, and then each pair of inputs' weights. */
export function panelBytes(inputs: i32): i32 {
  return (inputs / 2 + 2) * PANEL_ROW;
}

@unmanaged
class Product {
  job: i32;
  input: usize;
  /** Whole tiles. */
  rows: i32;
  inputs: i32;
  /** For each tile of rows: their steps, and then each pair of inputs' values. */
  tiles: usize;
  panels: usize;
  panelCount: i32;
  output: usize;
  /** Whether the product is added to what the output holds. */
  adds: i32;
  finish: Finish;
  taskRows: i32;
  taskPanels: i32;
  /** Above 0, the rows go through a layer norm with this epsilon. */
  epsilon: f32;
}

const TILE_ROW = TILE_ROWS * 4;

function tileOf(job: Product, row: i32): usize {
  return job.tiles + (row / TILE_ROWS) * (job.inputs / 2 + 1) * TILE_ROW;
}

export function roundRows(task: i32): void {
  const job = changetype<Product>(JOB_AT);
  const last = min((task + 1) * job.taskRows, job.rows);
  for (let row = task * job.taskRows; row < last; row++) {
    roundRow(job.input + row * job.inputs * 4, job.inputs, tileOf(job, row) + (row % TILE_ROWS) * 4, job.epsilon);
  }
}

function roundRow(start: usize, count: i32, out: usize, epsilon: f32): void {
  const end = start + count * 4;
  let means = f32x4.splat(0);
  if (epsilon > 0) {
    for (let at = start; at < end; at += 16) means = f32x4.add(means, v128.load(at));
    means = f32x4.splat(sumOfLanes(means) / <f32>count);
  }
  let sums = f32x4.splat(0);
  let largest = sums;
  for (let at = start; at < end; at += 32) {
    const first = f32x4.sub(v128.load(at), means);
    const second = f32x4.sub(v128.load(at, 16), means);
    sums = f32x4.add(sums, multiplyAdd(first, first, f32x4.mul(second, second)));
    largest = f32x4.pmax(largest, f32x4.pmax(f32x4.abs(first), f32x4.abs(second)));
  }
  const squares = sumOfLanes(sums);
  const factors = factorsFor(f32x4.splat(squares), f32x4.splat(largestLane(largest)), count);
  const deviation: f32 = epsilon > 0 ? sqrt<f32>(squares / <f32>count + epsilon) : 1;
  store<f32>(out, <f32>1 / (deviation * f32x4.extract_lane(factors, 0)));
  for (let at = start; at < end; at += 32, out += 4 * TILE_ROW) {
    const first = rounded(f32x4.sub(v128.load(at), means), factors);
    const pairs = i16x8.narrow_i32x4_s(first, rounded(f32x4.sub(v128.load(at, 16), means), factors));
    v128.store32_lane(out, pairs, 0, TILE_ROW);
    v128.store32_lane(out, pairs, 1, 2 * TILE_ROW);
    v128.store32_lane(out, pairs, 2, 3 * TILE_ROW);
    v128.store32_lane(out, pairs, 3, 4 * TILE_ROW);
  }
}

/** One task is a block of rows, which stays in the cache, by a few panels. */
export function multiply(task: i32): void {
  const job = changetype<Product>(JOB_AT);
  const groups = (job.panelCount + job.taskPanels - 1) / job.taskPanels;
  const firstRow = (task / groups) * job.taskRows;
  const endRow = min(firstRow + job.taskRows, job.rows);
  const firstPanel = (task % groups) * job.taskPanels;
  const endPanel = min(firstPanel + job.taskPanels, job.panelCount);
  const stride = job.panelCount * TILE_COLUMNS * 4;
  for (let panel = firstPanel; panel < endPanel; panel++) {
    for (let row = firstRow; row < endRow; row += TILE_ROWS) {
      const output = job.output + row * stride + panel * PANEL_ROW;
      multiplyTile(tileOf(job, row), job.panels + panel * panelBytes(job.inputs), job.inputs, output, stride, job.adds);
    }
  }
  if (job.finish === Finish.linear) return;
  for (let row = firstRow; row < endRow; row++) {
    const start = job.output + row * stride;
    activate(start + firstPanel * PANEL_ROW, start + endPanel * PANEL_ROW, job.finish, 0);
  }
}

function multiplyTile(tile: usize, panel: usize, inputs: i32, output: usize, stride: usize, adds: i32): void {
  let left0 = i32x4.splat(0);
  let right0 = left0;
  let left1 = left0;
  let right1 = left0;
  let left2 = left0;
  let right2 = left0;
  let left3 = left0;
  let right3 = left0;
  const end = tile + (inputs / 2) * TILE_ROW;
  let values = tile;
  let weights = panel;
  do {
    const left = v128.load(weights, 2 * PANEL_ROW);
    const right = v128.load(weights, 2 * PANEL_ROW + 16);
    let pair = v128.load32_splat(values, TILE_ROW);
    left0 = addProducts(left0, pair, left);
    right0 = addProducts(right0, pair, right);
    pair = v128.load32_splat(values, TILE_ROW + 4);
    left1 = addProducts(left1, pair, left);
    right1 = addProducts(right1, pair, right);
    pair = v128.load32_splat(values, TILE_ROW + 8);
    left2 = addProducts(left2, pair, left);
    right2 = addProducts(right2, pair, right);
    pair = v128.load32_splat(values, TILE_ROW + 12);
    left3 = addProducts(left3, pair, left);
    right3 = addProducts(right3, pair, right);
    values += TILE_ROW;
    weights += PANEL_ROW;
  } while (values < end);
  finishFour(output, left0, tile, panel, adds);
  finishFour(output + 16, right0, tile, panel + 16, adds);
  finishFour(output + stride, left1, tile + 4, panel, adds);
  finishFour(output + stride + 16, right1, tile + 4, panel + 16, adds);
  finishFour(output + 2 * stride, left2, tile + 8, panel, adds);
  finishFour(output + 2 * stride + 16, right2, tile + 8, panel + 16, adds);
  finishFour(output + 3 * stride, left3, tile + 12, panel, adds);
  finishFour(output + 3 * stride + 16, right3, tile + 12, panel + 16, adds);
}

function addProducts(sums: v128, pair: v128, weights: v128): v128 {
  return i32x4.add(sums, i32x4.dot_i16x8_s(pair, weights));
}

function finishFour(output: usize, sums: v128, rowStep: usize, columns: usize, adds: i32): void {
  const steps = f32x4.mul(v128.load32_splat(rowStep), v128.load(columns));
  const values = multiplyAdd(f32x4.convert_i32x4_s(sums), steps, v128.load(columns, PANEL_ROW));
  v128.store(output, adds ? f32x4.add(values, v128.load(output)) : values);
}
