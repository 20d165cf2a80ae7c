// Finds each frame's scale and shift so that they agree through a clip. Links alone would let small errors add up, so
// each frame is also held, loosely, to its map as it was given. That is all that joins the two sides of a cut.
import { BandedLeastSquares } from "../core/fit/banded.ts";
import { quantiles } from "../core/quantiles.ts";
import { ramp } from "../core/ramp.ts";
import { assumedShift, type Link } from "./link.ts";
import { SLOW_FRAMES, slowPart } from "./measure.ts";
import type { Line, ValueRange } from "./small-frame.ts";

export interface ChainedFrame {
  readonly range: ValueRange;
  /** From the frame before it. */
  readonly link?: Link;
}

export interface Agreement {
  /** Each takes a frame's values to the clip's common scale. */
  readonly lines: readonly Line[];
  /** What is added to the values as they were given, in every frame alike, to measure their changes as shares. */
  readonly givenShift: number;
  /** What is taken off again afterwards, so that maps which agreed already keep their values. */
  readonly keptShift: number;
}

/** A link's error in log depth is this many times its scatter, once the picture has moved by `NEW_VIEW` of its size. */
const ERROR_A_SCATTER = 0.7;
const NEW_VIEW = 0.2;
/** A rolling shutter and an inexact lens add this much, however good the maps are. */
const CAMERA_ERROR = 0.0055;
/** The flow finds this much travel in a still camera's noise. */
const STILL_TRAVEL = 5e-4;
/** With little support several things move each its own way, as in traffic, and the view is never the same. */
const ONE_MOTION = [0.35, 0.65] as const;
const LEAST_ERROR = 1e-4;
/** This share of the links' errors has one sign throughout, and adds up in full. */
const BIAS = 0.25;
/** A drift is believed where its variance is this many times what the links' errors would give. */
const DRIFT_MARGIN = 2;
/** In frames. Those within a drift's span err together, and so count as one. */
const DRIFT_SPAN = 100;
/** In logs: the spreads that are tried for how far a frame strays from the clip, in its level and in its contrast. */
const STRAYS = [0.002, 0.005, 0.01, 0.02, 0.04, 0.08, 0.16, 0.32];
/** The least that parallax leaves open of a frame's contrast, in logs. */
const CONTRAST_ERROR = 0.3;
const ROUNDS = 8;
const LONGEST_STEP = 0.7;

/** The line e^slope · (value − lowest + e^start), which is above 0 whatever its two numbers are. */
interface Unknowns {
  slope: number;
  start: number;
}

export function agree(frames: readonly ChainedFrame[], isMetric: boolean): Agreement {
  const middleOf = (values: readonly number[]) => quantiles(values, 0.5)[0];
  let shift = middleOf(frames.map(({ range }) => assumedShift(range, isMetric)));
  let lines = solve(frames, shift, isMetric);
  // Parallax shows where the values' true zero lies, and the frames are then held to that.
  for (let round = 0; round < (isMetric ? 0 : 2); round++) {
    shift = middleOf(lines.map((line) => line.shift / line.gain));
    lines = solve(frames, shift, isMetric);
  }
  if (isMetric) return { lines, givenShift: 0, keptShift: 0 };
  const least = (valueIn: (frame: ChainedFrame, i: number) => number) =>
    frames.reduce((lowest, frame, i) => Math.min(lowest, valueIn(frame, i)), Number.POSITIVE_INFINITY);
  const given = least(({ range }) => range.lowest);
  const steadied = least(({ range }, i) => lines[i].gain * range.lowest + lines[i].shift);
  // Values that were never negative do not become so.
  return { lines, givenShift: shift, keptShift: given < 0 ? shift : Math.min(shift, steadied) };
}

/** The shift, or as little more as keeps all of this map's values above 0. */
export function shiftFor({ lowest, middle, highest }: ValueRange, shift: number): number {
  return lowest + shift > 0 ? shift : 0.02 * (middle - lowest || highest - lowest || 1) - lowest;
}

function solve(frames: readonly ChainedFrame[], shift: number, isMetric: boolean): Line[] {
  const given = frames.map(({ range }) => ({ slope: 0, start: Math.log(range.lowest + shiftFor(range, shift)) }));
  const termsOf = (all: readonly Unknowns[]) =>
    frames.map(({ range, link }, i) => link && linkTerms(link, [frames[i - 1].range, range], [all[i - 1], all[i]]));
  const first = termsOf(given);
  const levelStray = strayOf(first.map((terms) => terms?.level));
  // A map in metres has a true zero, which does not drift.
  const contrastStray = (isMetric ? likeliestStray : strayOf)(
    first.map((terms) => terms && { ...terms.slope, miss: terms.slope.miss - terms.level.miss }),
  );
  const middles = frames.map(({ range }, i) => levelAt(range.middle, range, given[i]).value);
  const unknowns = given.map((one) => ({ ...one }));
  for (let round = 0; round < ROUNDS; round++) {
    const system = new BandedLeastSquares(2 * frames.length, 4);
    const terms = termsOf(unknowns);
    for (const [i, { range }] of frames.entries()) {
      const { value, byStart } = levelAt(range.middle, range, unknowns[i]);
      const contrast = unknowns[i].slope - value;
      system.add(2 * i, [1, byStart], middles[i] - value, levelStray ** -2);
      system.add(2 * i, [0, -byStart], -middles[i] - contrast, contrastStray ** -2);
      system.add(2 * i, [0, 1], 0, 1e-3);
      const link = frames[i + 1]?.link;
      if (link && !isMetric) {
        const seen = Math.log(link.line.gain / (link.line.gain * range.middle + link.line.shift));
        const variance = 1 / link.contrast.precision + CONTRAST_ERROR ** 2;
        system.add(2 * i, [0, -byStart], seen + link.contrast.offset - contrast, 1 / variance);
      }
      for (const { slopes, miss, error } of Object.values(terms[i] ?? {}))
        system.add(2 * i - 2, slopes, -miss, error ** -2);
    }
    const steps = system.solve().map((step) => Math.min(Math.max(step, -LONGEST_STEP), LONGEST_STEP));
    for (const [i, one] of unknowns.entries()) {
      one.slope += steps[2 * i];
      one.start += steps[2 * i + 1];
    }
  }
  return unknowns.map(({ slope, start }, i) => {
    const gain = Math.exp(slope);
    return { gain, shift: gain * (Math.exp(start) - frames[i].range.lowest) };
  });
}

