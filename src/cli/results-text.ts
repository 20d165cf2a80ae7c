// A set's results for people to read.

import { describeCalibration } from "../core/fit/calibration.ts";
import { formatCount } from "../core/format-count.ts";
import { describeProtocol } from "../core/protocol.ts";
import { groupBy } from "../dataset/pairing/group-by.ts";
import {
  describeClamping,
  describeComparison,
  describeMissingCameras,
  type MeansTable,
  meansTable,
  setMeans,
} from "../export/means-table.ts";
import { compareModels } from "../scoring/compare-models.ts";
import type { ClassScores } from "../scoring/confusion.ts";
import { formatMetric, keysIn, METRIC_INFO, type MetricKey, type Metrics, statisticOf } from "../scoring/metrics.ts";
import { describeRanking, rankModels } from "../scoring/rank-models.ts";
import type { Corrections, Detections, Evaluation, Results } from "../scoring/results.ts";
import { summariseCorrections, summariseDetections, usualEvidence } from "../scoring/summaries.ts";
import { describeTooFar } from "../scoring/too-far.ts";
import { describeThreshold } from "../verdict/classes.ts";
import { describeVerdict } from "../verdict/sentences.ts";
import { formatTable } from "./terminal.ts";

function metricsText(rows: Readonly<Record<string, Metrics>>): string {
  const keys = keysIn(Object.values(rows));
  return formatTable([
    ["", ...keys.map((key) => METRIC_INFO[key].label)],
    ...Object.entries(rows).map(([label, metrics]) => [label, ...keys.map((key) => formatMetric(key, metrics[key]))]),
  ]);
}

const percent = (share: number) => `${(100 * share).toFixed(1)} %`;
const figure = (value: number | null) => value?.toFixed(3) ?? "–";

/** Takes one run, or one of `detect` or `correct` for each of several models. */
export function resultsText(...runs: readonly Results[]): string {
  const judged = runs.filter((run) => run.command !== "evaluate");
  if (judged.length < 2) return runText(runs[0]);
  return [...judged.map((run) => `== ${run.model} ==\n${runText(run)}`), rankingLines(judged).join("\n")].join("\n\n");
}

function rankingLines(runs: readonly (Detections | Corrections)[]): string[] {
  const ranking = rankModels(runs);
  if (ranking.length === 0) return ["No frame was judged for every model, so they cannot be ranked."];
  const rows = ranking.map(({ rank, model, predictedAbsRel, interval }) => [
    `${rank}. ${model}`,
    figure(predictedAbsRel),
    interval.map(figure).join(" to "),
  ]);
  return [
    formatTable([["Ranked with no truth", "Expected AbsRel", "Interval"], ...rows]),
    "",
    ...describeRanking(ranking),
  ];
}

function runText(results: Results): string {
  switch (results.command) {
    case "evaluate":
      return evaluationText(results);
    case "detect":
      return [...basisLines(results), ...detectionLines(results)].join("\n");
    case "correct":
      return [
        ...basisLines(results),
        ...metresLines(results),
        ...unmovedLines(results),
        ...correctionLines(results),
      ].join("\n");
  }
}

export function meansText({ sets, groups, caption }: MeansTable): string {
  const names = sets.flatMap(({ name, keys }) => keys.map((_, i) => (i === 0 ? name : "")));
  const headings = sets.flatMap(({ keys }) => keys.map((key) => METRIC_INFO[key].label));
  const head = [...(sets.length > 1 ? [["", ...names]] : []), ["", ...headings]];
  const body = groups.flatMap(({ rows }) => rows.map(({ model, cells }) => [model, ...cells.map(({ text }) => text)]));
  const lines = formatTable([...head, ...body]).split("\n");
  const top = lines.splice(0, head.length);
  const grouped = groups.flatMap(({ label, rows }) => [
    ...(label ? [`${label}:`] : []),
    ...lines.splice(0, rows.length),
  ]);
  return [...top, ...grouped, ...lines, "", caption].join("\n");
}

export function evaluationText(evaluation: Evaluation, columns?: readonly MetricKey[]): string {
  return [
    meansText(meansTable([setMeans(evaluation)], columns)),
    ...describeMissingCameras(evaluation),
    ...evaluation.models.flatMap(describeClamping),
    ...compareModels(evaluation).map(describeComparison),
  ].join("\n");
}

function basisLines({ frames, skipped, mode, calibration }: Detections | Corrections): string[] {
  const bases = new Map<string, number>();
  for (const { evidence } of frames) bases.set(evidence.views, (bases.get(evidence.views) ?? 0) + 1);
  const from = [...bases].map(([views, count]) => (bases.size > 1 ? `${count} from ${views}` : `from ${views}`));
  const moved = frames.some((frame) => "iterations" in frame && frame.unmoved === undefined);
  const done = `${moved ? "Corrected" : "Judged"} ${formatCount(frames.length, "frame")}`;
  return [
    `${[done, ...from].join(", ")}.${skipped.length > 0 ? ` ${skipped.length} skipped.` : ""}`,
    ...(mode === "shape-only" ? ["Only the shape is judged, and not the scale."] : []),
    ...(calibration ? [`The outputs describe ${describeCalibration(calibration)}.`] : []),
  ];
}

