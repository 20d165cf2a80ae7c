// The U-Net that judges a prediction's shape from one photo, as models/dedn/nets/judge.py trains it.
import * as tf from "@tensorflow/tfjs-core";
import { abs, add, channelsOf, log, mul, sigmoid, sub, type Term, tanh } from "../kernels/formula.ts";
import type { Maps } from "../kernels/kernels.ts";
import { toScale } from "./belief.ts";
import type { Layers } from "./layers.ts";

const MOST_SHARE = 1.1;
const LARGEST_OFFSET = 0.05;

/** Gives the centre and scale of a belief, the scale where no direction is claimed, and two odds for the whole map. */
export function judgeShape(layers: Layers, photo: Maps, projected: Maps, depth: Maps, gap: Maps, given: Maps): Maps[] {
  const block = (name: string, ...maps: Maps[]) => layers.block(`judge.${name}`, ...maps);
  const linear = (name: string, ...maps: Maps[]) => layers.linear(`judge.${name}`, ...maps);
  const { compute, mean, pool } = layers.kernels;
  const [z, apart] = [depth, gap].flatMap(channelsOf);
  const [soft, softer] = [3, 9].flatMap((side) => channelsOf(pool(depth, side, "mean")));
  const [near, broad] = [5, 21].flatMap((side) => channelsOf(pool(gap, side, "mean")));
  const [top, bottom] = [pool(depth, 3, "greatest"), pool(depth, 3, "least")].flatMap(channelsOf);
  const [detail, relief] = [sub(z, soft), sub(z, softer)];
  const sizes = channelsOf(mean(compute([z, detail, relief, apart, broad].map(abs))));
  const facts = compute([...channelsOf(given), ...sizes.map((size) => centredLog(size, 0.002))]);

  const colours = channelsOf(photo).map((colour) => sub(mul(colour, 1 / 127.5), 1));
  const squashed = [z, mul(detail, 30), mul(relief, 10), mul(apart, 3)].map(tanh);
  const fine = block("fine", compute([...colours, ...squashed, centredLog(sub(top, bottom), 0.01)]));
  const middle = block("middle", block("to_middle", fine));
  const coarse = block("coarse", block("to_coarse", middle));
  const joined = tf.add<Maps>(block("tokens", block("to_tokens", coarse), projected), linear("facts", facts));
  const tokens = layers.context("judge.context", joined);
  const [weakOdds, datedOdds, ...overall] = channelsOf(linear("overall", block("whole", mean(tokens), facts)));

  const upCoarse = block("up_coarse", block("from_tokens", tokens), coarse);
  const upMiddle = block("up_middle", block("from_coarse", upCoarse), middle);
  const local = channelsOf(linear("output", block("up_fine", upMiddle, fine)));
  const [fineTrust, nearTrust, broadTrust, offset, rawScale, rawRisk] = local.map((own, i) => add(own, overall[i]));
  const followed = [
    mul(sigmoid(fineTrust), sub(apart, near)),
    mul(sigmoid(nearTrust), sub(near, broad)),
    mul(sigmoid(broadTrust), broad),
  ].reduce(add);
  const centre = add(mul(followed, MOST_SHARE), mul(tanh(offset), LARGEST_OFFSET));
  return [[centre], [toScale(rawScale)], [toScale(rawRisk)], [weakOdds, datedOdds].map(sigmoid)].map(compute);
}

function centredLog(term: Term, least: number): Term {
  return add(log(add(term, least)), 3);
}
