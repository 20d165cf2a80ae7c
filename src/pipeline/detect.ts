// Detects and corrects: one frame through the network, what follows from the result, and a whole set's record.
import type { DepthMap } from "../core/depth-map.ts";
import type { Threshold } from "../core/error-field.ts";
import { alignedDepth } from "../core/fit/shape-alignment.ts";
import { InputError } from "../core/input-error.ts";
import { median } from "../core/median.ts";
import { giveBack } from "../core/spare-floats.ts";
import type { Frame } from "../dataset/frame.ts";
import { type LoadedFrame, type LoadedMap, lensOf, mapHolds } from "../dataset/loaded-frame.ts";
import type { Content } from "../formats/bytes.ts";
import { type DetectorCurves, detectorCurves } from "../scoring/detector-curves.ts";
import type { CorrectedFrame, DetectedFrame, Row, Run, SkippedRow, VerdictSettings } from "../scoring/results.ts";
import { assessDetection, expectedFigures, heldToTruth } from "../scoring/score-detection.ts";
import { NothingToScore, type ScoredFrame, scoreFrame } from "../scoring/score-frame.ts";
import { expectedTooFar } from "../scoring/too-far.ts";
import type { ClassMap } from "../verdict/classes.ts";
import { correctsToMetres } from "../verdict/corrected-depth.ts";
import { describeScale, movedScale } from "../verdict/scale.ts";
import { describeUnmoved } from "../verdict/sentences.ts";
import type { CorrectionStep, Detection } from "../verdict/types.ts";
import { type ConsensusJob, loadConsensus } from "./consensus.ts";
import { type LoadedRequest, loadRequest } from "./detect-request.ts";
import { correctionOutputs, madeMap } from "./made-map.ts";
import type { NETWORK_TASKS, OnStep } from "./network-tasks.ts";
import { alignmentFor, calibrated, judgesShapeOnly, modelPlan, type Plan, predictionIn } from "./plan.ts";
import { type FrameContext, type FrameJob, type OpenSet, type RunOptions, rowsOf, runRecord } from "./run.ts";
import { attempt, settingOf } from "./score.ts";
import type { Client, Signal } from "./workers/pool.ts";
import { handOver, outcomeOf } from "./workers/serve.ts";

type Network = Client<typeof NETWORK_TASKS>;

/** If the network is on another thread, the request's arrays move there. */
export async function detect(signal: Signal, network: Network, loaded: LoadedRequest): Promise<Detection> {
  return withNotes(await network.detect(signal, handOver(loaded.request)), loaded);
}

/** Gives the last step. Step 0 is the original, and is the only one where the evidence supports no move. */
export async function correct(
  signal: Signal,
  network: Network,
  loaded: LoadedRequest,
  { iterations }: Pick<Plan, "iterations">,
  onStep?: OnStep,
): Promise<CorrectionStep> {
  let last: CorrectionStep | undefined;
  await network.correct(signal, handOver({ request: loaded.request, iterations }), (step) => {
    last = { ...step, detection: withNotes(step.detection, loaded) };
    return onStep?.(last);
  });
  if (!last) throw new Error("The detector yielded no step.");
  return last;
}

/** Adds what loading found. Why a photo was not used is worth a note only where the user offered that very photo. */
function withNotes(detection: Detection, { notes, named, passedOver }: LoadedRequest): Detection {
  const { used = [], setAside = [] } = detection.views ?? {};
  const unused = setAside
    .filter(({ name }) => name === named)
    .map(({ name, reason }) => `${name} was not used. ${reason}`);
  return {
    ...detection,
    ...(passedOver.length > 0 && { views: { ...detection.views, used, setAside: [...setAside, ...passedOver] } }),
    evidence: { ...detection.evidence, notes: [...notes, ...unused, ...detection.evidence.notes] },
  };
}

/** A prediction as the detector saw it, and the way to hold it, or a correction of it, to the truth. */
export interface JudgedMap {
  /** After the plan's calibration. */
  readonly map: LoadedMap;
  readonly shapeOnly: boolean;
  /** Undefined where there is no truth. Throws an `InputError` where the truth is of no use. A correction may be `inMetres`. */
  score(depth: DepthMap, inMetres?: boolean): ScoredFrame | undefined;
}

