// Flicker and drift: how a surface's depth changes between frames beyond the camera's motion, quickly and slowly.
import type { Plane } from "../core/depth-map.ts";
import { warped } from "../geometry/flow.ts";
import type { Step } from "./damp.ts";

/** In frames: the deviation of the window over which a change of scale counts as slow. */
const SLOW = 10;
/** That window averages as a plain one of so many frames does. */
export const SLOW_FRAMES = 2 * Math.sqrt(Math.PI) * SLOW;
/** In log depth. A larger change is another surface, and counts as no more than this. */
const LARGEST_CHANGE = 0.7;

export interface Side {
  readonly logDepth: Float32Array;
  readonly clear: Float32Array;
}

export interface Changes {
  /** In log depth, and never negative. */
  readonly sizes: Float32Array;
  readonly weights: Float32Array;
}

/** Each cell's change to a neighbouring frame, less `drift`, which is the slow part of it. */
export function changesOver(step: Step, from: Side, to: Side, drift = 0): Changes {
  const [sizes, weights] = [warped(to.logDepth, step), warped(to.clear, step)];
  for (let i = 0; i < sizes.length; i++) {
    const size = Math.abs(sizes[i] - from.logDepth[i] - step.explained[i] - drift);
    const isKnown = !Number.isNaN(size);
    sizes[i] = isKnown ? Math.min(size, LARGEST_CHANGE) : 0;
    weights[i] = isKnown ? weights[i] * from.clear[i] * step.trust[i] : 0;
  }
  return { sizes, weights };
}

export function meanChange({ sizes, weights }: Changes): number | undefined {
  let [sum, total] = [0, 0];
  for (let i = 0; i < sizes.length; i++) {
    sum += weights[i] * sizes[i];
    total += weights[i];
  }
  return total > 0 ? sum / total : undefined;
}

/** The mean of a frame's changes to both its neighbours, with NaN where a cell was followed to neither. */
export function flickerMap({ width, height }: Plane, both: readonly Changes[]): Plane {
  const data = new Float32Array(width * height);
  for (let i = 0; i < data.length; i++) {
    let sum = 0;
    let total = 0;
    for (const { sizes, weights } of both) {
      sum += weights[i] * sizes[i];
      total += weights[i];
    }
    data[i] = total > 0.1 ? sum / total : Number.NaN;
  }
  return { width, height, data };
}

/** The slow part of one shot's log scales, about its own mean. A line is fitted round each frame, so a ramp stays whole. */
export function slowPart(scales: readonly number[]): number[] {
  // A line through a few frames would follow their flicker.
  if (scales.length < SLOW / 2) return scales.map(() => 0);
  const slow = scales.map((_, place) => {
    let [total, times, squares, sum, products] = [0, 0, 0, 0, 0];
    for (let i = Math.max(place - 3 * SLOW, 0); i <= Math.min(place + 3 * SLOW, scales.length - 1); i++) {
      const weight = Math.exp(-0.5 * ((i - place) / SLOW) ** 2);
      total += weight;
      times += weight * (i - place);
      squares += weight * (i - place) ** 2;
      sum += weight * scales[i];
      products += weight * (i - place) * scales[i];
    }
    return (squares * sum - times * products) / (total * squares - times * times);
  });
  const mean = slow.reduce((sum, value) => sum + value, 0) / slow.length;
  return slow.map((value) => value - mean);
}
