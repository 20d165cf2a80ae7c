// The work on the whole set: its scores, which start by themselves where there is truth, and its detections.
import type { Threshold } from "../../core/error-field.ts";
import type { FrameSet } from "../../dataset/frame.ts";
import { checkMode, judgeSet } from "../../pipeline/detect.ts";
import { modelPlan, type Plan } from "../../pipeline/plan.ts";
import { type EvaluatedSet, evaluateSet } from "../../pipeline/score.ts";
import type { Comparison } from "../../scoring/compare-models.ts";
import { addDetectorCurves, type DetectorCurves } from "../../scoring/detector-curves.ts";
import type { Detections } from "../../scoring/results.ts";
import {
  detectingKey,
  detectionWork,
  type Inspection,
  scoringKey,
  trustsTruth,
  useInspection,
} from "../state/inspection.ts";
import { rest, useResult, type Work, within } from "../state/results.ts";
import { setWorkers } from "../workers/clients.ts";
import type { DetectedRow, ScoreRow } from "./order.ts";

/** The table sorts again for each update, so a long one has fewer. */
const UPDATE_MS = { least: 500, perFrame: 0.3 };
/** So that dragging α starts no run. */
const REST_MS = 400;

export interface SetScores extends EvaluatedSet {
  readonly comparisons: readonly Comparison[];
}

interface ScoredRows {
  /** By the frame's index. A frame with no truth has none. */
  readonly rows: readonly (ScoreRow | undefined)[];
  /** Only once every frame has been scored, so that no mean is of a part. */
  readonly whole?: SetScores;
}

export const hasTruth = ({ files }: Inspection) => files.set.frames.some(({ truth }) => truth);
export const hasSensor = ({ files }: Inspection) => files.set.frames.some(({ sensor }) => sensor);
/** Where there is no truth, a sensor stands in for it. */
export const hasReference = (inspection: Inspection) => hasTruth(inspection) || hasSensor(inspection);
export const hasPhotos = ({ files }: Inspection) => files.set.frames.some(({ photo }) => photo);

/** No score is sure while a question about the files is open. */
export function canScore(inspection: Inspection): boolean {
  return trustsTruth(inspection, inspection.files.set.models) && hasReference(inspection);
}

/** The part of a plan that counts where the sensor is the reference, or helps a model. */
function sensorKey({ frames, models }: FrameSet, plan: Plan): unknown {
  const uses = models.map((model) => modelPlan(plan, model).sensor);
  return (uses.some(Boolean) || !frames.some(({ truth }) => truth)) && [uses, plan.fitting];
}

export function scoresWork({ files: { id, set }, plan, loaded }: Inspection): Work<ScoredRows> {
  return {
    key: ["set scores", id, scoringKey(plan), sensorKey(set, plan)],
    title: "Scoring the set",
    isWhole: ({ whole }) => whole !== undefined,
    async run({ signal, report }, { publish }) {
      await rest(signal, REST_MS);
      const rows = new Array<ScoreRow | undefined>(set.frames.length);
      let updated = performance.now();
      const scored = await evaluateSet(signal, setWorkers, { ...set, sample: loaded }, plan, {
        withBreakdown: true,
        onFrame({ index }, { result, problem }, { done, total }) {
          rows[index] = result ? { scores: result.map(({ score }) => score) } : { reason: problem };
          report(done, total);
          if (performance.now() - updated < Math.max(UPDATE_MS.least, UPDATE_MS.perFrame * total)) return;
          updated = performance.now();
          publish({ rows: [...rows] });
        },
      });
      return { rows, whole: { ...scored, comparisons: await setWorkers.compare(signal, scored.evaluation) } };
    },
  };
}

export function useSetScores({ start = false } = {}) {
  const inspection = useInspection();
  const isPossible = canScore(inspection);
  const result = useResult(scoresWork(inspection), {
    start: start && isPossible && hasTruth(inspection) && inspection.files.set.frames.length > 1,
  });
  return { ...(isPossible ? result.data : undefined), isPossible, isRunning: result.isRunning };
}

interface DetectedRows {
  /** For the rows' shares and confusions. Their predicted errors and the curves hold for any. */
  readonly threshold: Threshold;
  /** By the frame's index. Only these summaries are kept, and not the detections. */
  readonly rows: readonly (DetectedRow | undefined)[];
  readonly done: number;
  readonly curves?: DetectorCurves;
  readonly whole?: Detections;
}

export function canDetectSet(inspection: Inspection): boolean {
  // The verdict on show settles whether the set is judged in metres or by its shape.
  return inspection.isSettled && trustsTruth(inspection);
}

/** For the model on show. A run that was cancelled goes on where it stopped. */
export function detectionsWork(inspection: Inspection): Work<DetectedRows> {
  const { files, model, judging: plan, threshold, loaded, network } = inspection;
  const holds = ({ threshold: { value, unit } }: DetectedRows) => value === threshold.value && unit === threshold.unit;
  return {
    key: ["set detections", files.id, model, detectingKey(plan), plan.protocol],
    title: "Detecting in the set",
    isWhole: (detected) => detected.whole !== undefined && holds(detected),
    async run({ signal, report }, { publish, earlier }) {
      const set = { ...files.set, sample: loaded };
      const mode = threshold.unit === "percent" ? "shape-only" : "metric";
      let detected: DetectedRows = earlier && holds(earlier) ? earlier : { threshold, rows: [], done: 0 };
      let place = 0;
      let { curves } = detected;
      const detector = network.state === "ready" ? network.detector : "";
      const record = await judgeSet(
        set,
        { model, plan, detector },
        async (frame) => {
          const kept = detected.rows[place++];
          if (kept && !("reason" in kept)) return kept;
          const { detection } = await within({ signal }, detectionWork(inspection, { frame, model, plan }));
          checkMode({ mode }, frame, detection.alignment !== undefined);
          const found = await setWorkers.assess(signal, { frame, model, plan, detection, threshold, withCurves: true });
          if (found.curves) curves = addDetectorCurves(curves, found.curves);
          return found.row;
        },
        {
          onFrame({ index }, { result, problem }, { done, total }) {
            signal.throwIfAborted();
            if (done <= detected.done && result === detected.rows[index]) return;
            const rows = Object.assign([...detected.rows], { [index]: result ?? { reason: problem } });
            detected = { threshold, rows, curves, done: Math.max(done, detected.done) };
            report(done, total);
            publish(detected);
          },
        },
      );
      return { ...detected, whole: { command: "detect", ...record, mode, threshold } };
    },
  };
}

export function useSetDetections() {
  const inspection = useInspection();
  const { data, isRunning } = useResult(detectionsWork(inspection), { start: false });
  return { ...data, isRunning, isPossible: canDetectSet(inspection) };
}
