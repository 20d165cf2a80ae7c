// AbsRel and RMSE of one frame under many calibrations, which is where a study spends its time.
import type { Calibration, DepthLimits } from "./calibration.ts";
import { extentOf, invert, type Pairs } from "./pairs.ts";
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
  const { prediction, reference } = pairs;
  let inverted: Float32Array | undefined;
  let summary: Summary | undefined;
  return (calibration) => {
    const { alpha, beta, space, holds } = calibration;
    if (holds !== space) {
      inverted ??= invert(prediction);
      return scorePixels(inverted, reference, calibration, limits);
    }
    if (space === "inverse") return scorePixels(prediction, reference, calibration, limits);
    summary ??= summarise(pairs);
    const clamps = alpha * summary.least + beta < limits.minDepth || alpha * summary.greatest + beta > limits.maxDepth;
    return clamps ? scorePixels(prediction, reference, calibration, limits) : scoreLine(summary, alpha, beta);
  };
}

function scorePixels(x: Float32Array, reference: Float32Array, calibration: Calibration, limits: DepthLimits): Score {
  const { alpha, beta } = calibration;
  const inDepth = calibration.space === "depth";
  const low = inDepth ? limits.minDepth : 1 / limits.maxDepth;
  const high = inDepth ? limits.maxDepth : 1 / limits.minDepth;
  let absRel = 0;
  let squares = 0;
  for (let i = 0; i < x.length; i++) {
    let fitted = alpha * x[i] + beta;
    if (fitted < low) fitted = low;
    else if (fitted > high) fitted = high;
    const error = (inDepth ? fitted : 1 / fitted) - reference[i];
    absRel += Math.abs(error) / reference[i];
    squares += error * error;
  }
  return { absRel: absRel / x.length, rmse: Math.sqrt(squares / x.length) };
}

/** Neighbouring pixels are alike, so most runs of this many lie wholly on one side of a line, and add up at once. */
const RUN = 32;
const RUN_FIELDS = 6;

interface Summary {
  readonly sums: Sums;
  readonly least: number;
  readonly greatest: number;
  /** For each pixel: prediction / reference, and 1 / reference. Its relative error is α and β times these, less 1. */
  readonly terms: Float64Array;
  /** For each run: the least and greatest prediction and reference, and the sums of the two terms. */
  readonly runs: Float64Array;
}

function summarise({ prediction: x, reference: y }: Pairs): Summary {
  const runs = new Float64Array(Math.floor(x.length / RUN) * RUN_FIELDS);
  const terms = new Float64Array(2 * x.length);
  for (let i = 0; i < x.length; i++) {
    const weight = 1 / y[i];
    terms[2 * i] = x[i] * weight;
    terms[2 * i + 1] = weight;
  }
  for (let start = 0, at = 0; at < runs.length; start += RUN, at += RUN_FIELDS) {
    let xLow = x[start];
    let xHigh = xLow;
    let yLow = y[start];
    let yHigh = yLow;
    let ratios = 0;
    let weights = 0;
    for (let i = start; i < start + RUN; i++) {
      if (x[i] < xLow) xLow = x[i];
      if (x[i] > xHigh) xHigh = x[i];
      if (y[i] < yLow) yLow = y[i];
      if (y[i] > yHigh) yHigh = y[i];
      ratios += terms[2 * i];
      weights += terms[2 * i + 1];
    }
    runs[at] = xLow;
    runs[at + 1] = xHigh;
    runs[at + 2] = yLow;
    runs[at + 3] = yHigh;
    runs[at + 4] = ratios;
    runs[at + 5] = weights;
  }
  const [least, greatest] = extentOf(x);
  return { sums: sumPoints({ x, y }), least, greatest, terms, runs };
}

function scoreLine({ runs, terms, sums }: Summary, alpha: number, beta: number): Score {
  let absRel = 0;
  let i = 0;
  for (let at = 0; at < runs.length; at += RUN_FIELDS) {
    const end = i + 2 * RUN;
    if (alpha * runs[at] + beta >= runs[at + 3] || alpha * runs[at + 1] + beta <= runs[at + 2]) {
      absRel += Math.abs(alpha * runs[at + 4] + beta * runs[at + 5] - RUN);
      i = end;
    }
    for (; i < end; i += 4) {
      absRel +=
        Math.abs(alpha * terms[i] + beta * terms[i + 1] - 1) + Math.abs(alpha * terms[i + 2] + beta * terms[i + 3] - 1);
    }
  }
  for (; i < terms.length; i += 2) absRel += Math.abs(alpha * terms[i] + beta * terms[i + 1] - 1);
  const bias = alpha * sums.meanX + beta - sums.meanY;
  const spread = Math.max(alpha * alpha * sums.xx - 2 * alpha * sums.xy + sums.yy, 0) / sums.count;
  return { absRel: absRel / sums.count, rmse: Math.sqrt(spread + bias * bias) };
}
