// Scores predictions against truth: one frame, and a whole set.
import { confidentDepth } from "../calibration/confidence.ts";
import { InputError, isInputError } from "../core/input-error.ts";
import { scoredTruth, writeScoredTruth } from "../core/protocol.ts";
import { giveBack, giveBackBytes } from "../core/spare-floats.ts";
import type { Frame, Role } from "../dataset/frame.ts";
import { type LoadedFrame, type LoadedMap, lensOf, mapHolds } from "../dataset/loaded-frame.ts";
import { readsByPhoto } from "../dataset/options.ts";
import { sameShape } from "../dataset/placement/place.ts";
import { addBreakdowns, type Breakdown, breakDown } from "../scoring/breakdown.ts";
import type { Evaluation } from "../scoring/results.ts";
import {
  alignAndScore,
  type Candidate,
  type FrameScore,
  type FrameSetting,
  NothingToScore,
  plainScore,
  type ScoredFrame,
  scoreFrame,
} from "../scoring/score-frame.ts";
import { calibrationJob } from "./calibrate.ts";
import { fitToSensor } from "./fuse.ts";
import { alignmentFor, calibrated, modelPlan, type Plan, predictionIn } from "./plan.ts";
import { type FrameContext, gather, type OpenSet, type RunOptions, rowsOf, runRecord } from "./run.ts";
import { scoreInParts, scoresAsStored } from "./score-in-parts.ts";
import type { Client, Signal } from "./workers/pool.ts";
import type { Outcome } from "./workers/serve.ts";

/** An alignment takes the place of the calibration, so that its α and β apply to the stored values too. */
function candidateOf(map: LoadedMap, plan: Plan): Candidate {
  const align = alignmentFor(map, plan);
  const scored = align === "none" ? calibrated(map, modelPlan(plan, map.model).calibration) : map;
  return { name: map.path, prediction: scored.depth, align, holds: mapHolds(scored), lens: lensOf(map) };
}

/** The camera and the mask, where the protocol needs them. */
export function settingOf({ name, photo, truth, camera, mask }: LoadedFrame, { protocol }: Plan): FrameSetting {
  if (protocol.metrics && camera && truth && !photo && !sameShape(camera, truth.depth)) {
    throw new InputError(
      `${name}: Its camera is for ${camera.width}×${camera.height}, another shape than ${truth.path}.`,
    );
  }
  if (mask && "message" in mask) {
    if (protocol.mask) throw new InputError(mask.message);
    return { camera: camera ?? lensOf(truth) };
  }
  return { camera: camera ?? lensOf(truth), mask };
}

function truthOf({ name, truth }: LoadedFrame): LoadedMap {
  if (!truth) throw new InputError(`${name}: There is no truth.`);
  return truth;
}

const candidatesIn = (frame: LoadedFrame, models: readonly string[], plan: Plan) =>
  models.map((model) => candidateOf(predictionIn(frame, model), plan));

/** On the pixels that all the models cover. A frame that one of them lacks counts for none, so that means compare. */
export function scoreModels(
  frame: LoadedFrame,
  models: readonly string[],
  plan: Plan,
  candidates = candidatesIn(frame, models, plan),
): ScoredFrame[] {
  const { depth, path } = truthOf(frame);
  return scoreFrame(candidates, depth, plan.protocol, path, settingOf(frame, plan));
}

export function attempt<Result>(work: () => Result): Outcome<Result> {
  try {
    return { result: work() };
  } catch (error) {
    if (isInputError(error)) return { problem: error.message };
    throw error;
  }
}

/** For a frame on its own: its models together if they can be, and otherwise each alone. Empty with no truth. */
export function scoreEachModel(frame: LoadedFrame, plan: Plan): Map<string, Outcome<FrameScore>> {
  const models = frame.truth ? frame.predictions.map(({ model }) => model) : [];
  function scores(some: readonly string[]): FrameScore[] {
    const { depth, path } = truthOf(frame);
    const [candidates, known] = [candidatesIn(frame, some, plan), scoredTruth(depth, plan.protocol)];
    return alignAndScore(candidates, known, plan.protocol, path, settingOf(frame, plan)).aligned.map(
      ({ score }) => score,
    );
  }
  const together = attempt(() => scores(models)).result;
  return new Map(models.map((model, i) => [model, attempt(() => together?.[i] ?? scores([model])[0])]));
}

