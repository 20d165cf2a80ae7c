// Links a frame to the next: the camera's motion, and how the two maps' scales and shifts relate. A cut has no link.
import { sameSize } from "../core/depth-map.ts";
import { median } from "../core/median.ts";
import { interpolatedAt } from "../core/places.ts";
import { resizeCamera } from "../geometry/camera.ts";
import { bestShift, warped } from "../geometry/flow.ts";
import { type Corners, matchCorners } from "../geometry/matching/matches.ts";
import { motionFromMatches } from "../geometry/poses/from-matches.ts";
import { type Motion, moved, STILL } from "../geometry/poses/motion.ts";
import { type FittedMotion, fitMotion, type RigidFlow, rigidFlow } from "./camera-motion.ts";
import { type Followed, follow } from "./follow.ts";
import { depthUnder, type Line, type SmallFrame, type ValueRange } from "./small-frame.ts";

/** Of the values that two frames share. */
export interface Moments {
  readonly mean: number;
  readonly deviation: number;
}

export interface Link extends FittedMotion {
  readonly from: Moments;
  readonly to: Moments;
  /** The logs of the factors by which the camera's motion changes the mean and the deviation. */
  readonly explained: Moments;
  /** In log depth: how far the two maps' shapes typically differ. */
  readonly scatter: number;
  /** How far the picture typically moves, as a share of its size. */
  readonly travel: number;
  /** The share of the overlap's detail that moves as the camera explains. */
  readonly support: number;
}

export interface MatchableFrame extends SmallFrame {
  /** They are found only where the picture moves too far for the flow alone. */
  corners(): Corners;
}

/** A map with no zero of its own is first taken to start this share of its range above 0. */
const USUAL_START = 0.3;
const LONGEST_SHIFT = 0.4;
/** With clear support no other start is tried, and with ample no further round. With less than the least there is a cut. */
const CLEAR_SUPPORT = 0.6;
const AMPLE_SUPPORT = 0.85;
const LEAST_SUPPORT = 0.18;
/** Little support and maps that differ this much in shape, in log depth, are a chance likeness. */
const CHANCE = { support: 0.33, scatter: 0.06 };
/** Of the picture: support is measured against at least this much detail, so that a sliver cannot match by chance. */
const LEAST_OVERLAP = 0.3;
/** A blank cell that stays blank and keeps its colour counts this much of one with detail. */
const BLANK = 0.02;
/** In cells, and as a share of the parallax: how far the flow may lie from the camera's. */
const RIGID_MISS = 0.7;
const PARALLAX_SLACK = 0.15;
const FEWEST_MATCHES = 6;
const FEWEST_CELLS = 30;
const LEAST_SCATTER = 0.002;

/** What is added to a map's values to put them in proportion to depth or its inverse, before anything is measured. */
export function assumedShift({ lowest, highest }: ValueRange, isMetric: boolean): number {
  return isMetric ? 0 : Math.max(USUAL_START * (highest - lowest || 1) - lowest, 0);
}

export function linkFrames(from: MatchableFrame, to: MatchableFrame, isMetric: boolean): Link | undefined {
  if (!sameSize(from.camera, to.camera)) return undefined;
  // The middle of the map is the unit of length.
  const shift = assumedShift(from.range, isMetric);
  const line = { gain: 1 / (from.range.middle + shift), shift: shift / (from.range.middle + shift) };
  const attempt = (start: Pick<FittedMotion, "motion" | "line">) => {
    const flow = follow(from, to, rigidFlow(from, to, start.line, start.motion));
    const fitted = fitMotion([from, to], flow, flow.trust, { motion: start.motion, line }, !isMetric);
    const rigid = rigidFlow(from, to, fitted.line, fitted.motion);
    return { fitted, flow, rigid, ...supportFor(flow, rigid, rigidFlow(from, to, line, turnOf(fitted.motion))) };
  };
  let best = attempt({ motion: turnByShift(from, to), line });
  if (best.support < CLEAR_SUPPORT) {
    const motion = matchedMotion(from, to, line);
    const matched = motion && attempt({ motion, line });
    if (matched && matched.support > best.support) best = matched;
  }
  // The flow is found again from the fitted motion, which undoes the zoom and the roll that its windows cannot follow.
  for (let round = 0; round < 3 && best.support < AMPLE_SUPPORT; round++) {
    const again = attempt(best.fitted);
    const gain = again.support - best.support;
    if (gain > 0) best = again;
    if (gain < 0.04) break;
  }
  const { fitted, flow, rigid, support, weights } = best;
  if (!(support >= LEAST_SUPPORT)) return undefined;
  const relation = relate(from, warped(to.values, flow), fitted.line, rigid, weights, isMetric);
  if (!relation || (support < CHANCE.support && relation.scatter > CHANCE.scatter)) return undefined;
  const lengths = flow.dx.map((dx, i) => Math.sqrt(dx * dx + flow.dy[i] ** 2));
  return { ...fitted, ...relation, support, travel: median(lengths) / Math.sqrt(lengths.length) };
}

function turnOf(motion: Motion): Motion {
  return motion.map((value, i) => (i % 4 === 3 && i < 12 ? 0 : value));
}

