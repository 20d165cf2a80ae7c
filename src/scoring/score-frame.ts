// Scores one frame: crop, resize, align, clamp and measure.
import type { Rectangle } from "../core/crops.ts";
import { countValid, type DepthMap, type Plane } from "../core/depth-map.ts";
import { applyCalibration, type Calibration, type DepthLimits, type Space } from "../core/fit/calibration.ts";
import { type FitSpec, fitCalibration } from "../core/fit/fit.ts";
import { pairPixels } from "../core/fit/pairs.ts";
import { InputError } from "../core/input-error.ts";
import { centreOf, valueAt } from "../core/places.ts";
import { type Alignment, type Protocol, scoredTruth } from "../core/protocol.ts";
import { resizeBilinear } from "../core/resample.ts";
import { inBlocks, simd } from "../core/simd/simd.ts";
import { spareFloats } from "../core/spare-floats.ts";
import type { Camera } from "../geometry/camera.ts";
import { boundaryF1 } from "./boundary-f1.ts";
import { clampedMetrics, computeMetrics, type Metrics } from "./metrics.ts";
import { normalDegrees } from "./normal-error.ts";
import { pointRel, type Surface } from "./point-error.ts";
import type { FrameScore } from "./results.ts";
import { tooFarShare } from "./too-far.ts";

export type { FrameScore };

export interface Candidate {
  /** For messages: the file, or the model. */
  readonly name: string;
  /** It covers the same view as the truth, at any size. In metres if `align` is "none". */
  readonly prediction: Plane;
  readonly align: Alignment;
  /** Whether its values grow with distance, as by default, or shrink with it. */
  readonly holds?: Space;
  /** A point map's own lens. Any other map is seen through the truth's. */
  readonly lens?: Camera;
}

/** What only some protocols need to know of a frame. */
export interface FrameSetting {
  readonly camera?: Camera;
  /** Not 0 inside, at any size. */
  readonly mask?: Plane;
}

/** The mask or the band of distances holds none of the frame's truth, which is no fault of its files. */
export class NothingToScore extends InputError {}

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
  setting: FrameSetting = {},
): ScoredFrame[] {
  const { truth, aligned } = alignAndScore(candidates, scoredTruth(wholeTruth, protocol), protocol, truthName, setting);
  return aligned.map(({ prediction, score }) => ({ prediction: asScored(prediction, truth, protocol), truth, score }));
}

export function isRangeAlone({ minDepth: _, maxDepth: __, crop, ...more }: Protocol): boolean {
  return crop === "none" && !Object.values(more).some(Boolean);
}

/** One map that is scored as it is needs no pass but the metrics' own. Undefined where more is asked, or no pixel is valid. */
export function plainScore(
  candidates: readonly Candidate[],
  truth: DepthMap,
  protocol: Protocol,
): FrameScore | undefined {
  const [{ prediction, align, holds }] = candidates;
  if (candidates.length > 1 || align !== "none" || holds === "inverse" || !isRangeAlone(protocol)) return undefined;
  const { minDepth, maxDepth } = protocol;
  const scored = clampedMetrics(resizeBilinear(prediction, truth).data, truth.data, minDepth, maxDepth);
  return scored && { ...scored.metrics, pixels: scored.pixels, clamped: scored.clamped };
}

const NO_LIMITS = { minDepth: Number.NEGATIVE_INFINITY, maxDepth: Number.POSITIVE_INFINITY };

/** The same scores, with predictions that are not yet clamped or masked. `known` is a `scoredTruth`, and is written over. */
export function alignAndScore(
  candidates: readonly Candidate[],
  known: DepthMap,
  protocol: Protocol,
  truthName: string,
  { camera, mask }: FrameSetting,
) {
  const { minDepth, maxDepth, tooFar } = protocol;
  const inRange = countValid(known);
  if (inRange === 0) throw new InputError(`${truthName}: No valid pixels from ${minDepth} to ${maxDepth} m.`);
  if (protocol.mask && !mask) throw new InputError(`${truthName}: There is no mask to score it within.`);
  const truth = narrowed(known, protocol, mask);
  const valid = truth === known ? inRange : countValid(truth);
  if (valid === 0) throw new NothingToScore(`${truthName}: None of it lies in the part that is scored.`);
  const obstacles = tooFar && { ...truth, data: truth.data.slice() };
  const resized = candidates.map(({ prediction }) => resizeBilinear(prediction, truth));
  for (const prediction of resized.filter((map) => countValid(map) < map.data.length)) {
    for (const map of new Set([known, truth])) copyHoles(prediction, map);
  }
  const aligned = candidates.map((candidate, i) => {
    const fit = fitToTruth({ ...candidate, prediction: resized[i] }, known);
    const prediction = fit ? applyCalibration(resized[i], fit, NO_LIMITS).depth : resized[i];
    const scored = clampedMetrics(prediction.data, truth.data, minDepth, maxDepth);
    if (!scored) throw new InputError(`${candidate.name}: No valid pixels where there is truth.`);
    const { metrics, pixels, clamped } = scored;
    const { lens } = candidate;
    const pointMap = protocol.metrics && lens && { depth: asScored(resized[i], truth, POSITIVE), camera: lens };
    const extras = {
      ...(protocol.metrics && shapeMetrics(asScored(prediction, truth, protocol), truth, camera, pointMap)),
      ...(obstacles && { tooFar: tooFarShare(prediction, obstacles, tooFar) }),
    };
    const score: FrameScore = { ...metrics, coverage: pixels / valid, ...extras, pixels, clamped, fit };
    return { prediction, score };
  });
  return { truth, aligned };
}

const POSITIVE = { minDepth: 1e-6, maxDepth: Number.POSITIVE_INFINITY };

/** A point map keeps its own depth in 3D, since a shift along each ray would bend it. */
function shapeMetrics(prediction: DepthMap, truth: DepthMap, camera?: Camera, pointMap?: Surface) {
  const sharpness = { boundaryF1: boundaryF1(prediction, truth) };
  if (!camera) return sharpness;
  const [own, real] = [pointMap ?? { depth: prediction, camera }, { depth: truth, camera }];
  return { ...sharpness, pointRel: pointRel(own, real), normalDegrees: normalDegrees(own, real) };
}

/** Clamped, and missing where the truth is. */
function asScored(prediction: Plane, truth: DepthMap, { minDepth, maxDepth }: DepthLimits): DepthMap {
  const data = spareFloats(truth.data.length);
  inBlocks([prediction.data, truth.data], (count) => simd.clampKnown(count, minDepth, maxDepth), data);
  return { width: truth.width, height: truth.height, data };
}

/** The truth on the protocol's side of the mask, and in its band of distances. The same object where it has neither. */
function narrowed(truth: DepthMap, { between, mask: side }: Protocol, mask: Plane | undefined): DepthMap {
  if (!between && !side) return truth;
  const [near, far] = (between ?? [0, Number.POSITIVE_INFINITY]).map(Math.fround);
  const isLeftOut = (i: number) => side && mask && (valueAt(mask, centreOf(truth, i)) !== 0) !== (side === "inside");
  const data = truth.data.map((depth, i) => (depth >= near && depth < far && !isLeftOut(i) ? depth : Number.NaN));
  return { ...truth, data };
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
  const pairs = pairPixels(prediction, truth);
  return pairs.reference.length > 0 ? fitCalibration([pairs], specs[align], name) : undefined;
}
