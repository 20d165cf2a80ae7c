// How a photo compares with those of training, as models/dedn/nets/photo_summaries.py fits it.
import * as tf from "@tensorflow/tfjs-core";
import { channelsOf, log, mul } from "../kernels/formula.ts";
import type { Maps } from "../kernels/kernels.ts";
import type { Layers } from "./layers.ts";

/** The novelty, which is the log of a Mahalanobis distance, and the lens that the photo suggests. */
export function describeScene(layers: Layers, standard: Maps): Maps[] {
  const pooled = layers.kernels.mean(standard);
  const lastTap = tf.slice(pooled, [0, 0, 0, (3 * pooled.shape[3]) / 4]);
  const whitened = layers.linear("familiarity.whiten", lastTap);
  const squares = tf.reshape<tf.Rank.R4>(tf.mul(whitened, whitened), [1, 1, -1, 1]);
  const [meanSquare] = channelsOf(layers.kernels.mean(squares));
  const novelty = layers.kernels.compute([mul(log(meanSquare), 0.5)]);
  return [novelty, layers.linear("familiarity.lens", pooled)];
}
