import type { DepthMap } from "../depth/depth-map.ts";
import { classShares, flaggedClasses } from "../depth/error-classes.ts";
import { type ErrorField, type PredictedErrors, predictedErrors, type Threshold } from "../depth/error-field.ts";
import { resizeBilinear } from "../depth/resample.ts";
import type { DetectedFrame } from "./results.ts";
import { confusionAt, expectedRelativeError, rankErrors } from "./score-detection.ts";
import type { ScoredFrame } from "./score-frame.ts";
import { rankingScores } from "./sparsification.ts";

export interface Assessment extends Pick<DetectedFrame, "flagged" | "predictedAbsRel" | "scores"> {
  readonly errors: PredictedErrors;
}

/** A frame's output maps, and its row in a set's results. `judged` is the depth that the field describes. */
export function assessDetection(
  field: ErrorField,
  judged: DepthMap,
  scored: ScoredFrame | undefined,
  threshold: Threshold,
): Assessment {
  const errors = predictedErrors(field, judged, threshold);
  const verdict = {
    errors,
    flagged: classShares(flaggedClasses(errors)),
    predictedAbsRel: expectedAbsRel(field, errors),
  };
  if (!scored) return verdict;
  const { ause, aurg } = rankingScores(rankErrors(field, scored));
  const confusion = confusionAt(field, judged, scored, threshold);
  return { ...verdict, scores: { metrics: scored.score, confusion, ause, aurg } };
}

function expectedAbsRel(field: ErrorField, errors: PredictedErrors): number {
  const expected = resizeBilinear(expectedRelativeError(field), errors).data;
  let sum = 0;
  let count = 0;
  for (let i = 0; i < expected.length; i++) {
    if (Number.isNaN(errors.error[i])) continue;
    sum += expected[i];
    count++;
  }
  return sum / Math.max(count, 1);
}
