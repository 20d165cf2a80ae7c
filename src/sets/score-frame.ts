import { applyCalibration, type Calibration, IDENTITY, type Space } from "../calibration/calibration.ts";
import { type FitSpec, fitCalibration } from "../calibration/fit.ts";
import { pairPixels } from "../calibration/pairs.ts";
import type { Rectangle } from "../depth/crops.ts";
import { countValid, type DepthMap, type Plane } from "../depth/depth-map.ts";
import { InputError } from "../depth/input-error.ts";
import { computeMetrics, type Metrics } from "../depth/metrics.ts";
import { type Alignment, type Protocol, scoredTruth } from "../depth/protocol.ts";
import { resizeBilinear } from "../depth/resample.ts";

export interface Candidate {
  /** For messages: the file, or the model. */
  readonly name: string;
  /** It covers the same view as the truth, at any size. In metres if `align` is "none". */
  readonly prediction: Plane;
  readonly align: Alignment;
  /** Whether its values grow with distance, as by default, or shrink with it. */
  readonly holds?: Space;
}

export interface FrameScore extends Metrics {
  /** How many were scored. */
  readonly pixels: number;
  /** How many of them lay outside the depth range, after alignment, and were clamped to it. */
  readonly clamped: number;
  readonly fit?: Calibration;
}

/** Both maps are in metres at the truth's size, with NaN at every pixel that is not scored. */
export interface ScoredFrame {
  readonly prediction: DepthMap;
  readonly truth: DepthMap;
  readonly score: FrameScore;
}

/** Scores each candidate on the pixels that all of them cover. Throws an `InputError` where there is none. */
export function scoreFrame(
  candidates: readonly Candidate[],
  wholeTruth: DepthMap,
  protocol: Protocol,
  truthName = "The truth",
): ScoredFrame[] {
  const truth = scoredTruth(wholeTruth, protocol);
  const valid = countValid(truth);
  if (valid === 0) {
    throw new InputError(`${truthName}: No valid pixels from ${protocol.minDepth} to ${protocol.maxDepth} m.`);
  }
  const predictions = candidates.map(({ prediction }) => resizeBilinear(prediction, truth));
  for (const prediction of predictions) copyHoles(prediction, truth);
  const pixels = countValid(truth);
  return candidates.map((candidate, i) => {
    const fit = pixels > 0 ? fitToTruth({ ...candidate, prediction: predictions[i] }, truth) : undefined;
    const inCommon = { ...predictions[i], data: predictions[i].data.slice() };
    copyHoles(truth, inCommon);
    const { depth, clampedNear, clampedFar } = applyCalibration(inCommon, fit ?? IDENTITY, protocol);
    const metrics = computeMetrics(depth.data, truth.data);
    if (!metrics) throw new InputError(`${candidate.name}: No valid pixels where there is truth.`);
    const score = { ...metrics, coverage: pixels / valid, pixels, clamped: clampedNear + clampedFar, fit };
    return { prediction: depth, truth, score };
  });
}

/** The metrics of part of a scored frame, in the truth's pixels. The alignment stays the whole frame's. */
export function scoreRegion({ prediction, truth }: ScoredFrame, region: Rectangle): Metrics | undefined {
  const everything = { minDepth: 0, maxDepth: Number.POSITIVE_INFINITY, crop: "none" } as const;
  return computeMetrics(prediction.data, scoredTruth(truth, everything, region).data);
}

function copyHoles(from: Plane, to: Plane): void {
  for (let i = 0; i < from.data.length; i++) if (Number.isNaN(from.data[i])) to.data[i] = Number.NaN;
}

function fitToTruth(candidate: Candidate, truth: DepthMap): Calibration | undefined {
  const { name, prediction, align, holds = "depth" } = candidate;
  if (align === "none") {
    if (holds === "inverse") throw new InputError(`${name}: Inverse depth cannot be scored with no alignment.`);
    return undefined;
  }
  const specs: Record<typeof align, FitSpec> = {
    median: { method: "median", space: "depth", holds },
    affine: { method: "least-squares", space: "depth", holds },
    inverse: { method: "least-squares", space: "inverse", holds },
    robust: { method: "robust", space: "depth", holds },
  };
  return fitCalibration([pairPixels(prediction, truth)], specs[align], name);
}
