// The tasks behind the panes and the panels. They arrange what the pipeline finds for the screen, and decide nothing.

import type { Photo, Plane } from "../../core/depth-map.ts";
import { fieldAt, outputSize, type Threshold } from "../../core/error-field.ts";
import { alignedDepth } from "../../core/fit/shape-alignment.ts";
import type { Place } from "../../core/places.ts";
import type { Protocol } from "../../core/protocol.ts";
import { quantiles } from "../../core/quantiles.ts";
import { fitWithin, resizeSmooth } from "../../core/resample.ts";
import type { Frame } from "../../dataset/frame.ts";
import { type LoadedFrame, mapHolds } from "../../dataset/loaded-frame.ts";
import type { FrameOptions } from "../../dataset/options.ts";
import { reviewSet } from "../../dataset/review.ts";
import { paintPlane, photoAt } from "../../export/pictures.ts";
import { judgedMap } from "../../pipeline/detect.ts";
import { alignmentFor, modelPlan, predictionIn } from "../../pipeline/plan.ts";
import type { FrameContext, FrameJob } from "../../pipeline/run.ts";
import { attempt, scoreEachModel, scoreModels } from "../../pipeline/score.ts";
import { compareModels } from "../../scoring/compare-models.ts";
import type { Evaluation } from "../../scoring/results.ts";
import { scoreRegion } from "../../scoring/score-frame.ts";
import { shiftAt } from "../../verdict/corrected-depth.ts";
import type { CorrectionStep, Detection, Detector } from "../../verdict/types.ts";
import { pixelAt } from "../../viewer/sample.ts";
import { errorFigures, errorMaps } from "./error-figures.ts";
import { openFrames } from "./file-tasks.ts";

/** A verdict is drawn no finer than this, which keeps a correction's steps quick to scrub through. */
const LONGEST_DRAWN = 2048;
const THUMBNAIL_SIDE = 112;

type ReadJob = Pick<FrameJob, "frame" | "plan">;

/** Keeps the last result, so that a slider repeats only the work that it changes. Other files have another loader. */
function lastResult<T>() {
  let last: { loader: unknown; key: string; value: T } | undefined;
  return ({ loader }: FrameContext, inputs: unknown, compute: () => T): T => {
    const key = JSON.stringify(inputs);
    if (last?.key !== key || last.loader !== loader) last = { loader, key, value: compute() };
    return last.value;
  };
}

const lastFrame = lastResult<Promise<LoadedFrame>>();
const lastScores = lastResult<ReturnType<typeof scoreEachModel>>();
const lastErrors = lastResult<ReturnType<typeof errorMaps>>();

export function load(
  context: FrameContext,
  { frame, plan: { options } }: { frame: Frame; plan: { options: FrameOptions } },
) {
  return lastFrame(context, [frame, options], () => context.loader.load(frame, options));
}

/** The alignment under which a verdict is held to the truth. One on the shape leaves out even a metric map's scale. */
export function fitToTruth(loaded: LoadedFrame, { model, plan }: FrameJob, shapeOnly: boolean) {
  const align = alignmentFor(predictionIn(loaded, model), plan, shapeOnly);
  const models = { ...plan.models, [model]: { ...modelPlan(plan, model), align } };
  return scoreEachModel(loaded, { ...plan, models }).get(model)?.result?.fit;
}

export const VIEW_TASKS = {
  load,

  /** `frame` is the one on show, which is read first. */
  async review(
    context: FrameContext,
    job: { frame: Frame; options: FrameOptions; protocol: Protocol; hasNetwork: boolean },
    secondOpinion: Detector["secondOpinion"],
  ) {
    const { frame, options, protocol, hasNetwork } = job;
    const { photo } = await load(context, { frame, plan: { options } });
    const judged = hasNetwork && photo !== undefined;
    return reviewSet(context.loader, openFrames(), options, { judged, protocol, ...(hasNetwork && { secondOpinion }) });
  },

  async scoreEach(context: FrameContext, job: ReadJob) {
    const { options, models, protocol } = job.plan;
    const loaded = await load(context, job);
    return lastScores(context, [job.frame, options, models, protocol], () => scoreEachModel(loaded, job.plan));
  },

  /** The field and the shift, enlarged along edges as files have them. A coarse prediction's field takes the photo's size. */
  async enlarge(context: FrameContext, job: FrameJob & { detection: Detection; step?: CorrectionStep }) {
    const { step, detection: first } = job;
    const loaded = await load(context, job);
    const { depth } = judgedMap(loaded, job.model, job.plan).map;
    const { field, alignment } = step?.detection ?? first;
    const own = outputSize(depth, field);
    const size = fitWithin(outputSize(own, loaded.photo?.photo ?? own), LONGEST_DRAWN);
    const { centre, scale } = fieldAt(field, alignedDepth(depth, alignment), size);
    const plane = (data: Float32Array): Plane => ({ ...size, data });
    return {
      centre: plane(centre),
      scale: plane(scale),
      shapeFit: alignment && loaded.truth && fitToTruth(loaded, job, true),
      shift: step && shiftAt(depth, step, fitWithin(own, LONGEST_DRAWN)),
    };
  },

  /** `key` names the detection. */
  async errorFigures(
    context: FrameContext,
    job: FrameJob & { threshold: Threshold; detection?: Detection; key?: unknown },
  ) {
    const { frame, model, plan, threshold, detection, key } = job;
    const loaded = await load(context, job);
    const maps = lastErrors(context, [frame, model, plan.options, plan.models, plan.protocol, key], () => {
      const { map, score } = judgedMap(loaded, model, plan);
      const scored = attempt(() => score(map.depth)).result;
      return errorMaps(alignedDepth(map.depth, detection?.alignment), detection?.field, scored, threshold.unit);
    });
    return errorFigures(maps, threshold);
  },

  /** Each model's metrics between two corners, both included; none where no pixel there is scored. */
  async region(context: FrameContext, job: ReadJob & { corners: readonly [Place, Place] }) {
    const loaded = await load(context, job);
    const models = loaded.predictions.map(({ model }) => model);
    return scoreModels(loaded, models, job.plan).map((scored, i) => {
      const [a, b] = job.corners.map((corner) => pixelAt(scored.truth, corner));
      const [left, top] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
      const rectangle = { left, top, right: Math.max(a.x, b.x) + 1, bottom: Math.max(a.y, b.y) + 1 };
      return { model: models[i], metrics: scoreRegion(scored, rectangle) };
    });
  },

  /** Of the photo or, where there is none, of the first prediction. */
  async thumbnail(
    { loader }: FrameContext,
    { frame, options }: { frame: Frame; options: FrameOptions },
  ): Promise<Photo> {
    const shown = { ...frame, predictions: frame.predictions.slice(0, 1) };
    const { photo, predictions } = await loader.loadWhole(shown, options, [frame.photo ? "photo" : "prediction"]);
    if (photo) return photoAt(photo.photo, fitWithin(photo.photo, THUMBNAIL_SIDE));
    const small = resizeSmooth(predictions[0].depth, fitWithin(predictions[0].depth, THUMBNAIL_SIDE));
    const [low, high] = quantiles(small.data, 0, 1);
    if (mapHolds(predictions[0]) === "depth") return paintPlane(small, { map: "depth", min: low, max: high });
    return paintPlane({ ...small, data: small.data.map((value) => -value) }, { map: "depth", min: -high, max: -low });
  },

  compare: (_: unknown, evaluation: Evaluation) => compareModels(evaluation),
};
