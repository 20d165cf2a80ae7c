// Follows each surface through the frames around one, measures how its depth changes, and damps that.
import { smoothAlongEdges } from "../core/along-edges.ts";
import type { Plane } from "../core/depth-map.ts";
import { median } from "../core/median.ts";
import { ramp } from "../core/ramp.ts";
import { sample } from "../geometry/detail.ts";
import { warped } from "../geometry/flow.ts";
import { scaledMotion } from "../geometry/poses/motion.ts";
import { invertPose } from "../geometry/projection.ts";
import { fitMotion, type RigidFlow, rigidFlow } from "./camera-motion.ts";
import { checked, type Followed, follow } from "./follow.ts";
import type { Link } from "./link.ts";
import { REACH } from "./settings.ts";
import { depthUnder, type Line, type SmallFrame } from "./small-frame.ts";

/**
 * A change counts half where it is this many times the frame's usual jitter, or the cell's own. More is an edge or a
 * moving thing.
 */
const GATE = 8;
const LOCAL_GATE = 2;
/** A track whose slope is this share of the gate is a thing that comes nearer or goes away. */
const MOVING = [0.12, 0.3] as const;
/** Every so many cells give a sample of the usual jitter. */
const JITTER_STRIDE = 13;
/** In log depth. */
const LEAST_GATE = 0.004;
const EDGE = [0.1, 0.25] as const;
/** As a share of the depth: a cell whose own values spread this much lies on two surfaces. */
const MIXED = [0.04, 0.1] as const;
/** The weight of leaving a cell as it is, which decides only where nothing on its surface could be followed. */
const LEAVE_ALONE = 0.01;
/** In cells: how far a cell may end from its start, once it is followed there and back. */
const ROUND_TRIP = [1, 2.5] as const;
/** The flow replaces the camera's own only where the photos trust it this much more. */
const FLOW_ADVANTAGE = 0.1;
const LEAST_TRUST = 0.05;
const SMOOTHING_CELLS = 3;

/** Where each cell lies in a neighbouring frame. */
export interface Step extends Pick<Followed, "width" | "height" | "dx" | "dy" | "trust"> {
  /** What the camera's motion adds to its log depth. */
  readonly explained: Float32Array;
}

/** A frame under its line. */
export interface TrackedFrame {
  /** With NaN for missing. */
  readonly logDepth: Float32Array;
  /** The same with no holes. */
  readonly surfaces: Plane;
  /** From 0 to 1: how clear of the depth's edges each cell is. */
  readonly clear: Float32Array;
  back?: Step;
  onward?: Step;
}

export function trackedFrame(frame: SmallFrame, line: Line): TrackedFrame {
  const { values, filled, holds } = frame;
  const { width, height } = frame.camera;
  const spread = frame.spread();
  const data = depthUnder(line, filled, holds).map(Math.log);
  const clear = new Float32Array(data.length);
  for (let y = 0, i = 0; y < height; y++) {
    for (let x = 0; x < width; x++, i++) {
      const across = data[x + 1 < width ? i + 1 : i] - data[x > 0 ? i - 1 : i];
      const down = data[y + 1 < height ? i + width : i] - data[y > 0 ? i - width : i];
      const mixed = (line.gain * spread[i]) / (line.gain * filled[i] + line.shift);
      clear[i] = (1 - ramp(Math.max(Math.abs(across), Math.abs(down)), EDGE)) * (1 - ramp(mixed, MIXED));
    }
  }
  const logDepth = values === filled ? data : data.map((value, i) => value + 0 * values[i]);
  return { logDepth, surfaces: { width, height, data }, clear };
}

/** The steps onward from the first frame and back from the second, under the lines that the clip agreed on. */
export function stepsBetween(frames: readonly [SmallFrame, SmallFrame], lines: readonly [Line, Line], link: Link) {
  const [from, to] = frames;
  const [middle] = depthUnder(lines[0], Float32Array.of(from.range.middle), from.holds);
  const guess = rigidFlow(from, to, link.line, link.motion);
  const flow = follow(from, to, guess);
  const start = { motion: scaledMotion(link.motion, middle), line: lines[0] };
  const { motion } = fitMotion(frames, flow, flow.trust, start);
  const backward = rigidFlow(to, from, lines[1], invertPose(motion));
  const onward = betterOf(flow, checked(from, to, guess), rigidFlow(from, to, lines[0], motion));
  const back = betterOf(follow(to, from, backward), checked(to, from, backward), backward);
  return { onward: afterRoundTrip(onward, back), back: afterRoundTrip(back, onward) };
}

/** The camera's own flow has the depth's sharp edges, and the photos' flow has the things that move. */
function betterOf(flow: Followed, rigid: Followed, { factor }: RigidFlow): Step {
  const { width, height, dx, dy, trust } = rigid;
  const step = { width, height, dx: dx.slice(), dy: dy.slice(), trust, explained: factor.map(Math.log) };
  for (let i = 0; i < trust.length; i++) {
    const isClose = (flow.dx[i] - dx[i]) ** 2 + (flow.dy[i] - dy[i]) ** 2 < 1;
    if (flow.trust[i] < trust[i] + (isClose ? 0 : FLOW_ADVANTAGE)) continue;
    step.dx[i] = flow.dx[i];
    step.dy[i] = flow.dy[i];
    trust[i] = flow.trust[i];
  }
  return step;
}

/** What is hidden in the other frame does not come back. */
function afterRoundTrip(there: Step, back: Step): Step {
  const [dx, dy] = [warped(back.dx, there), warped(back.dy, there)];
  const trust = new Float32Array(dx.length);
  for (let i = 0; i < trust.length; i++) {
    const miss = Math.sqrt((there.dx[i] + dx[i]) ** 2 + (there.dy[i] + dy[i]) ** 2);
    trust[i] = there.trust[i] * (1 - ramp(miss, ROUND_TRIP)) || 0;
  }
  return { ...there, trust };
}

