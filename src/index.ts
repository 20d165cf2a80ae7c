// The API for Node. It is the code that the page and the command line run.

export type { DepthMap, Photo } from "./core/depth-map.ts";
export { type EnlargeOptions, enlargeToPhoto } from "./core/enlarge/enlarge.ts";
export { type PredictedErrors, predictedErrors, type Threshold } from "./core/error-field.ts";
export { alignedDepth } from "./core/fit/shape-alignment.ts";
export { InputError } from "./core/input-error.ts";
export { type Alignment, DEFAULT_PROTOCOL, PRESETS, type Protocol } from "./core/protocol.ts";
export type { LoadedFrame } from "./dataset/loaded-frame.ts";
export type { FrameOptions } from "./dataset/options.ts";
export { meansLatex } from "./export/latex.ts";
export { type MapFile, type MapFileOptions, mapFile } from "./export/map-file.ts";
export { type MeansTable, meansTable, setMeans } from "./export/means-table.ts";
export {
  type FramePaths,
  type InspectedSet,
  type InspectOptions,
  inspect,
  readFrames,
  type SteadyOptions,
} from "./node/api.ts";
export { openDetector } from "./node/open-detector.ts";
export type { SetPaths } from "./node/open-set.ts";
export { detectRequest } from "./pipeline/detect-request.ts";
export { DEFAULT_PLAN, type ModelPlan, type Plan } from "./pipeline/plan.ts";
export type { ClipFlicker, FrameFlicker } from "./pipeline/steady.ts";
export { boundaryF1 } from "./scoring/boundary-f1.ts";
export { compareModels } from "./scoring/compare-models.ts";
export { type Confusion, type DetectorScores, detectorScores, poolConfusion } from "./scoring/confusion.ts";
export { gateFailures, type Limit, parseLimits } from "./scoring/gate.ts";
export { type Metrics, meanMetrics, summariseMetrics } from "./scoring/metrics.ts";
export { type RankedModel, rankModels } from "./scoring/rank-models.ts";
export type { Detections, Evaluation } from "./scoring/results.ts";
export { confusionAt } from "./scoring/score-detection.ts";
export { type ScoredFrame, scoreFrame } from "./scoring/score-frame.ts";
export { CLASS_NAMES, classShares, ErrorClass, flaggedClasses } from "./verdict/classes.ts";
export { correctedDepth, correctsToMetres } from "./verdict/corrected-depth.ts";
export type { CorrectionStep, Detection, Detector, DetectRequest } from "./verdict/types.ts";
