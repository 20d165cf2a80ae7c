// The field's metrics of depth against truth.
import { mix } from "../core/ramp.ts";
import { inBlocks, simd, sumsOf } from "../core/simd/simd.ts";

export const METRIC_KEYS = [
  "absRel",
  "sqRel",
  "rmse",
  "rmseLog",
  "log10",
  "silog",
  "delta1",
  "delta2",
  "delta3",
  "coverage",
] as const;

/** They cost several times as much as the rest, so a protocol has to ask for them. */
export const SHAPE_KEYS = ["boundaryF1", "pointRel", "normalDegrees"] as const;
export const EXTRA_KEYS = [...SHAPE_KEYS, "tooFar"] as const;
export const ALL_METRIC_KEYS = [...METRIC_KEYS, ...EXTRA_KEYS] as const;

export type BasicKey = (typeof METRIC_KEYS)[number];
export type ExtraKey = (typeof EXTRA_KEYS)[number];
export type MetricKey = BasicKey | ExtraKey;

/** As BTS defines them. `coverage` is the share of the truth's valid pixels that were scored. */
export type Metrics = Readonly<Record<BasicKey, number> & Partial<Record<ExtraKey, number>>>;

export const METRIC_INFO: Record<MetricKey, { readonly label: string; readonly better: "lower" | "higher" }> = {
  absRel: { label: "AbsRel", better: "lower" },
  sqRel: { label: "SqRel", better: "lower" },
  rmse: { label: "RMSE", better: "lower" },
  rmseLog: { label: "RMSE log", better: "lower" },
  log10: { label: "log10", better: "lower" },
  silog: { label: "SILog", better: "lower" },
  delta1: { label: "δ1", better: "higher" },
  delta2: { label: "δ2", better: "higher" },
  delta3: { label: "δ3", better: "higher" },
  coverage: { label: "Coverage", better: "higher" },
  boundaryF1: { label: "Boundary F1", better: "higher" },
  pointRel: { label: "Point Rel", better: "lower" },
  normalDegrees: { label: "Normals (°)", better: "lower" },
  tooFar: { label: "Too far", better: "lower" },
};

export function formatMetric(key: MetricKey, value: number | undefined): string {
  return value?.toFixed(key === "silog" || key === "normalDegrees" ? 2 : 3) ?? "–";
}

/** The basic metrics, and the others that any of these has. */
export function keysIn(scores: readonly (Metrics | undefined)[]): MetricKey[] {
  return [...METRIC_KEYS, ...EXTRA_KEYS.filter((key) => scores.some((score) => score?.[key] !== undefined))];
}

/** Over the pixels where both are positive; undefined where there is none. Both are in metres and of one size. */
export function computeMetrics(prediction: Float32Array, truth: Float32Array): Metrics | undefined {
  return clampedMetrics(prediction, truth, Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY)?.metrics;
}

/** The same for truth between the limits, with the prediction clamped to them. It also counts the pixels that both cover, and the clamped ones. */
export function clampedMetrics(prediction: Float32Array, truth: Float32Array, low: number, high: number) {
  return metricsOfParts([[prediction, truth]], low, high);
}

/** The same for maps that come a part at a time. Nothing that makes a part may use the SIMD loops' sums. */
export function metricsOfParts(parts: Iterable<readonly [Float32Array, Float32Array]>, low: number, high: number) {
  const sums = sumsOf(() => {
    for (const part of parts) inBlocks(part, (count) => simd.sumErrors(count, low, high));
  });
  const [valid, pixels, clamped, count, outside1, outside2, outside3] = sums;
  if (count === 0) return undefined;
  const [absRel, sqRel, square, log, logSquare, logAbs] = sums.subarray(7).map((sum) => sum / count);
  const metrics: Metrics = {
    absRel,
    sqRel,
    rmse: Math.sqrt(square),
    rmseLog: Math.sqrt(logSquare),
    log10: logAbs / Math.LN10,
    silog: 100 * Math.sqrt(Math.max(logSquare - log ** 2, 0)),
    delta1: (count - outside1) / count,
    delta2: (count - outside2) / count,
    delta3: (count - outside3) / count,
    coverage: count / valid,
  };
  return { metrics, pixels, clamped };
}

/** What stands for a set's frames: their mean, or the figure that 95 % of them, or all, are at least as good as. */
export const STATISTICS = ["mean", "p95", "worst"] as const;
export type Statistic = (typeof STATISTICS)[number];

/** For one value or more. The percentile lies between two ranks, as NumPy's does. */
export function statisticOf(values: readonly number[], statistic: Statistic, better: "lower" | "higher"): number {
  if (statistic === "mean") return values.reduce((sum, value) => sum + value, 0) / values.length;
  const bestFirst = values.toSorted((a, b) => (better === "lower" ? a - b : b - a));
  const rank = (statistic === "worst" ? 1 : 0.95) * (values.length - 1);
  return mix(bestFirst[Math.floor(rank)], bestFirst[Math.ceil(rank)], rank % 1);
}

/** Each metric's statistic, over the frames that have that metric. */
export function summariseMetrics(frames: readonly Metrics[], statistic: Statistic): Metrics | undefined {
  if (frames.length === 0) return undefined;
  const figureOf = (key: MetricKey) =>
    statisticOf(
      frames.map((frame) => frame[key]).filter((value) => value !== undefined),
      statistic,
      METRIC_INFO[key].better,
    );
  return Object.fromEntries(keysIn(frames).map((key) => [key, figureOf(key)])) as Metrics;
}

/** A set's figure is the plain mean of its frames' figures, not a pool of their pixels. */
export function meanMetrics(frames: readonly Metrics[]): Metrics | undefined {
  return summariseMetrics(frames, "mean");
}
