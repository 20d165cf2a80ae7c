// The view encoder, Siamese fusion and decoder of weights in format 1. Their constants are part of that format.
import * as tf from "@tensorflow/tfjs-core";
import { type Belief, toScale } from "../dedn/belief.ts";
import { double, enlarge, type Layers, TYPICAL_LOG_DEPTH } from "../dedn/layers.ts";
import { channelsOf } from "../kernels/formula.ts";
import type { Maps } from "../kernels/kernels.ts";

export interface ViewInput {
  /** From 0 to 255. */
  readonly photo: Maps;
  readonly projected: Maps;
  readonly opinion: Maps;
  readonly prediction: Maps;
  readonly shift: Maps;
}

interface UNetLevels {
  readonly fine: Maps;
  readonly middle: Maps;
  readonly coarse: Maps;
}

interface EncodedView extends UNetLevels {
  /** Second opinion − prediction: as it is, smoothed, and its mean. */
  readonly disagreement: Maps;
}

const LEVEL_WIDTHS = [8, 16, 32];
const LOCAL_WEIGHT = 0.5;
const TRUST_BIAS = 4;
const MOST_TRUST = 1.05;
const LARGEST_OFFSET = 0.02;
const LARGEST_PARTNER_SHARE = 0.5;
const LIKELY_DIFFERENCE = 0.2;

/** The belief about the original prediction, whatever its shift. `difference` is the mean of the partners'. */
export function judgeView(layers: Layers, view: ViewInput, partners: readonly ViewInput[], difference: Maps): Belief {
  const encoded = encodeView(layers, view);
  return decode(layers, partners.length === 0 ? encoded : fuseViews(layers, encoded, partners, difference));
}

/** The merged features decide how far the partners' second opinion rescales this view's. */
function fuseViews(layers: Layers, view: EncodedView, partners: readonly ViewInput[], difference: Maps): EncodedView {
  const [, height, width] = view.coarse.shape;
  const others = partners.map((partner) => enlarge(encodeView(layers, partner).coarse, height, width));
  const merged = layers.block("view_fusion.merge", view.coarse, tf.div(tf.addN(others), others.length));
  const share = tf.sigmoid(layers.linear("view_fusion.share", tf.mean<Maps>(merged, [1, 2], true)));
  const likely = tf.tanh(tf.div(difference, LIKELY_DIFFERENCE));
  const shift = tf.mul(tf.mul(share, likely), LARGEST_PARTNER_SHARE * LIKELY_DIFFERENCE);
  return { ...view, disagreement: tf.add(view.disagreement, shift) };
}

function encodeDepth(layers: Layers, logDepth: Maps): UNetLevels {
  const relief = tf.tanh(tf.mul<Maps>(tf.sub(logDepth, layers.kernels.pool(logDepth, 5, "mean")), 10));
  const fine = layers.block("view.depth.fine", tf.sub(logDepth, TYPICAL_LOG_DEPTH), relief);
  const middle = layers.block("view.depth.middle", fine);
  return { fine, middle, coarse: layers.context("view.depth.context", layers.block("view.depth.coarse", middle)) };
}

function encodeView(layers: Layers, view: ViewInput): EncodedView {
  const gap = tf.sub<Maps>(view.opinion, view.prediction);
  const meanGap = tf.add<Maps>(tf.zerosLike(gap), tf.mean(gap));
  const disagreement = tf.concat([gap, layers.kernels.pool(gap, 9, "mean"), meanGap], 3);
  const clues: Maps[] = [
    tf.mul(disagreement, 5),
    tf.mul(view.shift, 5),
    tf.sub(view.opinion, TYPICAL_LOG_DEPTH),
    tf.sub(tf.div(view.photo, 127.5), 1),
  ];
  const photo = tf.split<Maps>(view.projected, LEVEL_WIDTHS, 3);
  const depth = encodeDepth(layers, tf.add(view.prediction, view.shift));
  const fine = layers.block("view.fine", ...clues, double(photo[0], 4), depth.fine);
  const middle = layers.block("view.middle", layers.block("view.to_middle", fine), double(photo[1]), depth.middle);
  const coarse = layers.block("view.coarse", layers.block("view.to_coarse", middle), photo[2], depth.coarse);
  return { disagreement, fine, middle, coarse };
}

function decode(layers: Layers, view: EncodedView): Belief {
  const coarse = layers.block("decoder.from_coarse", layers.context("decoder.context", view.coarse));
  const middle = layers.block("decoder.from_middle", layers.block("decoder.middle", double(coarse), view.middle));
  const output = layers.linear("decoder.output", layers.block("decoder.fine", double(middle), view.fine));
  const [trust, offset, rawScale] = tf.split<Maps>(output, [2, 1, 1], 3);
  const [gap, broad] = tf.split<Maps>(view.disagreement, 3, 3);
  const overall = tf.add(tf.mean(tf.slice(trust, [0, 0, 0, 0], [1, -1, -1, 1])), TRUST_BIAS);
  const share = tf.mul(tf.sigmoid(tf.add(tf.mul(trust, LOCAL_WEIGHT), overall)), MOST_TRUST);
  const followed = tf.sum(tf.mul(share, tf.concat([tf.sub<Maps>(gap, broad), broad], 3)), 3, true);
  return {
    centre: tf.add(followed, tf.mul(tf.tanh(offset), LARGEST_OFFSET)),
    scale: layers.kernels.compute(channelsOf(rawScale).map(toScale)),
  };
}
