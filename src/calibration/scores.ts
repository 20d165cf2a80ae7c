// AbsRel and RMSE of one frame under many calibrations, which is where a study spends its time.
import { type Calibration, calibratedValue, type DepthLimits } from "./calibration.ts";
import type { Pairs } from "./pairs.ts";
import { type Sums, sumPoints } from "./sums.ts";

export interface Score {
  readonly absRel: number;
  readonly rmse: number;
}

/** The mean of frames' scores, which is a set's score. */
export function meanScore(scores: readonly Score[]): Score {
  const mean = (key: keyof Score) => scores.reduce((sum, score) => sum + score[key], 0) / scores.length;
  return { absRel: mean("absRel"), rmse: mean("rmse") };
}

/** The same figures as `computeMetrics` gives after `applyCalibration`. */
export function createScorer(pairs: Pairs, limits: DepthLimits): (calibration: Calibration) => Score {
  let summary: Summary | undefined;
  return (calibration) => {
    const { alpha, beta, space, holds } = calibration;
    if (space !== "depth" || holds !== "depth") return scorePixels(pairs, calibration, limits);
    summary ??= summarise(pairs);
    const clamps = alpha * summary.least + beta < limits.minDepth || alpha * summary.greatest + beta > limits.maxDepth;
    return clamps ? scorePixels(pairs, calibration, limits) : scoreLine(pairs, summary, alpha, beta);
  };
}

function scorePixels({ prediction, reference }: Pairs, calibration: Calibration, limits: DepthLimits): Score {
  const { minDepth, maxDepth } = limits;
  let absRel = 0;
  let squares = 0;
  for (let i = 0; i < reference.length; i++) {
    const depth = calibratedValue(prediction[i], calibration);
    const error = Math.min(Math.max(depth, minDepth), maxDepth) - reference[i];
    absRel += Math.abs(error) / reference[i];
    squares += error * error;
  }
  return { absRel: absRel / reference.length, rmse: Math.sqrt(squares / reference.length) };
}

/** Neighbouring pixels are alike, so most runs of this many lie wholly on one side of a line, and add up at once. */
const RUN = 24;
const RUN_FIELDS = 6;

interface Summary {
  readonly sums: Sums;
  readonly least: number;
  readonly greatest: number;
  /** For each run: the least and greatest prediction and reference, Σ prediction / reference, and Σ 1 / reference. */
  readonly runs: Float64Array;
}

function summarise({ prediction: x, reference: y }: Pairs): Summary {
  const runs = new Float64Array(Math.ceil(x.length / RUN) * RUN_FIELDS);
  let least = x[0];
  let greatest = x[0];
  for (let start = 0, at = 0; start < x.length; start += RUN, at += RUN_FIELDS) {
    let xLow = x[start];
    let xHigh = xLow;
    let yLow = y[start];
    let yHigh = yLow;
    let ratios = 0;
    let weights = 0;
    for (let i = start, end = Math.min(start + RUN, x.length); i < end; i++) {
      if (x[i] < xLow) xLow = x[i];
      if (x[i] > xHigh) xHigh = x[i];
      if (y[i] < yLow) yLow = y[i];
      if (y[i] > yHigh) yHigh = y[i];
      const weight = 1 / y[i];
      ratios += x[i] * weight;
      weights += weight;
    }
    runs[at] = xLow;
    runs[at + 1] = xHigh;
    runs[at + 2] = yLow;
    runs[at + 3] = yHigh;
    runs[at + 4] = ratios;
    runs[at + 5] = weights;
    if (xLow < least) least = xLow;
    if (xHigh > greatest) greatest = xHigh;
  }
  return { sums: sumPoints({ x, y }), least, greatest, runs };
}

function scoreLine({ prediction: x, reference: y }: Pairs, summary: Summary, alpha: number, beta: number): Score {
  const { runs, sums } = summary;
  let absRel = 0;
  for (let start = 0, at = 0; start < x.length; start += RUN, at += RUN_FIELDS) {
    const end = Math.min(start + RUN, x.length);
    if (alpha * runs[at] + beta >= runs[at + 3] || alpha * runs[at + 1] + beta <= runs[at + 2]) {
      absRel += Math.abs(alpha * runs[at + 4] + beta * runs[at + 5] - (end - start));
    } else {
      for (let i = start; i < end; i++) absRel += Math.abs(alpha * x[i] + beta - y[i]) / y[i];
    }
  }
  const bias = alpha * sums.meanX + beta - sums.meanY;
  const spread = Math.max(alpha * alpha * sums.xx - 2 * alpha * sums.xy + sums.yy, 0) / sums.count;
  return { absRel: absRel / sums.count, rmse: Math.sqrt(spread + bias * bias) };
}