/** The log of the line at a value, and its derivative by `start`. */
function levelAt(value: number, { lowest }: ValueRange, { slope, start }: Unknowns) {
  const above = Math.max(value - lowest, 0) + Math.exp(start);
  return { value: slope + Math.log(above), byStart: Math.exp(start) / above };
}

interface Term {
  /** By the first frame's two unknowns, and then the second's. */
  readonly slopes: readonly number[];
  readonly miss: number;
  readonly error: number;
}

function linkTerms(
  link: Link,
  ranges: readonly ValueRange[],
  [a, b]: readonly Unknowns[],
): Record<"level" | "slope", Term> {
  const { from, to, explained, scatter, support, travel } = link;
  const [before, after] = [levelAt(from.mean, ranges[0], a), levelAt(to.mean, ranges[1], b)];
  // While the view stays the same, what one link gets wrong the next puts right, so nothing adds up.
  const novelty = Math.max(Math.sqrt(ramp(travel, [STILL_TRAVEL, NEW_VIEW])), 1 - ramp(support, ONE_MOTION));
  const error = (Math.hypot(ERROR_A_SCATTER * scatter, CAMERA_ERROR) * novelty) / support + LEAST_ERROR;
  const relief = (link.line.gain * from.deviation) / (link.line.gain * from.mean + link.line.shift);
  return {
    level: {
      slopes: [-1, -before.byStart, 1, after.byStart],
      miss: after.value - before.value - explained.mean,
      error,
    },
    slope: {
      slopes: [-1, 0, 1, 0],
      miss: b.slope - a.slope + Math.log(to.deviation / from.deviation) - explained.deviation,
      // The slope of a wall that faces the camera is mostly noise.
      error: error / relief + (scatter / relief) ** 2,
    },
  };
}

/** For each frame, how far its link misses as the maps were given. */
type Steps = readonly (Pick<Term, "miss" | "error"> | undefined)[];

/** In logs: how loosely each frame is held. A clip that is steady already is held so firmly that it stays as it is. */
function strayOf(steps: Steps): number {
  const quick = likeliestStray(steps);
  const starts = steps.flatMap((step, i) => (step ? [] : i));
  const shots = starts.map((start, shot) => steps.slice(start, starts[shot + 1]));
  const spans = shots.flatMap((shot) => {
    const length = Math.ceil(shot.length / Math.ceil(shot.length / DRIFT_SPAN));
    return Array.from({ length: Math.ceil(shot.length / length) }, (_, i) => shot.slice(i * length, (i + 1) * length));
  });
  const slow = spans.reduce((sum, span) => sum + span.length * driftVariance(span, quick), 0) / steps.length;
  return Math.min(Math.sqrt(quick ** 2 + slow), Math.max(...STRAYS));
}

/** The variance of a shot's slow drift beyond what chance would give, times the frames that share it. */
function driftVariance(shot: Steps, quick: number): number {
  let [chain, errors, variances] = [0, 0, 0];
  const slow = slowPart(
    shot.map((step) => {
      errors += step?.error ?? 0;
      variances += (step?.error ?? 0) ** 2;
      chain += step?.miss ?? 0;
      return chain;
    }),
  );
  const seen = slow.reduce((sum, value) => sum + value ** 2, 0) / shot.length;
  // About its own mean, a random walk has a sixth of its last variance, and a ramp a twelfth of its height's square.
  const byChance = variances / 6 + (BIAS * errors) ** 2 / 12 + quick ** 2 / Math.min(shot.length, SLOW_FRAMES);
  return Math.max(seen - DRIFT_MARGIN * byChance, 0) * shot.length;
}

/** How far the frames stray each on its own. A Kalman filter gives each spread's likelihood. */
function likeliestStray(steps: Steps): number {
  const costs = STRAYS.map((stray) => {
    let [cost, mean, variance] = [0, 0, stray ** 2];
    for (const step of steps) {
      if (!step) {
        [mean, variance] = [0, stray ** 2];
        continue;
      }
      const total = stray ** 2 + variance + step.error ** 2;
      const surprise = step.miss + mean;
      cost += Math.log(total) + surprise ** 2 / total;
      [mean, variance] = [(stray ** 2 / total) * surprise, stray ** 2 * (1 - stray ** 2 / total)];
    }
    return cost;
  });
  return STRAYS[costs.indexOf(Math.min(...costs))];
}