export function judgedMap(frame: LoadedFrame, model: string, plan: Plan): JudgedMap {
  const stored = predictionIn(frame, model);
  const shapeOnly = judgesShapeOnly(stored, plan);
  const align = alignmentFor(stored, plan, shapeOnly);
  const map = calibrated(stored, modelPlan(plan, model).calibration);
  const { truth, failures } = frame;
  return {
    map,
    shapeOnly,
    score(prediction, inMetres) {
      const failure = failures.find(({ role }) => role === "truth");
      if (failure) throw new InputError(failure.message);
      const candidate = { name: map.path, prediction, align, holds: inMetres ? ("depth" as const) : mapHolds(map) };
      if (!truth) return undefined;
      try {
        return scoreFrame(
          [{ ...candidate, lens: lensOf(map) }],
          truth.depth,
          plan.protocol,
          truth.path,
          settingOf(frame, plan),
        )[0];
      } catch (error) {
        if (error instanceof NothingToScore) return undefined;
        throw error;
      }
    },
  };
}

/** What follows from a frame's detection or correction. */
export interface Assessment<Figures> {
  /** The frame's row of the results, without its name and index. */
  readonly row: Figures;
  /** By extension, if they were asked for. */
  readonly files?: Readonly<Record<string, Content>>;
  /** Why there are no scores, though the frame has a truth. Truth never changes the files, so they stand. */
  readonly unscored?: string;
}

/** The plan must be the one that the detection was made with, but for its protocol, alignment and truth. */
export interface AssessJob extends FrameJob {
  readonly withFiles?: boolean;
}

async function loadJudged({ loader }: FrameContext, { frame, model, plan }: FrameJob) {
  const predictions = frame.predictions.filter((prediction) => prediction.model === model);
  const roles = ["photo", "prediction", "truth", "mask"] as const;
  const loaded = await loader.load({ ...frame, predictions }, plan.options, roles, "once");
  const judged = judgedMap(loaded, model, plan);
  const { kind, unit, key } = predictionIn(loaded, model).reading;
  const record: Record<string, string | number> = {
    model,
    mode: judged.shapeOnly ? "shape-only" : "metric",
    predictionKind: kind,
    predictionUnit: unit,
    ...(key !== undefined && { predictionKey: key }),
    ...modelPlan(plan, model).calibration,
  };
  return { ...judged, loaded, photo: loaded.photo?.photo, record };
}

export interface VerdictJob extends AssessJob {
  readonly detection: Detection;
  readonly threshold: Threshold;
  readonly withCurves?: boolean;
  readonly withClasses?: boolean;
}

/** Of the maps it keeps only the judged one, since each of a large frame's takes 50 MB. */
async function loadAndScore(context: FrameContext, job: VerdictJob) {
  const { detection, threshold } = job;
  const { map, loaded, photo, record, score } = await loadJudged(context, job);
  const depth = alignedDepth(map.depth, detection.alignment);
  const { result: scored, problem: unscored } = attempt(() => score(map.depth));
  if (loaded.truth) giveBack([loaded.truth.depth.data]);
  const curves = scored && job.withCurves ? detectorCurves(detection.field, depth, scored, threshold.unit) : undefined;
  const truth = scored && heldToTruth(detection.field, scored, threshold);
  if (scored) giveBack([scored.prediction.data, scored.truth.data]);
  return { depth, photo, record, truth, curves, unscored };
}

export const DETECT_TASKS = {
  request: loadRequest,
  consensus: loadConsensus,

  async consensusFiles(context: FrameContext, job: ConsensusJob & { longest?: number }) {
    const consensus = await loadConsensus(context, job);
    return consensus && (await import("../export/frame-files.ts")).consensusFiles(consensus, job.longest);
  },

  async assess(
    context: FrameContext,
    job: VerdictJob,
  ): Promise<Assessment<Omit<DetectedFrame, keyof Row>> & { curves?: DetectorCurves; classes?: ClassMap }> {
    const { detection, threshold } = job;
    const { field, alignment, evidence, scale } = detection;
    const { depth, photo, record, truth, curves, unscored } = await loadAndScore(context, job);
    const { errors, classes, ...figures } = assessDetection(field, depth, truth, threshold);
    const row = {
      ...figures,
      ...expectedFigures(detection, depth),
      predictedTooFar:
        job.plan.protocol.tooFar && !alignment ? expectedTooFar(field, depth, job.plan.protocol.tooFar) : undefined,
      scale: scale && { ...scale, statement: describeScale(scale) },
      evidence,
    };
    giveBack([depth.data]);
    const assessment = { row, curves, unscored, classes: job.withClasses ? classes : undefined };
    if (!job.withFiles) return assessment;
    if (!photo) throw new InputError(`${job.frame.name}: There is no photo.`);
    const { detectionFiles } = await import("../export/frame-files.ts");
    const files = detectionFiles({ photo, errors, classes, threshold, detection, record }, job.plan.output?.longest);
    return { ...assessment, files };
  },

  async assessStep(
    context: FrameContext,
    job: AssessJob & { step: CorrectionStep },
  ): Promise<Assessment<Omit<CorrectedFrame, keyof Row>> & { depth?: DepthMap }> {
    const { step } = job;
    const { map, loaded, shapeOnly, record, score } = await loadJudged(context, job);
    const made = madeMap(loaded, job);
    const corrected = made.depth;
    const inMetres = correctsToMetres(step.detection);
    const { result: [before, after] = [], problem: unscored } = attempt(() =>
      [score(map.depth), score(corrected, inMetres)].map((scored) => scored?.score),
    );
    const { evidence, alignment } = step.detection;
    const isUnchanged = step.iteration === 0 && !(alignment && inMetres) && job.plan.iterations > 0;
    const unmoved = isUnchanged ? describeUnmoved(evidence, !shapeOnly) : undefined;
    const expected = expectedFigures(beforeShift(step), alignedDepth(map.depth, alignment));
    const outcome = { iterations: step.iteration, unmoved, inMetres, evidence };
    const assessment = { row: { ...outcome, ...expected, scores: before && after && { before, after } }, unscored };
    if (!job.withFiles) return assessment;
    const about = { step, camera: loaded.camera, note: { ...record, ...outcome } };
    return { ...assessment, ...(await correctionOutputs(made, about, job.plan.output)) };
  },
};

