// The command line's JSON. `readResults` reads it back.

import { describeProtocol } from "../core/protocol.ts";
import { compareModels } from "../scoring/compare-models.ts";
import { STATISTICS, summariseMetrics } from "../scoring/metrics.ts";
import { rankModels } from "../scoring/rank-models.ts";
import type { Evaluation, RESULTS_VERSION, Results } from "../scoring/results.ts";
import { meanPredictedAbsRel, summariseCorrections, summariseDetections } from "../scoring/summaries.ts";

/** Takes one run, or one of `detect` or `correct` for each of several models. */
export function resultsJson(...runs: readonly Results[]): string {
  const { command, frameCount, shard, protocol, readings, skipped, withoutTruth, unpaired } = runs[0];
  const formatVersion: typeof RESULTS_VERSION = 1;
  const run = { formatVersion, command, frameCount, shard, protocol, readings };
  const judged = runs.filter((one) => one.command !== "evaluate");
  const content =
    judged.length > 1
      ? { ranking: rankModels(judged), models: judged.map((one) => ({ ...body(one), skipped: one.skipped })) }
      : { ...body(runs[0]), skipped };
  return `${JSON.stringify({ ...run, ...content, withoutTruth, unpaired }, null, 2)}\n`;
}

function body(results: Results): object {
  if (results.command === "evaluate") return evaluationBody(results);
  const { model, detector, mode, calibration, align, frames } = results;
  const settings = {
    model,
    detector,
    mode,
    calibration,
    align,
    description: describeProtocol(results.protocol, align),
    predictedAbsRel: meanPredictedAbsRel(frames),
  };
  if (results.command === "detect") {
    return { ...settings, threshold: results.threshold, ...summariseDetections(results), frames };
  }
  return { ...settings, iterations: results.iterations, scores: summariseCorrections(results), frames };
}

function evaluationBody(evaluation: Evaluation): object {
  const { reference, outside, protocol, skipped } = evaluation;
  const models = evaluation.models.map(({ model, align, calibration, sensor, frames }) => ({
    model,
    align,
    calibration,
    sensor,
    description: describeProtocol(protocol, align),
    ...Object.fromEntries(STATISTICS.map((statistic) => [statistic, summariseMetrics(frames, statistic) ?? null])),
    frames,
    skipped,
  }));
  return {
    reference,
    ...(models.length === 1 ? models[0] : { comparisons: compareModels(evaluation), models }),
    outside,
  };
}