export interface ScoreJob {
  readonly frame: Frame;
  readonly models: readonly string[];
  readonly plan: Plan;
  /** Error against distance and at edges. */
  readonly withBreakdown?: boolean;
  /** Otherwise it is decoded only if the maps do not load without it. */
  readonly withPhoto?: boolean;
}

/** A frame with no truth is held to its sensor's confident pixels. The maps are new, so they may be written over. */
export async function loadToScore(context: FrameContext, job: ScoreJob, inHand?: LoadedFrame) {
  const { frame, models, plan, withPhoto } = job;
  const absent = models.find((model) => !frame.predictions.some((prediction) => prediction.model === model));
  if (absent !== undefined) throw new InputError(`${absent} has no prediction for this frame.`);
  const { minConfidence } = plan.fitting;
  const roles: Role[] = ["prediction", frame.truth ? "truth" : "sensor"];
  if (plan.protocol.mask) roles.push("mask");
  if (!frame.truth && minConfidence !== undefined) roles.push("confidence");
  let loaded = withPhoto ? undefined : (inHand ?? (await context.loader.load(frame, plan.options, roles, "once")));
  if (!loaded || loaded.failures.length > 0)
    loaded = await context.loader.loadWhole(frame, plan.options, [...roles, "photo"], "once");
  const { sensor, confidence } = loaded;
  if (sensor) {
    if (minConfidence !== undefined && !confidence)
      throw new InputError(`${frame.name}: Its sensor has no confidence.`);
    const depth =
      confidence && minConfidence !== undefined
        ? confidentDepth(sensor.depth, confidence, minConfidence)
        : sensor.depth;
    loaded = { ...loaded, truth: { ...sensor, depth } };
  }
  const candidates: Candidate[] = [];
  for (const model of models) {
    const map = predictionIn(loaded, model);
    candidates.push(
      modelPlan(plan, model).sensor ? await withSensor(context, frame, map, plan) : candidateOf(map, plan),
    );
  }
  return { loaded, candidates };
}

/** The map that would be deployed: in metres by the frame's own sensor or by the saved fit, and perhaps fused with that sensor. */
async function withSensor(context: FrameContext, frame: Frame, map: LoadedMap & { model: string }, plan: Plan) {
  const { sensor: use, calibration, align = "none" } = modelPlan(plan, map.model);
  if (!frame.truth) throw new InputError(`${frame.name}: A map that has used the sensor cannot be scored against it.`);
  const job = calibrationJob([frame], map, { ...plan, fitting: { ...plan.fitting, reference: "sensor" } });
  const { fit, fuse } = await fitToSensor(context, {
    ...job,
    frame,
    calibration: use === "fuse" ? calibration : undefined,
  });
  if (fit.problem) throw new InputError(`${map.path}: ${fit.message}`);
  const { depth } = use === "fuse" ? await fuse(fit.calibration) : calibrated(map, fit.calibration);
  return { name: map.path, prediction: depth, align, lens: lensOf(map) };
}

/** Gives the score of large maps that can be scored in parts. Any other map is read whole on the way, and is then given. */
async function peekAt({ loader }: FrameContext, { frame, models, plan, withPhoto, withBreakdown }: ScoreJob) {
  const isAlone = frame.predictions.length === 1 && frame.predictions[0].model === models[0];
  if (!frame.truth || !isAlone || withPhoto || withBreakdown || !scoresAsStored(models, plan)) return {};
  const peeked = await loader.load(frame, plan.options, ["prediction", "truth"], "peek");
  if (peeked.failures.length > 0) return {};
  const isWhole = ![...peeked.predictions, peeked.truth].some((map) => map?.stored.thinnedBy);
  return isWhole ? { whole: peeked } : { score: scoreInParts(peeked, plan) };
}

/** One for each model, or none where the mask or the band of distances holds no truth. */
export type FrameScores = readonly { readonly score: FrameScore; readonly breakdown?: Breakdown }[];

