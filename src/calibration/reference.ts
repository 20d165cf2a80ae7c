// From frames' files to the pairs that a fit reads.
import type { DepthMap, Plane } from "../core/depth-map.ts";
import type { Calibration } from "../core/fit/calibration.ts";
import { type allocatePairs, extentOf, pairPixels } from "../core/fit/pairs.ts";
import { InputError } from "../core/input-error.ts";
import { type Protocol, writeScoredTruth } from "../core/protocol.ts";
import { giveBack } from "../core/spare-floats.ts";
import type { Frame, Role } from "../dataset/frame.ts";
import type { FrameLoader } from "../dataset/frame-loader.ts";
import type { LoadedFrame } from "../dataset/loaded-frame.ts";
import { type FrameOptions, readsByPhoto } from "../dataset/options.ts";
import { confidentDepth } from "./confidence.ts";
import type { FramePairs, PairSource } from "./frame-pool.ts";

/** Which of a frame's maps is the reference, and which of its pixels count. */
export interface ReferenceRule {
  readonly role: "truth" | "sensor";
  readonly protocol: Protocol;
  /** A sensor's pixels with a worse confidence are left out. With none given, the confidence is not read. */
  readonly minConfidence?: number;
}

export interface PairRequest extends Pick<Calibration, "space" | "holds"> {
  readonly model: string;
  readonly options: FrameOptions;
  readonly rule: ReferenceRule;
}

export function pairSource(loader: FrameLoader, frames: readonly Frame[], request: PairRequest): PairSource {
  return {
    names: frames.map(({ name }) => name),
    space: request.space,
    holds: request.holds,
    load: (index) => loadPairs(loader, frames[index], request),
  };
}

export async function loadPairs(
  loader: FrameLoader,
  frame: Frame,
  request: PairRequest,
  allocate?: typeof allocatePairs,
): Promise<FramePairs> {
  const { prediction, reference } = await loadMaps(loader, frame, request);
  // Each load makes its maps anew, so this one can be written over.
  const scored = writeScoredTruth(reference.data, reference, request.rule.protocol);
  const pairs = { ...pairPixels(prediction, scored, allocate), extent: extentOf(prediction.data) };
  giveBack([prediction.data, reference.data]);
  return pairs;
}

export async function loadMaps(
  loader: FrameLoader,
  frame: Frame,
  { model, options, rule }: Omit<PairRequest, "space" | "holds">,
  withPhoto = false,
): Promise<{ loaded: LoadedFrame; prediction: Plane; reference: DepthMap }> {
  const predictions = frame.predictions.filter((prediction) => prediction.model === model);
  if (predictions.length === 0) throw new InputError(`${frame.name}: This frame has no prediction from ${model}.`);
  const roles: Role[] = ["prediction", rule.role];
  if (isGated(rule)) roles.push("confidence");
  if (withPhoto || readsByPhoto(options)) roles.push("photo");
  const loaded = await loader.loadWhole({ ...frame, predictions }, options, roles, "once");
  return { loaded, prediction: loaded.predictions[0].depth, reference: referenceOf(loaded, rule) };
}

function isGated(rule: ReferenceRule): rule is Required<ReferenceRule> {
  return rule.role === "sensor" && rule.minConfidence !== undefined;
}

function referenceOf(frame: LoadedFrame, rule: ReferenceRule): DepthMap {
  const reference = frame[rule.role]?.depth;
  if (!reference) throw new InputError(`${frame.name}: This frame has no ${rule.role}.`);
  if (!isGated(rule)) return reference;
  if (!frame.confidence) throw new InputError(`${frame.name}: This frame's sensor has no confidence.`);
  return confidentDepth(reference, frame.confidence, rule.minConfidence);
}
