// The difference between two models, with its interval.
import { seededRandom } from "../core/random.ts";
import { groupBy } from "../dataset/pairing/group-by.ts";
import { keysIn, METRIC_INFO, METRIC_KEYS, type MetricKey } from "./metrics.ts";
import type { Evaluation } from "./results.ts";

const RESAMPLES = 2000;
const NORMAL_BOUND = 1.96;

export interface Difference {
  /** The mean of a − b. */
  readonly difference: number;
  /** 95 %, or null with one frame. */
  readonly interval: readonly [low: number, high: number] | null;
}

/**
 * A percentile bootstrap over frames, which both lists hold in one order, or over `scenes`, which are lists of places
 * in them. It is seeded, so it repeats exactly.
 */
export function pairedDifference(a: readonly number[], b: readonly number[], scenes?: readonly number[][]): Difference {
  const groups = scenes ?? a.map((_, i) => [i]);
  const gaps = Float64Array.from(groups, (group) => group.reduce((sum, i) => sum + (a[i] - b[i]), 0));
  const sizes = Int32Array.from(groups, ({ length }) => length);
  const count = gaps.length;
  const difference = gaps.reduce((sum, gap) => sum + gap, 0) / a.length;
  if (count < 2) return { difference, interval: null };
  const random = seededRandom(1);
  const means = Float64Array.from({ length: RESAMPLES }, () => {
    let [sum, frames] = [0, 0];
    for (let k = 0; k < count; k++) {
      const drawn = Math.floor(random() * count);
      sum += gaps[drawn];
      frames += sizes[drawn];
    }
    return sum / frames;
  }).sort();
  const tail = RESAMPLES * 0.025;
  const [low, high] = [means[tail - 1], means[RESAMPLES - tail]];
  if (!scenes) return { difference, interval: [low, high] };
  // Resamples of a few scenes spread too little, so the interval is stretched to the width that Student's t gives.
  const deviation = Math.sqrt(means.reduce((sum, mean) => sum + (mean - difference) ** 2, 0) / RESAMPLES);
  const width = 2 * studentBound(count - 1) * deviation * Math.sqrt(count / (count - 1));
  const stretch = high > low ? Math.max(width / (high - low), 1) : 1;
  return {
    difference,
    interval: [difference + stretch * (low - difference), difference + stretch * (high - difference)],
  };
}

/** The 97.5 % quantile of Student's t: tabled for few degrees of freedom, and then by Fisher's series. */
function studentBound(freedom: number): number {
  const series = NORMAL_BOUND + 2.372 / freedom + 2.823 / freedom ** 2 + 2.556 / freedom ** 3;
  return [12.706, 4.303, 3.182, 2.776][freedom - 1] ?? series;
}

/** The frames' places, by subfolder or else by what stands before the number that ends a name. Undefined with no scenes. */
export function scenesOf(names: readonly string[]): number[][] | undefined {
  const groupsOf = (keys: readonly string[]) => [...groupBy(keys.keys(), (i) => keys[i]).values()];
  const folders = names.map((name) => name.slice(0, Math.max(name.lastIndexOf("/"), 0)));
  const byFolder = groupsOf(folders);
  // Some models write a folder for each frame.
  if (names.length > 1 && byFolder.length === names.length) return scenesOf(folders);
  const scenes = byFolder.length > 1 ? byFolder : groupsOf(names.map((name) => name.replace(/[\d.]+\D*$/, "")));
  return scenes.length > 1 && scenes.length < names.length ? scenes : undefined;
}

export interface Comparison extends Difference {
  readonly model: string;
  readonly baseline: string;
  readonly metric: MetricKey;
  /** The share of frames on which the model beats the baseline. */
  readonly wins: number;
  /** How many the bootstrap drew from. Absent where it drew frames. */
  readonly scenes?: number;
  /** Whether both were aligned in the same way, and had the same help from a sensor. */
  readonly alike: boolean;
}

/** Each further model against the first, in AbsRel, RMSE and any metric that the protocol adds. */
export function compareModels({ models: [baseline, ...others] }: Evaluation): Comparison[] {
  const metrics = ["absRel", "rmse", ...keysIn(baseline.frames).slice(METRIC_KEYS.length)] as const;
  return others.flatMap(({ model, frames, align, sensor }) =>
    metrics.flatMap((metric) => {
      const shared = [...frames.keys()].filter((i) =>
        [frames, baseline.frames].every((rows) => rows[i][metric] !== undefined),
      );
      if (shared.length === 0) return [];
      const [own, base] = [frames, baseline.frames].map((rows) => shared.map((i) => rows[i][metric] ?? 0));
      const sign = METRIC_INFO[metric].better === "lower" ? 1 : -1;
      const wins = own.filter((value, i) => sign * value < sign * base[i]).length / own.length;
      const scenes = scenesOf(shared.map((i) => frames[i].name));
      const alike = align === baseline.align && sensor === baseline.sensor;
      const difference = pairedDifference(own, base, scenes);
      return { model, baseline: baseline.model, metric, ...difference, wins, scenes: scenes?.length, alike };
    }),
  );
}
