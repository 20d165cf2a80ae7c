// How far each cell follows the views, and the spread that is left. A network of one hidden layer says both.
import type { Cues } from "./cues.ts";
import FITTED from "./weighting.json" with { type: "json" };

/** A move fades away from its support, so it may be worth a little more than itself. */
const MOST_SHARE = 1.2;

export interface Weighed {
  /** The likeliest log depth, at any scale, and the scale of the logistic about it. */
  readonly depth: Float32Array;
  readonly scale: Float32Array;
  /** Of all that the views ask for, the share that is followed. */
  readonly followed: number;
}

/** The weights are from models/scripts/views_weighting.py. The rows of `whole` and `outputs` end in their biases. */
export function weigh({ surface, moves, whole, cells, spreads }: Cues): Weighed {
  const count = surface.data.length;
  const layer = (row: readonly number[], inputs: readonly Float32Array[], bias: number) => {
    const sums = new Float32Array(count).fill(bias);
    for (const [k, input] of inputs.entries()) addTimes(sums, input, row[k]);
    return sums;
  };
  const hidden = FITTED.whole.map((row, k) => {
    const bias = whole.reduce((sum, cue, j) => sum + row[j] * cue, row[whole.length]);
    const sums = layer(FITTED.cells[k], cells, bias);
    for (let i = 0; i < count; i++) if (sums[i] < 0) sums[i] = 0;
    return sums;
  });
  const outputs = FITTED.outputs.map((row) => layer(row, hidden, row[hidden.length]));

  const [depth, scale] = [surface.data.slice(), new Float32Array(count)];
  let [asked, followed] = [0, 0];
  for (const [k, move] of moves.entries()) {
    for (let i = 0; i < count; i++) {
      const share = MOST_SHARE / (1 + Math.exp(-outputs[k][i]));
      depth[i] += share * move[i];
      asked += Math.abs(move[i]);
      followed += share * Math.abs(move[i]);
    }
  }
  for (const [k, spread] of spreads.entries()) {
    const logs = outputs[moves.length + k];
    for (let i = 0; i < count; i++) scale[i] += spread[i] * Math.exp(logs[i]);
  }
  return { depth, scale, followed: asked > 0 ? followed / asked : 1 };
}

function addTimes(sums: Float32Array, values: Float32Array, weight: number): void {
  for (let i = 0; i < sums.length; i++) sums[i] += weight * values[i];
}