function turnByShift(from: SmallFrame, to: SmallFrame): Motion {
  const { dx, dy } = bestShift(from.levels[0], to.levels[0], LONGEST_SHIFT);
  const { fx, fy } = resizeCamera(from.camera, from.levels[0]);
  return moved(STILL, [-Math.atan(dy / fy), Math.atan(dx / fx), 0, 0, 0, 0]);
}

function matchedMotion(from: MatchableFrame, to: MatchableFrame, line: Line): Motion | undefined {
  const { image } = from.corners();
  const depth = { ...from.camera, data: depthUnder(line, from.filled, from.holds) };
  const matches = matchCorners(from.corners(), to.corners()).map((match) => {
    const place = { u: (match.from.x + 0.5) / image.width, v: (match.from.y + 0.5) / image.height };
    return { ...match, depth: interpolatedAt(depth, place) };
  });
  if (matches.length < FEWEST_MATCHES) return undefined;
  return motionFromMatches(resizeCamera(from.camera, image), resizeCamera(to.camera, image), matches)?.motion;
}

/** `turned` is the flow of the camera's turn alone, and what remains of `rigid` is parallax. */
function supportFor({ dx, dy, trust, texture }: Followed, rigid: RigidFlow, turned: RigidFlow) {
  const weights = new Float32Array(dx.length);
  let [agreeing, all, inside] = [0, 0, 0];
  for (let i = 0; i < dx.length; i++) {
    if (texture[i] === 0 && trust[i] === 0) continue;
    const parallax = (rigid.dx[i] - turned.dx[i]) ** 2 + (rigid.dy[i] - turned.dy[i]) ** 2;
    const miss =
      ((dx[i] - rigid.dx[i]) ** 2 + (dy[i] - rigid.dy[i]) ** 2) / (RIGID_MISS ** 2 + PARALLAX_SLACK ** 2 * parallax);
    weights[i] = trust[i] / (1 + miss * miss);
    agreeing += weights[i] * (texture[i] + BLANK);
    all += texture[i] + BLANK;
    inside++;
  }
  return { weights, support: (agreeing / all) * Math.min(inside / (LEAST_OVERLAP * dx.length), 1) || 0 };
}

/**
 * Matches the two maps' means and deviations over the surfaces that they share. A regression of one on the other would
 * flatten the line a little at every link, and that would add up.
 */
function relate(
  from: SmallFrame,
  seen: Float32Array,
  line: Line,
  rigid: RigidFlow,
  trust: Float32Array,
  isMetric: boolean,
) {
  const cells: number[] = [];
  for (let i = 0; i < seen.length; i += 3) if (trust[i] > 0.1 && !Number.isNaN(from.values[i] + seen[i])) cells.push(i);
  if (cells.length < FEWEST_CELLS) return undefined;
  const column = (valueAt: (cell: number) => number) => Float32Array.from(cells, valueAt);
  const before = column((i) => from.values[i]);
  const after = column((i) => seen[i]);
  const power = from.holds === "depth" ? 1 : -1;
  const expected = column((i) => (line.gain * from.values[i] + line.shift) * rigid.factor[i] ** power);

  const deviationOf = (values: Float32Array, centre: number) => median(values.map((value) => Math.abs(value - centre)));
  const [level, middle] = [median(expected), median(after)];
  const gain = isMetric ? level / middle : deviationOf(expected, level) / deviationOf(after, middle) || line.gain;
  let next: Line = Number.isFinite(gain) ? { gain, shift: level - gain * middle } : line;
  const weights = new Float32Array(cells.length);
  const misses = new Float32Array(cells.length);
  let scatter = 0;
  for (let round = 0; round < 5; round++) {
    for (let k = 0; k < cells.length; k++) {
      const found = Math.max(next.gain * after[k] + next.shift, expected[k] / 4);
      misses[k] = (2 * Math.abs(found - expected[k])) / (found + expected[k]);
      weights[k] = trust[cells[k]] / (found * expected[k]);
    }
    scatter = Math.max(median(misses), LEAST_SCATTER);
    for (let k = 0; k < cells.length; k++) weights[k] /= (1 + (misses[k] / (4 * scatter)) ** 2) ** 2;
    const [wanted, found] = [momentsOf(expected, weights), momentsOf(after, weights)];
    const slope = wanted.deviation / found.deviation;
    next = { gain: slope, shift: wanted.mean - slope * found.mean };
  }
  const [own, wanted] = [momentsOf(before, weights), momentsOf(expected, weights)];
  const explained = {
    mean: Math.log(wanted.mean / (line.gain * own.mean + line.shift)),
    deviation: Math.log(wanted.deviation / (line.gain * own.deviation)),
  };
  return { from: own, to: momentsOf(after, weights), explained, scatter };
}

function momentsOf(values: Float32Array, weights: Float32Array): Moments {
  let [total, sum, squares] = [0, 0, 0];
  for (let i = 0; i < values.length; i++) {
    total += weights[i];
    sum += weights[i] * values[i];
  }
  const mean = sum / total;
  for (let i = 0; i < values.length; i++) squares += weights[i] * (values[i] - mean) ** 2;
  // A flat map has a deviation too, so that its logarithm exists.
  return { mean, deviation: Math.sqrt(squares / total) + 1e-6 * Math.abs(mean) + 1e-20 };
}
