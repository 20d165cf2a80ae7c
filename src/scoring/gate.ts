// The limits of --fail-above and --fail-below, and whether a run keeps to them.
import { InputError } from "../core/input-error.ts";
import { ALL_METRIC_KEYS, METRIC_INFO, type MetricKey, STATISTICS, type Statistic, statisticOf } from "./metrics.ts";
import type { DetectedFrame, Detections, Evaluation } from "./results.ts";

/** What a verdict says of a frame with no truth. */
const VERDICT_FIGURES = {
  predictedAbsRel: (frame) => frame.predictedAbsRel,
  predictedTooFar: (frame) => frame.predictedTooFar,
  wrong: ({ shares }) => shares && shares.under + shares.over + shares.doubtful,
  under: ({ flagged }) => flagged.under,
  over: ({ flagged }) => flagged.over,
  doubtful: ({ shares }) => shares?.doubtful,
  cannotTell: ({ shares }) => shares?.cannotTell,
  right: ({ shares }) => shares?.right,
} satisfies Record<string, (frame: DetectedFrame) => number | undefined>;

type VerdictKey = keyof typeof VERDICT_FIGURES;
export type GateKey = MetricKey | VerdictKey;

/** Where a detection has no truth, a limit on one of these metrics holds for the detector's estimate of it. */
export const ESTIMATES: Partial<Record<GateKey, VerdictKey>> = { absRel: "predictedAbsRel", tooFar: "predictedTooFar" };

/** The figure must not pass the value on its worse side: above for an error, and below for a score. */
export interface Limit {
  readonly metric: GateKey;
  readonly statistic: Statistic;
  readonly value: number;
}

export function isVerdictKey(key: GateKey): key is VerdictKey {
  return key in VERDICT_FIGURES;
}

function betterSide(key: GateKey): "lower" | "higher" {
  return isVerdictKey(key) ? (key === "right" ? "higher" : "lower") : METRIC_INFO[key].better;
}

/** Reads "absRel=0.13,worst.rmse=0.5". A limit on the wrong side would pass the worst models, so it is refused. */
export function parseLimits(text: string, side: "above" | "below"): Limit[] {
  const keys = [...ALL_METRIC_KEYS, ...(Object.keys(VERDICT_FIGURES) as VerdictKey[])];
  const allowed = keys.filter((key) => (betterSide(key) === "lower") === (side === "above"));
  return text.split(",").map((part) => {
    const [, prefix = "mean", name, number] = /^\s*(?:(\w+)\.)?(\w+)\s*=\s*(\S+)\s*$/.exec(part.toLowerCase()) ?? [];
    const metric = allowed.find((key) => key.toLowerCase() === name);
    const statistic = STATISTICS.find((known) => known === prefix);
    const value = Number(number);
    if (metric && statistic && Number.isFinite(value)) return { metric, statistic, value };
    throw new InputError(
      `"${part}" is not METRIC=NUMBER, p95.METRIC=NUMBER or worst.METRIC=NUMBER with one of ${allowed.join(", ")}.`,
    );
  });
}

/** One sentence for each reason to fail. Frames that were lost fail it too, or a broken model could pass on the rest. */
export function gateFailures(results: Evaluation | Detections, limits: readonly Limit[]): string[] {
  const { skipped, unpaired } = results;
  const lost = skipped.length + unpaired.filter(({ lostFrame }) => lostFrame).length;
  const failures = lost > 0 ? [`Not every frame was scored: ${lost} skipped or unpaired.`] : [];
  if (results.command === "evaluate") {
    for (const { model, frames } of results.models) {
      const figureOf = (frame: (typeof frames)[number], key: GateKey) => (isVerdictKey(key) ? undefined : frame[key]);
      failures.push(...limits.flatMap((limit) => breach(model, frames, figureOf, limit, results.shard)));
    }
    return failures;
  }
  const { model = "The prediction", frames, shard } = results;
  const hasTruth = frames.some(({ scores }) => scores);
  const figureOf = (frame: DetectedFrame, key: GateKey) =>
    isVerdictKey(key) ? VERDICT_FIGURES[key](frame) : frame.scores?.metrics[key];
  const held = limits.map((limit) => ({ ...limit, metric: (!hasTruth && ESTIMATES[limit.metric]) || limit.metric }));
  return [...failures, ...held.flatMap((limit) => breach(model, frames, figureOf, limit, shard))];
}

function breach<Frame extends { readonly name: string }>(
  model: string,
  frames: readonly Frame[],
  figureOf: (frame: Frame, key: GateKey) => number | undefined,
  { metric, statistic, value }: Limit,
  shard: unknown,
): string[] {
  const values = frames.map((frame) => figureOf(frame, metric)).filter((figure) => figure !== undefined);
  // A shard may well hold none of the frames that have it.
  if (values.length === 0) return shard ? [] : [`${model}: No frame has a ${metric}, so its limit cannot be checked.`];
  const better = betterSide(metric);
  const figure = statisticOf(values, statistic, better);
  if (better === "lower" ? figure <= value : figure >= value) return [];
  const name = statistic === "mean" ? metric : `${statistic}.${metric}`;
  const worst = statisticOf(values, "worst", better);
  const culprit = frames.find((frame) => figureOf(frame, metric) === worst)?.name;
  const passed = `${better === "lower" ? "above" : "below"} ${value}`;
  return [`${model}: ${name} is ${figure.toPrecision(6)}, ${passed}. The worst frame is ${culprit}.`];
}