/** One surface through the frames around one, which is at `REACH`: its unexplained changes since that frame. */
interface Track {
  readonly changes: Float32Array;
  readonly trust: Float32Array;
  first: number;
  last: number;
}

/** What is added to the log depth of the frame at `place`. `frames` hold those within `REACH` of it. */
export function damping(frames: readonly TrackedFrame[], place: number): Plane {
  const { logDepth, surfaces, clear } = frames[place];
  const { width, height } = surfaces;
  const track = { changes: new Float32Array(2 * REACH + 1), trust: new Float32Array(2 * REACH + 1), first: 0, last: 0 };
  track.trust[REACH] = 1;
  const trackOf = (cell: number) => {
    track.first = REACH - followCell(frames, place, cell, -1, track);
    track.last = REACH + followCell(frames, place, cell, 1, track);
    return track;
  };

  const bends: number[] = [];
  for (let i = 0; i < logDepth.length; i += JITTER_STRIDE) {
    const { changes, first, last } = trackOf(i);
    for (let k = first + 1; k < last; k++) bends.push(Math.abs(changes[k] - (changes[k - 1] + changes[k + 1]) / 2));
  }
  // Two frames alone cannot tell flicker from motion.
  const jitter = median(Float32Array.from(bends)) || 0;

  const shifts = new Float32Array(logDepth.length);
  const weights = new Float32Array(logDepth.length).fill(LEAVE_ALONE);
  for (let i = 0; i < logDepth.length; i++) {
    // Half of the cells are enough, as on a chessboard, since the result is smoothed.
    if (clear[i] === 0 || Number.isNaN(logDepth[i]) || ((i % width) + Math.floor(i / width)) % 2 === 1) continue;
    const { shift, backing } = steadyTrack(trackOf(i), jitter);
    // A cell that could not be followed takes its surface's correction from those that could.
    weights[i] += clear[i] * backing;
    shifts[i] = (clear[i] * backing * shift) / weights[i];
  }
  return { width, height, data: smoothAlongEdges(shifts, weights, surfaces, SMOOTHING_CELLS) };
}

/** The track's mean, without what lies beyond the gate, and without its slope if that is a motion. */
function steadyTrack({ changes, trust, first, last }: Track, jitter: number) {
  // A lone spike is measured from its neighbours, and a step or a steady approach from the frame itself.
  const centre = first < REACH && last > REACH ? middleOfThree(changes[REACH - 1], 0, changes[REACH + 1]) : 0;
  const gate = Math.max(LEAST_GATE + GATE * jitter, LOCAL_GATE * zigzagOf(changes, first, last));
  let total = 0;
  let sum = 0;
  let times = 0;
  let squares = 0;
  let products = 0;
  for (let k = first; k <= last; k++) {
    const apart = ((changes[k] - centre) / gate) ** 2;
    const weight = (trust[k] * NEARNESS[k]) / (1 + apart * apart * apart) + 1e-9;
    total += weight;
    sum += weight * changes[k];
    times += weight * (k - REACH);
    squares += weight * (k - REACH) * (k - REACH);
    products += weight * (k - REACH) * changes[k];
  }
  const slope = (total * products - times * sum) / (total * squares - times * times + 1e-9);
  const isMoving = ramp(Math.abs(slope) / gate, MOVING);
  return { shift: (sum - isMoving * slope * times) / total, backing: Math.max(total - 1, 0) };
}

const NEARNESS = Float32Array.from({ length: 2 * REACH + 1 }, (_, k) => 1 - ((k - REACH) / (REACH + 1)) ** 2);

/** Fills one side of the track with the unexplained changes since `place`, and gives the number of frames reached. */
function followCell(
  frames: readonly TrackedFrame[],
  place: number,
  start: number,
  way: 1 | -1,
  { changes, trust }: Track,
): number {
  const { width, height } = frames[place].surfaces;
  let x = start % width;
  let y = (start - x) / width;
  let cell = start;
  let expected = frames[place].logDepth[start];
  let kept = 1;
  for (let count = 1; count <= REACH; count++) {
    const frame = frames[place + way * (count - 1)];
    const step = way > 0 ? frame.onward : frame.back;
    if (!step) return count - 1;
    kept = Math.min(kept, step.trust[cell]);
    if (kept < LEAST_TRUST) return count - 1;
    x = Math.max(Math.min(x + step.dx[cell], width - 1.001), 0);
    y = Math.max(Math.min(y + step.dy[cell], height - 1.001), 0);
    expected += step.explained[cell];
    cell = ((y + 0.5) | 0) * width + ((x + 0.5) | 0);
    const next = frames[place + way * count];
    const change = sample(next.logDepth, width, x, y) - expected;
    if (Number.isNaN(change)) return count - 1;
    changes[REACH + way * count] = change;
    trust[REACH + way * count] = kept * next.clear[cell];
  }
  return REACH;
}

function middleOfThree(a: number, b: number, c: number): number {
  return Math.max(Math.min(a, b), Math.min(Math.max(a, b), c));
}

/** How far a track goes back and forth in a frame. What moves one way, smoothly or in one step, has none. */
function zigzagOf(changes: Float32Array, first: number, last: number): number {
  let sum = 0;
  let largest = 0;
  for (let k = first + 1; k < last; k++) {
    const turn = Math.abs(changes[k] - middleOfThree(changes[k - 1], changes[k], changes[k + 1]));
    sum += turn;
    largest = Math.max(largest, turn);
  }
  return last - first < 4 ? 0 : (2 * (sum - largest)) / (last - first - 2);
}