export const SCORE_TASKS = {
  async score(context: FrameContext, job: ScoreJob): Promise<FrameScores> {
    const { protocol } = job.plan;
    const { score, whole } = await peekAt(context, job);
    if (score) return [{ score }];
    const { loaded, candidates } = await loadToScore(context, job, whole);
    const { depth, path } = truthOf(loaded);
    try {
      const plain = !job.withBreakdown && plainScore(candidates, depth, protocol);
      if (plain) return [{ score: plain }];
      const known = writeScoredTruth(depth.data, depth, protocol);
      const { truth, aligned } = alignAndScore(candidates, known, protocol, path, settingOf(loaded, job.plan));
      return aligned.map(({ score, prediction }) => ({
        score,
        breakdown: job.withBreakdown ? breakDown(prediction, truth, protocol) : undefined,
      }));
    } catch (error) {
      if (error instanceof NothingToScore) return [];
      throw error;
    } finally {
      giveBack([depth.data, ...loaded.predictions.map((map) => map.depth.data)]);
      // No cache holds what was read once, and whole numbers never serve as the depth itself.
      const stored = [truthOf(loaded), ...loaded.predictions].map((map) => map.stored.values);
      if (!whole) giveBackBytes(stored.filter((values) => values instanceof Uint16Array));
    }
  },
};

export interface EvaluatedSet {
  readonly evaluation: Evaluation;
  /** One for each model, if they were asked for. */
  readonly breakdowns: readonly Breakdown[];
}

/** Photos are slow to decode, and matter only where they decide how a map is placed or read. */
function needsPhotos({ sample }: OpenSet, { options }: Plan): boolean {
  const maps = [...(sample?.predictions ?? []), sample?.truth, sample?.sensor];
  return readsByPhoto(options) || maps.some((map) => map?.assumptions.some(({ option }) => option === "placement"));
}

/** Scores every frame that has truth or, in a set with none, every frame that has a sensor's depth. */
export async function evaluateSet(
  signal: Signal,
  pool: Client<typeof SCORE_TASKS>,
  set: OpenSet,
  plan: Plan,
  options: RunOptions<FrameScores> & Pick<ScoreJob, "withBreakdown"> = {},
): Promise<EvaluatedSet> {
  const { frames, models, sample } = set;
  const { shard, withBreakdown } = options;
  const reference = frames.some(({ truth }) => truth) ? "truth" : "sensor";
  const rows = rowsOf(set, shard).filter(({ index }) => frames[index][reference]);
  const withPhoto = needsPhotos(set, plan);
  const jobs = rows.map(({ index }) => ({ frame: frames[index], models, plan, withBreakdown, withPhoto }));
  const breakdowns: Breakdown[] = [];
  // Breakdowns are added up as they come, so that memory does not grow with the set.
  async function* scores(): AsyncGenerator<Outcome<FrameScores>> {
    for await (const outcome of pool.score.each(signal, jobs)) {
      for (const [i, { breakdown }] of outcome.result?.entries() ?? []) {
        if (breakdown) breakdowns[i] = addBreakdowns(breakdowns[i], breakdown);
      }
      yield outcome.result ? { result: outcome.result.map(({ score }) => ({ score })) } : outcome;
    }
  }
  const { done, skipped } = await gather(rows, scores(), options);
  const run = runRecord(set, plan, skipped, shard);
  const [inside, outside] = [true, false].map((has) => done.filter(({ result }) => result.length > 0 === has));
  const evaluation: Evaluation = {
    command: "evaluate",
    ...run,
    withoutTruth: run.withoutTruth + frames.filter((frame) => !frame[reference]).length,
    reference: reference === "sensor" ? reference : undefined,
    outside: (plan.protocol.mask ?? plan.protocol.between) && outside.map(({ row }) => row),
    models: models.map((model, i) => {
      const map = sample?.predictions.find((prediction) => prediction.model === model);
      const { sensor, calibration, align: asked } = modelPlan(plan, model);
      const align = map && !sensor ? alignmentFor(map, plan) : (asked ?? "none");
      const isCalibrated = sensor ? sensor === "fuse" : align === "none";
      const scores = inside.map(({ row, result }) => ({ ...row, ...result[i].score }));
      return { model, align, calibration: isCalibrated ? calibration : undefined, sensor, frames: scores };
    }),
  };
  return { evaluation, breakdowns };
}
