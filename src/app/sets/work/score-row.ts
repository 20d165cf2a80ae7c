// One frame's part in the figures of a set.
import { classShares, flaggedClasses } from "../../../depth/error-classes.ts";
import { predictedErrors, type Threshold } from "../../../depth/error-field.ts";
import { InputError } from "../../../depth/input-error.ts";
import type { Protocol } from "../../../depth/protocol.ts";
import { resizeBilinear } from "../../../depth/resample.ts";
import type { LoadedFrame } from "../../../frames/loaded-frame.ts";
import type { FrameOptions } from "../../../frames/options.ts";
import { detectorCurves } from "../../../sets/detector-curves.ts";
import type { DetectedFrame } from "../../../sets/results.ts";
import { confusionAt, expectedRelativeError } from "../../../sets/score-detection.ts";
import { type ScoredFrame, scoreFrame } from "../../../sets/score-frame.ts";
import { rankingScores } from "../../../sets/sparsification.ts";
import type { Verdict } from "../../store/state.ts";
import { candidateOf, type Treatment, UNTREATED } from "../../store/treatment.ts";
import { judgedAndScored } from "../../workers/measure.ts";

/** All that the scores of a set depend on, besides its files. */
export interface ScoreSettings {
  readonly models: readonly string[];
  readonly options: FrameOptions;
  readonly treatments: ReadonlyMap<string, Treatment>;
  readonly protocol: Protocol;
}

export function treatmentIn({ treatments }: ScoreSettings, model: string): Treatment {
  return treatments.get(model) ?? UNTREATED;
}

export function mapOf({ name, predictions }: LoadedFrame, model: string) {
  const map = predictions.find((prediction) => prediction.model === model);
  if (!map) throw new InputError(`${name}: There is no prediction from ${model}.`);
  return map;
}

/** One for each model, on the pixels that all cover. A frame that one model lacks counts for none, or means would not compare. */
export function scoreModelsTogether(frame: LoadedFrame, settings: ScoreSettings): ScoredFrame[] {
  if (!frame.truth) throw new InputError(`${frame.name}: There is no truth.`);
  const candidates = settings.models.map((model) => candidateOf(mapOf(frame, model), treatmentIn(settings, model)));
  return scoreFrame(candidates, frame.truth.depth, settings.protocol);
}

export interface Judgement extends Omit<DetectedFrame, "name" | "index"> {
  /** The AbsRel that the detector expects, with no truth. */
  readonly predicted: number;
}

export interface Judging {
  readonly model: string;
  readonly verdict: Verdict;
  readonly threshold: Threshold;
}

export function judgeFrame(frame: LoadedFrame, settings: ScoreSettings, { model, verdict, threshold }: Judging) {
  const { field, evidence } = verdict.detection;
  const subject = { map: mapOf(frame, model), truth: frame.truth?.depth, treatment: treatmentIn(settings, model) };
  const { judged, scored } = judgedAndScored({ ...subject, protocol: settings.protocol }, threshold.unit, verdict);
  const errors = predictedErrors(field, judged, threshold);
  const flagged = classShares(flaggedClasses(errors));

  const expected = resizeBilinear(expectedRelativeError(field), errors).data.filter(
    (_, i) => !Number.isNaN(errors.error[i]),
  );
  const predicted = expected.reduce((sum, value) => sum + value, 0) / expected.length;

  const curves = scored && detectorCurves(field, judged, scored, threshold.unit);
  const ranking = curves && rankingScores(curves.sparsification);
  const scores = scored &&
    ranking && {
      metrics: scored.score,
      confusion: confusionAt(field, judged, scored, threshold),
      ause: ranking.ause,
      aurg: ranking.aurg,
    };
  const judgement: Judgement = { flagged, evidence, predicted, scores };
  return { judgement, curves, errors };
}