function detectionLines(detections: Detections): string[] {
  const { flagged, shares, mean, scores } = summariseDetections(detections);
  if (!flagged) return [];
  const { threshold, frames } = detections;
  const errors = `${percent(flagged.under)} too near (under-estimated), ${percent(flagged.over)} too far (over-estimated)`;
  const verdict = [`Predicted errors above ${describeThreshold(threshold)}: ${errors}.`];
  if (shares) {
    const { restsOn, stronger } = describeVerdict(shares, threshold, usualEvidence(frames));
    verdict.push(
      `Besides, ${percent(shares.doubtful)} is doubtful: probably wrong, in an unknown direction. ` +
        `${percent(shares.right)} is likely right, and for ${percent(shares.cannotTell)} the detector cannot tell.`,
      ...scaleLines(frames),
      ...tooFarLines(detections),
      stronger ? `${restsOn} ${stronger}` : restsOn,
    );
  }
  if (!mean || !scores) return verdict;
  const classRow = (label: string, { precision, recall, f1, random }: ClassScores) => [
    label,
    ...[precision, recall, f1, random].map(figure),
  ];
  const oracle = `${figure(scores.oracleShare)} (AUSE ${scores.ause.toFixed(4)}, AURG ${scores.aurg.toFixed(4)})`;
  return [
    ...verdict,
    "",
    formatTable([
      ["Against the truth", "Precision", "Recall", "F1", "Random baseline"],
      classRow("too near", scores.under),
      classRow("too far", scores.over),
      ["mean", "", "", figure(scores.f1), figure(scores.randomF1)],
    ]),
    `Flagged: ${percent(scores.flagged)} of the scored pixels. Share of the oracle's gain: ${oracle}.`,
    "",
    metricsText({ prediction: mean }),
    "",
    scoredOn(scores.frames, detections),
  ];
}

function tooFarLines({ frames, protocol: { tooFar } }: Detections): string[] {
  const expected = frames.flatMap(({ predictedTooFar }) => predictedTooFar ?? []);
  if (!tooFar || expected.length === 0) return [];
  const [mean, worst] = (["mean", "worst"] as const).map((statistic) =>
    percent(statisticOf(expected, statistic, "lower")),
  );
  return [`${describeTooFar(tooFar)} The detector expects ${mean}, and ${worst} in the worst frame.`];
}

/** Each frame has a scale of its own, so a set quotes its middle one. */
function scaleLines(frames: Detections["frames"]): string[] {
  const judged = frames.flatMap(({ name, scale }) => (scale ? { name, ...scale } : []));
  const middle = judged.sort((a, b) => a.likeliest - b.likeliest).at(judged.length >> 1);
  if (!middle) return [];
  const subject = frames.length === 1 ? "Scale" : `Scale of the median frame, ${middle.name}`;
  return [`${subject}: ${middle.statement}.`];
}

function metresLines({ frames, mode }: Corrections): string[] {
  const count = frames.filter(({ inMetres }) => inMetres).length;
  if (mode === "metric" || count === 0) return [];
  if (count === frames.length) return ["The measured depth gives the scale, so the corrected depth is in metres."];
  return [
    `${count} of ${frames.length} maps had measured depth, and ${count === 1 ? "was" : "were"} written in metres. ` +
      "The rest keep the prediction's own kind, as NAME.json says.",
  ];
}

function unmovedLines({ frames }: Corrections): string[] {
  const unmoved = frames.flatMap((frame) => frame.unmoved ?? []);
  return [...groupBy(unmoved, String)].map(([sentences, { length }]) =>
    frames.length === 1
      ? `The map was written uncorrected. ${sentences}`
      : `${length} of ${frames.length} maps ${length === 1 ? "was" : "were"} written uncorrected. ${sentences}`,
  );
}

function correctionLines(corrections: Corrections): string[] {
  const scores = summariseCorrections(corrections);
  if (!scores) return [];
  const { before, after, worse, frames } = scores;
  const verdict = after.absRel > before.absRel ? "The correction made the depth worse. " : "";
  return [
    "",
    metricsText({ before, after }),
    "",
    `${verdict}AbsRel rose in ${formatCount(worse, "frame")}.`,
    scoredOn(frames, corrections),
  ];
}

function scoredOn(frames: number, { protocol, align }: Detections | Corrections): string {
  return `Scored on ${formatCount(frames, "frame")}. ${describeProtocol(protocol, align)}.`;
}
