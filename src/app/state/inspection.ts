// What the page knows of the frame on show, as one value that every component reads, and the keys that follow from it.
import { createContext, use } from "react";
import type { Threshold } from "../../core/error-field.ts";
import type { Frame } from "../../dataset/frame.ts";
import type { LoadedFrame, Question } from "../../dataset/loaded-frame.ts";
import { detect } from "../../pipeline/detect.ts";
import { type DetectionJob, detectionJob } from "../../pipeline/detect-request.ts";
import type { InferenceStatus } from "../../pipeline/inference/session.ts";
import { modelPlan, type Plan } from "../../pipeline/plan.ts";
import type { FrameJob } from "../../pipeline/run.ts";
import type { Outcome } from "../../pipeline/workers/serve.ts";
import type { FrameScore } from "../../scoring/score-frame.ts";
import { type Abilities, gathersEvidence } from "../../verdict/abilities.ts";
import type { ScaleVerdict } from "../../verdict/scale.ts";
import type { Detection } from "../../verdict/types.ts";
import { frameWorker, network } from "../workers/clients.ts";
import { rest, type Work } from "./results.ts";
import type { OpenFiles } from "./wanted.ts";

export type LoadedPrediction = LoadedFrame["predictions"][number];

/** A detection, with what it was made from. */
export interface Verdict {
  readonly key: Work<Detection>["key"];
  /** While α or β moves, its calibration lags behind the plan's. */
  readonly job: DetectionJob;
  readonly detection: Detection;
}

export interface Inspection {
  readonly files: OpenFiles;
  readonly model: string;
  /** The user's, with their typed distances and what the review has settled about the files. */
  readonly plan: Plan;
  readonly network: InferenceStatus;
  readonly hasNetwork: boolean;
  readonly abilities: Abilities;
  /** The lowest and the highest of the sensor's confidence, over the set. */
  readonly confidenceRange?: readonly [number, number];

  /** While one is open, no score is shown as sure. */
  readonly questions: readonly Question[];
  /** What is odd about the files, and needs no answer. */
  readonly remarks: readonly string[];
  readonly isReviewed: boolean;
  /** The frame on show. The one before stays until the next has loaded. */
  readonly loaded?: LoadedFrame;
  readonly frame?: Frame;
  readonly index?: number;
  /** Whether the frame on show is from the files that are now open. Only then may work be done on it. */
  readonly isOpen: boolean;
  /** False until a video's first frame has been drawn. */
  readonly isPictured: boolean;
  readonly prediction?: LoadedPrediction;
  readonly scores?: ReadonlyMap<string, Outcome<FrameScore>>;

  /** The plan that the model is judged by: the user's own, unless the page has opened on the shape. */
  readonly judging: Plan;
  readonly threshold: Threshold;
  /** Why the prediction cannot be judged as things stand. */
  readonly obstacle?: string;
  readonly verdict?: Verdict;
  /** Whether the verdict is the one for these very settings. */
  readonly isSettled: boolean;
  /** From the verdict in metres, even while that on the shape is on show. */
  readonly scale?: ScaleVerdict;
  readonly scaleNotes: readonly string[];
  /** Present after a detection that failed or was cancelled. */
  detectAgain?(): void;
}

export const InspectionContext = createContext<Inspection>(undefined as never);

export function useInspection(): Inspection {
  return use(InspectionContext);
}

/** Whether a question is open about how to read the model's prediction or, if it is to be scored, a reference. */
export function isInDoubt(questions: readonly Question[], purpose: "detect" | "score", model: string): boolean {
  return questions.some((question) =>
    question.role === "prediction"
      ? (question.model ?? model) === model
      : purpose === "score" && question.role !== "confidence",
  );
}

/** Whether figures that rest on the truth may be shown. */
export function trustsTruth(
  { isReviewed, questions, model }: Inspection,
  models: readonly string[] = [model],
): boolean {
  return isReviewed && !models.some((name) => isInDoubt(questions, "score", name));
}

/** The part of a plan that scores are made from. */
export function scoringKey({ options, protocol, models }: Plan): unknown {
  const changing = Object.entries(models).filter(([, { align, calibration }]) => align || calibration);
  return [options, protocol, changing.map(([model, { align, calibration }]) => [model, align, calibration])];
}

/** The part of a plan that a whole set's detections are made from. */
export function detectingKey({ options, models, evidence, fitting }: Plan): unknown {
  return [options, models, evidence, fitting.minConfidence];
}

/** The frame on show as its verdict saw it, for tasks that take that verdict further. */
export function judgedJob({ frame, isOpen, prediction, model, judging, verdict }: Inspection): FrameJob | undefined {
  if (!frame || !isOpen || !prediction) return undefined;
  const own = { ...modelPlan(judging, model), ...(verdict && { calibration: verdict.job.calibration }) };
  return { frame, model, plan: { ...judging, models: { ...judging.models, [model]: own } } };
}

/** Whether the detector that judges this model takes measured depth, other models' maps and photos with no pose. */
export function takesEvidence({ abilities, plan, model }: Inspection): boolean {
  return gathersEvidence(abilities, modelPlan(plan, model).adaptation);
}

export function detectionWork(
  { files, abilities }: Pick<Inspection, "files" | "abilities">,
  { frame, model, plan }: FrameJob,
  wait = 0,
): Work<Verdict> {
  const job = detectionJob(files.set, frame, model, plan, abilities);
  const key = ["detection", files.revision, job] as const;
  return {
    key,
    title: "Looking for errors",
    async run({ signal }) {
      if (wait > 0) await rest(signal, wait);
      const detection = await detect(signal, network, await frameWorker.request(signal, job));
      return { key, job, detection };
    },
  };
}
