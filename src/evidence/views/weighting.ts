// How far each cell follows the views, and the spread that is left. A network of one hidden layer says both.
import { inWorkspace } from "../../core/simd/workspace.ts";
import type { Cues } from "./cues.ts";
import FITTED from "./weighting.json" with { type: "json" };

/** A move fades away from its support, so it may be worth a little more than itself. */
const MOST_SHARE = 1.6;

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
  const biased = FITTED.whole.map((row, k) => [
    ...FITTED.cells[k],
    whole.reduce((sum, cue, j) => sum + row[j] * cue, row[whole.length]),
  ]);
  const outputs = layer(FITTED.outputs, layer(biased, cells, 0), Number.NEGATIVE_INFINITY);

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

/** A map for each row of weights, which ends in its bias. */
function layer(rows: readonly number[][], inputs: readonly Float32Array[], least: number): Float32Array[] {
  const count = inputs[0].length;
  return inWorkspace(({ loops, place, zeros, floatsAt }) => {
    const [from, to] = [zeros(inputs.length * count), zeros(count)];
    for (const [k, input] of inputs.entries()) floatsAt(from + 4 * k * count, count).set(input);
    return rows.map((row) => {
      loops.mixMaps(from, to, place(Float32Array.from(row)), inputs.length, count, least);
      return floatsAt(to, count).slice();
    });
  });
}
