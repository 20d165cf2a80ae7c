// Attention on WASM, within the kernels' heap.
import { roundUp } from "../kernels.ts";
import type { Engine } from "./engine.ts";
import { Job, TILE_COLUMNS, TILE_ROWS } from "./layout.ts";

const TASK_TOKENS = 32;

export interface AttentionSizes {
  readonly tokens: number;
  readonly heads: number;
  readonly depth: number;
}

/** `output` is tokens × heads × depth, with room for the tokens and the depth to be rounded up to whole tiles. */
export function attendInto(engine: Engine, sizes: AttentionSizes, input: Float32Array, output: Float32Array): void {
  const { heap, run, threads } = engine;
  const { tokens, heads, depth } = sizes;
  const [paddedTokens, paddedDepth] = [roundUp(tokens, TILE_COLUMNS), roundUp(depth, TILE_COLUMNS)];
  const lengths = [
    heads * paddedTokens * (depth + 1),
    heads * paddedDepth * (tokens + 1),
    threads * TILE_ROWS * paddedTokens,
  ];
  heap.borrow(lengths, ([keys, values, scores]) => {
    for (const block of [keys, values, output]) block.fill(0);
    const packed = [keys.byteOffset, values.byteOffset, paddedTokens / TILE_COLUMNS, paddedDepth / TILE_COLUMNS];
    const written = [scores.byteOffset, output.byteOffset];
    const words = [input.byteOffset, tokens, heads, depth, ...packed, ...written, TASK_TOKENS];
    run(Job.PackKeysAndValues, heads, words);
    run(Job.Attend, heads * Math.ceil(tokens / TASK_TOKENS), words);
  });
}
