// Runs the detector over a set's frames, and scores it with the code that `detect` and `correct` use.
import { type Confusion, type DetectorScores, detectorScores, poolConfusion } from "../../src/depth/confusion.ts";
import type { DepthMap } from "../../src/depth/depth-map.ts";
import { type Alignment, DEFAULT_PROTOCOL } from "../../src/depth/protocol.ts";
import { alignedDepth, correctedDepth } from "../../src/diagnosis/corrected-depth.ts";
import type { CorrectionStep, Detector, DetectRequest } from "../../src/diagnosis/types.ts";
import { assessDetection } from "../../src/sets/assess-detection.ts";
import { scoreFrame } from "../../src/sets/score-frame.ts";

export interface Case {
  readonly request: DetectRequest;
  readonly truth: DepthMap;
}

export interface TrialSettings {
  /** In metres. */
  readonly threshold: number;
  readonly iterations?: number;
  readonly align?: Alignment;
}

/** Prints one row of figures. */
export async function trial(
  detector: Detector,
  title: string,
  cases: readonly Case[],
  { threshold, iterations = 15, align = "none" }: TrialSettings,
): Promise<DetectorScores> {
  const confusions: Confusion[] = [];
  const sums = { before: 0, once: 0, after: 0, iterations: 0, ause: 0, aurg: 0, partnered: 0 };
  for (const { request, truth } of cases) {
    const { prediction, name } = request.view;
    const score = (depth: DepthMap) =>
      scoreFrame([{ name, prediction: depth, align, holds: request.shapeOnly }], truth, DEFAULT_PROTOCOL)[0];
    const steps: CorrectionStep[] = [];
    for await (const step of detector.correct(request, iterations)) steps.push(step);
    const absRelAt = (step: number) =>
      score(correctedDepth(prediction, steps[Math.min(step, steps.length - 1)])).score.absRel;
    const { field, alignment, evidence } = steps[0].detection;
    const judged = alignedDepth(prediction, alignment);
    const { scores } = assessDetection(field, judged, score(prediction), { value: threshold, unit: "metres" });
    if (!scores) throw new Error(`${name} was not scored.`);
    confusions.push(scores.confusion);
    sums.before += scores.metrics.absRel;
    sums.once += absRelAt(1);
    sums.after += absRelAt(iterations);
    sums.iterations += steps.length - 1;
    sums.ause += scores.ause;
    sums.aurg += scores.aurg;
    sums.partnered += Math.min(evidence.partners.length, 1);
  }
  const scores = detectorScores(poolConfusion(confusions));
  const { under, over } = scores;
  const fixed = (value: number | null, digits = 3) => value?.toFixed(digits) ?? "–";
  const mean = (name: keyof typeof sums, digits = 4) => fixed(sums[name] / cases.length, digits);
  const columns = [
    `${title}: ${cases.length} frames, ${sums.partnered} with a partner, t ${threshold}`,
    `precision ${fixed(under.precision)}/${fixed(over.precision)}, recall ${fixed(under.recall)}/${fixed(over.recall)}`,
    `F1 ${fixed(scores.f1, 4)} (random ${fixed(scores.randomF1)}), flagged ${fixed(scores.flagged)}`,
    `oracle's share ${fixed(sums.aurg / (sums.aurg + sums.ause))}`,
    `AbsRel ${mean("before")}, once ${mean("once")}, after ${mean("iterations", 1)} iterations ${mean("after")}`,
  ];
  console.log(columns.join("; "));
  return scores;
}
