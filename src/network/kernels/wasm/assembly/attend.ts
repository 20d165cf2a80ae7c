// Attention.
import { exp } from "../../../../core/simd/assembly/maths";
import { JOB_AT, TILE_COLUMNS, TILE_ROWS } from "../layout";
import { largestLane, sumOfLanes } from "./maths";
import { addTile, PANEL_ROW } from "./tile";

@unmanaged
class Attention {
  job: i32;
  /** For each token: all queries, all keys, all values. */
  input: usize;
  tokens: i32;
  heads: i32;
  depth: i32;
  /** Zeros, with room for each head's panels of Kᵀ and of V. */
  keys: usize;
  values: usize;
  keyPanels: i32;
  valuePanels: i32;
  /** One tile's rows of scores for each thread. */
  scores: usize;
  /** Zeros: tokens × heads × depth, with the tokens and the depth rounded up to whole tiles. */
  output: usize;
  taskTokens: i32;
}

export function packKeysAndValues(head: i32): void {
  const job = changetype<Attention>(JOB_AT);
  const width = job.heads * job.depth * 4;
  for (let token = 0; token < job.keyPanels * TILE_COLUMNS; token++) {
    const keyColumn = keyPanel(job, head, token / TILE_COLUMNS) + (token % TILE_COLUMNS) * 4;
    if (token >= job.tokens) {
      // This bias keeps the padding out of the softmax.
      store<f32>(keyColumn, -f32.MAX_VALUE);
      continue;
    }
    const key = queryOf(job, head, token) + width;
    for (let i = 0; i < job.depth; i++) {
      store<f32>(keyColumn + (i + 1) * PANEL_ROW, load<f32>(key + i * 4));
      const valueColumn = valuePanel(job, head, i / TILE_COLUMNS) + (i % TILE_COLUMNS) * 4;
      store<f32>(valueColumn + (token + 1) * PANEL_ROW, load<f32>(key + width + i * 4));
    }
  }
}

/** One task is some tokens of one head. Their scores never leave the nearest cache. */
export function attend(task: i32, thread: i32): void {
  const job = changetype<Attention>(JOB_AT);
  const blocks = (job.tokens + job.taskTokens - 1) / job.taskTokens;
  const head = task / blocks;
  const first = (task % blocks) * job.taskTokens;
  const scoreStride = job.keyPanels * PANEL_ROW;
  const scores = job.scores + thread * TILE_ROWS * scoreStride;
  const outputStride = job.heads * job.valuePanels * PANEL_ROW;
  for (let token = first; token < min(first + job.taskTokens, job.tokens); token += TILE_ROWS) {
    for (let at = 0; at < TILE_ROWS * scoreStride; at += 16) v128.store(scores + at, f32x4.splat(0));
    for (let panel = 0; panel < job.keyPanels; panel++) {
      addTile(
        queryOf(job, head, token),
        queryOf(job, head, token + 1),
        queryOf(job, head, token + 2),
        queryOf(job, head, token + 3),
        1,
        job.depth * 4,
        0,
        keyPanel(job, head, panel),
        scores + panel * PANEL_ROW,
        scoreStride,
      );
    }
    for (let row = 0; row < TILE_ROWS; row++) softmax(scores + row * scoreStride, scores + (row + 1) * scoreStride);
    for (let panel = 0; panel < job.valuePanels; panel++) {
      addTile(
        scores,
        scores + scoreStride,
        scores + 2 * scoreStride,
        scores + 3 * scoreStride,
        1,
        job.tokens * 4,
        0,
        valuePanel(job, head, panel),
        job.output + token * outputStride + (head * job.valuePanels + panel) * PANEL_ROW,
        outputStride,
      );
    }
  }
}

function queryOf(job: Attention, head: i32, token: i32): usize {
  return job.input + (min(token, job.tokens - 1) * 3 * job.heads + head) * job.depth * 4;
}

function keyPanel(job: Attention, head: i32, panel: i32): usize {
  return job.keys + (head * job.keyPanels + panel) * (job.depth + 1) * PANEL_ROW;
}

function valuePanel(job: Attention, head: i32, panel: i32): usize {
  return job.values + (head * job.valuePanels + panel) * (job.tokens + 1) * PANEL_ROW;
}

function softmax(start: usize, end: usize): void {
  let largest = v128.load(start);
  for (let at = start; at < end; at += 16) largest = f32x4.pmax(largest, v128.load(at));
  largest = f32x4.splat(largestLane(largest));
  let sums = f32x4.splat(0);
  let next = start;
  do {
    const weights = exp(f32x4.sub(v128.load(next), largest));
    sums = f32x4.add(sums, weights);
    v128.store(next, weights);
    next += 16;
  } while (next < end);
  const factors = f32x4.splat(1 / sumOfLanes(sums));
  for (let at = start; at < end; at += 16) v128.store(at, f32x4.mul(v128.load(at), factors));
}