/** The verdict that a correction started from. */
function beforeShift({ shift, detection }: CorrectionStep): Detection {
  const { field, scale } = detection;
  const centre = field.centre.map((left, i) => left + shift[i]);
  return { ...detection, field: { ...field, centre }, scale: scale && movedScale(scale, -median(shift)) };
}

/** How a set's frames are judged, going by its sample. */
export function verdictSettings({ sample }: OpenSet, model: string, plan: Plan): Omit<VerdictSettings, "detector"> {
  const map = sample?.predictions.find((prediction) => prediction.model === model);
  const shapeOnly = map !== undefined && judgesShapeOnly(map, plan);
  const { calibration, align = "none" } = modelPlan(plan, model);
  return {
    model,
    mode: shapeOnly ? "shape-only" : "metric",
    align: map ? alignmentFor(map, plan, shapeOnly) : align,
    calibration,
  };
}

/** A set has one threshold, so a frame whose kind of depth is not the set's cannot take part. */
export function checkMode({ mode }: Pick<VerdictSettings, "mode">, frame: Frame, shapeOnly: boolean): void {
  if (shapeOnly === (mode === "shape-only")) return;
  const [own, others] = shapeOnly ? ["not metric", "is"] : ["metric", "is not"];
  throw new InputError(`${frame.name}: Its depth is ${own}, and the rest of the set ${others}.`);
}

type JudgedRun<Result> = Run & VerdictSettings & { frames: (Row & Result)[] };

/** Runs `work` on each frame in turn, and gives all of a `detect` or `correct` record but the command's own options. */
export async function judgeSet<Result extends object>(
  set: OpenSet,
  { model, ...judging }: { model: string; plan: Plan; detector: string },
  work: (frame: Frame) => Promise<Result>,
  options: RunOptions<NoInfer<Result>> = {},
): Promise<JudgedRun<Result>> {
  return (await judgeModels(set, { ...judging, models: [model] }, work, options))[0];
}

/** The same for several models. A frame is done for all of them at once, so that its photo is described once. */
export async function judgeModels<Result extends object>(
  set: OpenSet,
  { models, plan, detector }: { models: readonly string[]; plan: Plan; detector: string },
  work: (frame: Frame, modelIndex: number) => Promise<Result>,
  options: RunOptions<NoInfer<Result>> = {},
): Promise<JudgedRun<Result>[]> {
  const rows = rowsOf(set, options.shard).flatMap((row) => models.map(() => row));
  const runs = models.map(() => ({ frames: [] as (Row & Result)[], skipped: [] as SkippedRow[] }));
  for (const [done, row] of rows.entries()) {
    const { frames, skipped } = runs[done % models.length];
    const outcome = await outcomeOf(work(set.frames[row.index], done % models.length));
    if (outcome.problem === undefined) frames.push({ ...row, ...outcome.result });
    else skipped.push({ ...row, reason: outcome.problem });
    options.onFrame?.(row, outcome, { done: done + 1, total: rows.length });
  }
  return runs.map(({ frames, skipped }, k) => ({
    ...runRecord(set, plan, skipped, options.shard),
    detector,
    ...verdictSettings(set, models[k], plan),
    frames,
  }));
}
