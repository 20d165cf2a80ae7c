// Follows each cell of a frame into the next or the last, and says where the two photos bear that out.
import { ramp } from "../core/ramp.ts";
import { type Flow, refineFlow, warped } from "../geometry/flow.ts";
import { boxMean } from "../geometry/sweep/cell-filters.ts";
import type { SmallFrame } from "./small-frame.ts";

export interface Followed extends Flow {
  /** From 0 to 1: whether the same thing is seen where the cell lands. */
  readonly trust: Float32Array;
  /** From 0 to 1: whether there is detail to tell by. It is 0 where the cell leaves the picture. */
  readonly texture: Float32Array;
}

/** Of the two details' energy, the share that their difference has. Unrelated ones give 1. */
const UNLIKE = [0.3, 0.6] as const;
/** The energy that noise alone gives the details. */
const NOISE = 0.3;
/** In levels of 255, as the mean over the channels, once the exposures agree. */
const OTHER_COLOUR = [14, 32] as const;

export function follow(from: SmallFrame, to: SmallFrame, guess: Flow): Followed {
  return checked(from, to, refineFlow(from.levels, to.levels, guess));
}

export function checked(from: SmallFrame, to: SmallFrame, flow: Flow): Followed {
  const own = from.levels[from.levels.length - 1].data;
  const seen = warped(to.levels[to.levels.length - 1].data, flow);
  const squares = new Float32Array(2 * own.length);
  for (let i = 0; i < own.length; i++) {
    if (Number.isNaN(seen[i])) continue;
    squares[2 * i] = (own[i] - seen[i]) * (own[i] - seen[i]);
    squares[2 * i + 1] = own[i] * own[i] + seen[i] * seen[i];
  }
  const means = boxMean(squares, flow, 2);
  const apart = colourDifferences(from, to, flow);
  const [trust, texture] = [new Float32Array(own.length), new Float32Array(own.length)];
  for (let i = 0; i < own.length; i++) {
    if (Number.isNaN(seen[i])) continue;
    const energy = means[2 * i + 1] + NOISE;
    trust[i] = (1 - ramp(means[2 * i] / energy, UNLIKE)) * (1 - ramp(apart[i], OTHER_COLOUR));
    texture[i] = (means[2 * i + 1] / energy) ** 2;
  }
  return { width: flow.width, height: flow.height, dx: flow.dx, dy: flow.dy, trust, texture };
}

function colourDifferences(from: SmallFrame, to: SmallFrame, flow: Flow): Float32Array {
  const apart = new Float32Array(flow.dx.length);
  for (const [channel, own] of from.colours.entries()) {
    const seen = warped(to.colours[channel], flow);
    let before = 1;
    let after = 1;
    for (let i = 0; i < own.length; i++) {
      if (Number.isNaN(seen[i])) continue;
      before += own[i];
      after += seen[i];
    }
    const ownGain = Math.sqrt(after / before) / 3;
    const seenGain = Math.sqrt(before / after) / 3;
    for (let i = 0; i < own.length; i++) apart[i] += Math.abs(ownGain * own[i] - seenGain * seen[i]);
  }
  return apart;
}
