// A set's results as a table for a spreadsheet.
import Papa from "papaparse";
import { type Alignment, describeProtocol } from "../core/protocol.ts";
import { detectorScores } from "../scoring/confusion.ts";
import { keysIn, type Metrics } from "../scoring/metrics.ts";
import type { DetectedFrame, Results, Row } from "../scoring/results.ts";

type Cells = Record<string, string | number | null | undefined>;

/** A row for each frame and model. A skipped frame has a row too, with the cause under `skipped`. */
export function resultsCsv(...runs: readonly Results[]): string {
  const skipped = runs.flatMap((run) => {
    const model = runs.length > 1 && run.command !== "evaluate" && { model: run.model };
    return run.skipped.map(({ name, index, reason }) => ({ index, cells: { name, ...model, skipped: reason } }));
  });
  const rows = [...runs.flatMap(frameRows), ...skipped]
    .sort((a, b) => a.index - b.index)
    .map(({ cells }): Cells => cells);
  const fields = new Set(["name", ...rows.flatMap((cells) => Object.keys(cells))]);
  fields.delete("skipped");
  // A spreadsheet would run a name that starts like a formula. Papa's own pattern misses one with a line break.
  const options = { escapeFormulae: /^[=+\-@\t\r]/, newline: "\n" };
  return `${Papa.unparse({ fields: [...fields, "skipped"], data: rows }, options)}\n`;
}

function frameRows(results: Results): { index: number; cells: Cells }[] {
  const row = ({ name, index }: Row, cells: Cells, align: Alignment, last: Cells = {}) => ({
    index,
    cells: { name, ...cells, protocol: describeProtocol(results.protocol, align), ...last },
  });
  switch (results.command) {
    case "evaluate":
      return results.models.flatMap(({ model, align, frames }) =>
        frames.map((frame) => {
          const { pixels, clamped, fit } = frame;
          return row(
            frame,
            { model, ...metricCells(frame), pixels, clamped, alpha: fit?.alpha, beta: fit?.beta },
            align,
          );
        }),
      );
    case "detect":
      return results.frames.map((frame) => {
        const { value, unit } = results.threshold;
        const { doubtful, cannotTell, right: likelyRight } = frame.shares ?? {};
        const last = {
          model: results.model,
          doubtful,
          cannotTell,
          likelyRight,
          scaleLow: frame.scale?.low,
          scaleHigh: frame.scale?.high,
          ...(results.protocol.tooFar && { predictedTooFar: frame.predictedTooFar }),
        };
        return row(frame, { threshold: value, unit, ...detectionCells(frame) }, results.align, last);
      });
    case "correct":
      return results.frames.map((frame) => {
        const { iterations, scores } = frame;
        const cells = { iterations, ...metricCells(scores?.before, "Before"), ...metricCells(scores?.after, "After") };
        return row(frame, cells, results.align, { model: results.model, inMetres: frame.inMetres?.toString() });
      });
  }
}

function metricCells(metrics: Metrics | undefined, suffix = ""): Cells {
  return Object.fromEntries(keysIn([metrics]).map((key) => [key + suffix, metrics?.[key]]));
}

function detectionCells({ flagged, predictedAbsRel, evidence, scores }: DetectedFrame): Cells {
  const detector = scores && detectorScores(scores.confusion);
  return {
    evidence: evidence.views,
    flaggedUnder: flagged.under,
    flaggedOver: flagged.over,
    predictedAbsRel,
    precisionUnder: detector?.under.precision,
    precisionOver: detector?.over.precision,
    recallUnder: detector?.under.recall,
    recallOver: detector?.over.recall,
    f1: detector?.f1,
    ause: scores?.ause,
    aurg: scores?.aurg,
    ...metricCells(scores?.metrics),
  };
}
