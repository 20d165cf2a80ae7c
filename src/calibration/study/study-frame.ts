// One frame's part in a study: its own fits, and its scores under all the others.
import { applyCalibration, type Calibration, type DepthLimits, IDENTITY } from "../../core/fit/calibration.ts";
import { type Fit, fitPoints } from "../../core/fit/fit.ts";
import { type Pairs, toPoints } from "../../core/fit/pairs.ts";
import type { FrameSummary } from "../frame-pool.ts";
import { type Score, scoreCalibrations } from "../scores.ts";

/** What every frame is scored under. A fit that was refused is undefined. */
export interface StudiedFits extends Pick<Calibration, "space" | "holds"> {
  readonly pooled: Calibration | undefined;
  readonly fits: readonly (Calibration | undefined)[];
  readonly limits: DepthLimits;
  /** Whether the prediction is in metres as it stands. */
  readonly metric: boolean;
}

export interface FrameResult {
  /** The frame's own least squares. */
  readonly own: Fit;
  readonly medianScale: number | null;
  readonly affine?: Score;
  readonly median?: Score;
  readonly uncalibrated?: Score;
  readonly pooled?: Score;
  readonly clamped: number;
  /** AbsRel and RMSE for each of the fits in turn. */
  readonly scores: Float64Array;
}

export function studyFrame(summary: FrameSummary, pairs: Pairs, plan: StudiedFits): FrameResult {
  const { space, holds, limits } = plan;
  const points = [toPoints(pairs, plan)];
  const own = fitPoints(summary.sums, points, { method: "least-squares", space, holds });
  const scale = fitPoints(summary.sums, points, { method: "median", space, holds }).calibration;

  const wanted = [own.calibration, scale, plan.metric ? IDENTITY : undefined, plan.pooled, ...plan.fits];
  const usable = wanted.filter((calibration) => calibration !== undefined);
  const found = scoreCalibrations(pairs, usable, limits, space === "depth" && holds === "depth" ? summary : undefined);
  const [affine, median, uncalibrated, pooled, ...ofFits] = wanted.map((calibration) => calibration && found.shift());
  const scores = new Float64Array(2 * ofFits.length);
  ofFits.forEach((score, k) => {
    if (score) ({ absRel: scores[2 * k], rmse: scores[2 * k + 1] } = score);
  });

  const countClamped = (data: Float32Array) => {
    if (!plan.pooled) return 0;
    const { clampedNear, clampedFar } = applyCalibration({ width: data.length, height: 1, data }, plan.pooled, limits);
    return clampedNear + clampedFar;
  };
  // A calibration keeps the order of values, so if it clamps any, it clamps an extreme one.
  const clamped = countClamped(Float32Array.from(summary.extent)) && countClamped(pairs.prediction);
  const medianScale = scale?.alpha ?? null;
  return { own, medianScale, affine: affine ?? median, median, uncalibrated, pooled, clamped, scores };
}
