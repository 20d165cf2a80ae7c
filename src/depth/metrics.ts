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

export type MetricKey = (typeof METRIC_KEYS)[number];

/** As BTS defines them. `coverage` is the share of the truth's valid pixels that were scored. */
export type Metrics = Readonly<Record<MetricKey, number>>;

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
};

export function formatMetric(key: MetricKey, value: number): string {
  return value.toFixed(key === "silog" ? 2 : 3);
}

/** Over the pixels where both are positive; undefined where there is none. Both are in metres and of one size. */
export function computeMetrics(prediction: Float32Array, truth: Float32Array): Metrics | undefined {
  let valid = 0;
  let count = 0;
  let absRel = 0;
  let sqRel = 0;
  let square = 0;
  let log = 0;
  let logSquare = 0;
  let logAbs = 0;
  let delta1 = 0;
  let delta2 = 0;
  let delta3 = 0;
  for (let i = 0; i < truth.length; i++) {
    const g = truth[i];
    if (!(g > 0)) continue;
    valid++;
    const p = prediction[i];
    if (!(p > 0)) continue;
    count++;
    const error = p - g;
    const logError = Math.log(p / g);
    // Rounded to the maps' own precision, so that a stored ratio of exactly 1.25 is not "below 1.25".
    const ratio = Math.fround(p > g ? p / g : g / p);
    absRel += Math.abs(error) / g;
    sqRel += (error * error) / g;
    square += error * error;
    log += logError;
    logSquare += logError * logError;
    logAbs += Math.abs(logError);
    if (ratio < 1.25) delta1++;
    if (ratio < 1.25 ** 2) delta2++;
    if (ratio < 1.25 ** 3) delta3++;
  }
  if (count === 0) return undefined;
  return {
    absRel: absRel / count,
    sqRel: sqRel / count,
    rmse: Math.sqrt(square / count),
    rmseLog: Math.sqrt(logSquare / count),
    log10: logAbs / count / Math.LN10,
    silog: 100 * Math.sqrt(Math.max(logSquare / count - (log / count) ** 2, 0)),
    delta1: delta1 / count,
    delta2: delta2 / count,
    delta3: delta3 / count,
    coverage: count / valid,
  };
}

/** A set's figure is the plain mean of its frames' figures, not a pool of their pixels. */
export function meanMetrics(frames: readonly Metrics[]): Metrics | undefined {
  if (frames.length === 0) return undefined;
  const mean = (key: MetricKey) => frames.reduce((sum, frame) => sum + frame[key], 0) / frames.length;
  return Object.fromEntries(METRIC_KEYS.map((key) => [key, mean(key)])) as Metrics;
}
