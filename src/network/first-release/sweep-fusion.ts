// Weighs the plane sweeps against the photo's own verdict, for weights in format 1.
import * as tf from "@tensorflow/tfjs-core";
import { type Belief, TYPICAL_LOG_SCALE, toScale } from "../dedn/belief.ts";
import { double, type Layers } from "../dedn/layers.ts";
import { channelsOf } from "../kernels/formula.ts";
import type { Maps } from "../kernels/kernels.ts";

const CHANNELS_PER_POOL = 4;

/** Picks among the prior, the prediction itself, and each pool of both sweeps. `gap` is opinion − prediction. */
export function fuseSweeps(
  layers: Layers,
  prior: Belief,
  gap: Maps,
  aroundPrediction: Maps,
  aroundOpinion: Maps,
): Belief {
  const [, height, width, channels] = aroundPrediction.shape;
  const pools = channels / CHANNELS_PER_POOL;
  const sweeps = tf.reshape(tf.concat([aroundPrediction, aroundOpinion], 3), [-1, CHANNELS_PER_POOL]);
  const [offset, deviation, best, own] = tf
    .split(sweeps, CHANNELS_PER_POOL, 1)
    .map((channel) => tf.reshape<tf.Rank.R4>(channel, [1, height, width, 2 * pools]));
  const [fromPrediction, opinionOffset] = tf.split<Maps>(offset, 2, 3);
  const fromOpinion = tf.add<Maps>(opinionOffset, gap);
  const rivals = tf.concat([tf.zerosLike(gap), fromPrediction, fromOpinion], 3);

  const betweenSweeps = tf.slice(tf.sub<Maps>(fromPrediction, fromOpinion), [0, 0, 0, pools - 1]);
  const distances = tf.abs(tf.concat([tf.sub<Maps>(rivals, prior.centre), betweenSweeps, deviation], 3));
  const doubt = tf.sub<Maps>(tf.log(prior.scale), TYPICAL_LOG_SCALE);
  const clues: Maps[] = [tf.add(tf.log(tf.add(distances, 0.02)), 2), tf.mul(best, 3), tf.mul(tf.sub(best, own), 6)];

  const fine = layers.block("sweep_fusion.fine", ...clues, doubt);
  const middle = layers.block("sweep_fusion.to_middle", fine);
  const coarse = layers.context("sweep_fusion.context", layers.block("sweep_fusion.to_coarse", middle));
  const joined = layers.block("sweep_fusion.middle", double(coarse), middle);
  const output = layers.linear("sweep_fusion.output", layers.block("sweep_fusion.merge", double(joined), fine));

  const [priorVotes, rivalVotes, rawScale] = tf.split<Maps>(output, [1, rivals.shape[3], 1], 3);
  const shares = tf.softmax(tf.concat([tf.sub<Maps>(priorVotes, tf.mul(doubt, 2)), rivalVotes], 3));
  const scale = layers.kernels.compute(channelsOf(rawScale).map(toScale));
  return { centre: tf.sum(tf.mul(shares, tf.concat([prior.centre, rivals], 3)), 3, true), scale };
}
