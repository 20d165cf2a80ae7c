// The API for Node. It is the code that the page and the command line run.
export { type Confusion, type DetectorScores, detectorScores, poolConfusion } from "./depth/confusion.ts";
export type { DepthMap, Photo } from "./depth/depth-map.ts";
export { classShares, flaggedClasses } from "./depth/error-classes.ts";
export { type PredictedErrors, predictedErrors, type Threshold } from "./depth/error-field.ts";
export { InputError } from "./depth/input-error.ts";
export { type Metrics, meanMetrics } from "./depth/metrics.ts";
export { type Alignment, DEFAULT_PROTOCOL, PRESETS, type Protocol } from "./depth/protocol.ts";
export { alignedDepth, correctedDepth } from "./diagnosis/corrected-depth.ts";
export type { CorrectionStep, Detection, Detector, DetectRequest } from "./diagnosis/types.ts";
export type { LoadedFrame } from "./frames/loaded-frame.ts";
export type { FrameOptions } from "./frames/options.ts";
export { openDetector } from "./node/open-detector.ts";
export { type FramePaths, readFrames } from "./node/read-frames.ts";
export { detectRequest } from "./sets/detect-request.ts";
export { confusionAt } from "./sets/score-detection.ts";
export { type ScoredFrame, scoreFrame } from "./sets/score-frame.ts";
