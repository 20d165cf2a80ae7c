// The second opinion, as models/dedn/nets/depth_head.py trains it.
import * as tf from "@tensorflow/tfjs-core";
import { add, channelsOf, mul } from "../kernels/formula.ts";
import type { Maps } from "../kernels/kernels.ts";
import { CELLS_PER_TOKEN } from "./grid.ts";
import { enlarge, type Layers, TYPICAL_LOG_DEPTH } from "./layers.ts";

/** Log depth on the grid from the photo's standardised tokens alone: the mean of several small heads. */
export function secondOpinion(layers: Layers, heads: number, patches: Maps): Maps {
  const [, rows, columns] = patches.shape;
  const place = coordinates(rows, columns);
  const hiddens = Array.from({ length: heads }, (_, index) => {
    const head = `heads.${index}`;
    const residual = layers.linear(`${head}.place`, place);
    const hidden = layers.apply(`${head}.patches`, [patches], { residual, activation: "leaky" });
    return layers.refined(`${head}.merge`, layers.context(`${head}.context`, layers.refined(`${head}.near`, hidden)));
  });
  // Enlarging is linear, so the heads are summed before it.
  const summed = (output: string) =>
    hiddens
      .slice(1)
      .reduce(
        (residual, hidden, before) => layers.apply(`heads.${before + 1}.${output}`, [hidden], { residual }),
        layers.linear(`heads.0.${output}`, hiddens[0]),
      );
  const [coarse] = channelsOf(enlarge(summed("coarse"), rows * CELLS_PER_TOKEN, columns * CELLS_PER_TOKEN));
  const [detail] = channelsOf(tf.depthToSpace(summed("detail"), CELLS_PER_TOKEN));
  return layers.kernels.compute([add(mul(add(coarse, detail), 1 / heads), TYPICAL_LOG_DEPTH)]);
}

/** x and y of each patch's centre, from −1 to 1. */
function coordinates(rows: number, columns: number): Maps {
  const values = Array.from({ length: rows * columns }, (_, i) => [
    (2 * (i % columns) + 1) / columns - 1,
    (2 * Math.floor(i / columns) + 1) / rows - 1,
  ]);
  return tf.tensor4d(values.flat(), [1, rows, columns, 2]);
}
