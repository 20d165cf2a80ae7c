// What the panels need to know about a loaded frame.
import type { Calibration } from "../../calibration/calibration.ts";
import { type DepthMap, sameSize } from "../../depth/depth-map.ts";
import { trueError } from "../../depth/error-classes.ts";
import { predictedErrors, type Threshold } from "../../depth/error-field.ts";
import { isInputError } from "../../depth/input-error.ts";
import type { Metrics } from "../../depth/metrics.ts";
import type { Protocol } from "../../depth/protocol.ts";
import { alignedDepth, correctedDepth } from "../../diagnosis/corrected-depth.ts";
import type { CorrectionStep } from "../../diagnosis/types.ts";
import type { LoadedFrame, LoadedMap } from "../../frames/loaded-frame.ts";
import { type Candidate, type FrameScore, scoreFrame } from "../../sets/score-frame.ts";
import type { Verdict } from "../store/state.ts";
import { calibrated, candidateOf, type Treatment, UNTREATED } from "../store/treatment.ts";
import type { ErrorMaps } from "./findings.ts";

export interface Scores {
  readonly scores: ReadonlyMap<string, FrameScore>;
  /** Why a model has none. */
  readonly unscored: ReadonlyMap<string, string>;
}

/** One model's prediction, and how it is compared with the truth. */
export interface Subject {
  readonly map: LoadedMap;
  readonly truth?: DepthMap;
  readonly treatment: Treatment;
  readonly protocol: Protocol;
}

/** The models are scored on the pixels that all cover, and one that cannot be scored does not stop the others. */
export function scoreModels(
  frame: LoadedFrame,
  treatments: ReadonlyMap<string, Treatment>,
  protocol: Protocol,
): Scores {
  const scores = new Map<string, FrameScore>();
  const unscored = new Map<string, string>();
  const { truth, predictions } = frame;
  if (!truth) return { scores, unscored };
  const candidates = predictions.map((map) => candidateOf(map, treatments.get(map.model) ?? UNTREATED));
  const together = tryScoring(candidates, truth.depth, protocol);
  for (const [i, { model }] of predictions.entries()) {
    const alone = typeof together === "string" ? tryScoring([candidates[i]], truth.depth, protocol) : [together[i]];
    if (typeof alone === "string") unscored.set(model, alone);
    else scores.set(model, alone[0].score);
  }
  return { scores, unscored };
}

export function errorMaps(subject: Subject, unit: Threshold["unit"], verdict?: Verdict): ErrorMaps {
  const { map, truth, treatment, protocol } = subject;
  // Flags in metres are about the prediction as the network saw it, so no alignment to the truth may come between.
  const judgedAs: Treatment =
    verdict && unit === "metres" ? { align: "none", calibration: verdict.calibration } : treatment;
  const result = truth && tryScoring([candidateOf(withoutScale(map, unit), judgedAs)], truth, protocol);
  const scored = typeof result === "string" ? undefined : result?.[0];
  const actual = scored && trueError(scored.prediction, scored.truth, unit);
  if (!verdict) return { actual };

  const { field, alignment } = verdict.detection;
  const judged = alignedDepth(calibrated(map, verdict.calibration), alignment);
  const errorAt = (size?: DepthMap) => {
    const { width, height, error } = predictedErrors(field, judged, { value: 0, unit }, size);
    return { width, height, data: error };
  };
  const predicted = errorAt();
  return { predicted, actual, predictedAtTruth: actual && (sameSize(actual, predicted) ? predicted : errorAt(actual)) };
}

/** Where only the shape is judged, the prediction's own scale counts for nothing against the truth either. */
function withoutScale(map: LoadedMap, unit: Threshold["unit"]): LoadedMap {
  if (unit === "metres" || map.reading.kind !== "metric") return map;
  return { ...map, reading: { ...map.reading, kind: "relative" } };
}

/** The corrected prediction, as if it had been read from a file. */
export function correctedMap(map: LoadedMap, calibration: Calibration | undefined, step: CorrectionStep): LoadedMap {
  const depth = correctedDepth(calibrated(map, calibration), step);
  return { ...map, depth, reading: calibration ? { ...map.reading, kind: "metric" } : map.reading };
}

export function scoreStep({ map, truth, treatment, protocol }: Subject, step: CorrectionStep): Metrics | undefined {
  const candidate = candidateOf(correctedMap(map, treatment.calibration, step), { align: treatment.align });
  const result = truth && tryScoring([candidate], truth, protocol);
  return typeof result === "string" ? undefined : result?.[0].score;
}

/** The scores, or the reason why there are none. */
function tryScoring(candidates: readonly Candidate[], truth: DepthMap, protocol: Protocol) {
  try {
    return scoreFrame(candidates, truth, protocol);
  } catch (error) {
    if (isInputError(error)) return error.message;
    throw error;
  }
}
