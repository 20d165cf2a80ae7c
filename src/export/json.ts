// The command line's JSON. `src/sets/read-results.ts` reads it back.
import { meanMetrics } from "../depth/metrics.ts";
import { describeProtocol } from "../depth/protocol.ts";
import { compareModels } from "../sets/compare-models.ts";
import { type Evaluation, RESULTS_VERSION, type Results } from "../sets/results.ts";
import { summariseCorrections, summariseDetections } from "../sets/summaries.ts";

export function resultsJson(results: Results): string {
  const { command, frameCount, shard, protocol, readings, skipped, withoutTruth, unpaired } = results;
  const run = { formatVersion: RESULTS_VERSION, command, frameCount, shard, protocol, readings };
  return `${JSON.stringify({ ...run, ...body(results), skipped, withoutTruth, unpaired }, null, 2)}\n`;
}

function body(results: Results): object {
  if (results.command === "evaluate") return evaluationBody(results);
  const { detector, mode, calibration, align, frames } = results;
  const settings = { detector, mode, calibration, align, description: describeProtocol(results.protocol, align) };
  if (results.command === "detect") {
    return { ...settings, threshold: results.threshold, ...summariseDetections(results), frames };
  }
  return { ...settings, iterations: results.iterations, scores: summariseCorrections(results), frames };
}

function evaluationBody(evaluation: Evaluation): object {
  const models = evaluation.models.map(({ model, align, frames }) => ({
    model,
    align,
    description: describeProtocol(evaluation.protocol, align),
    mean: meanMetrics(frames) ?? null,
    frames,
    skipped: evaluation.skipped,
  }));
  return models.length === 1 ? models[0] : { comparisons: compareModels(evaluation), models };
}
