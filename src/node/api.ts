// The pipeline for programs: open some paths under a plan, and ask for what the commands give.
import type { DepthMap, Plane } from "../core/depth-map.ts";
import { InputError } from "../core/input-error.ts";
import type { Frame } from "../dataset/frame.ts";
import type { LoadedFrame } from "../dataset/loaded-frame.ts";
import type { FrameOptions } from "../dataset/options.ts";
import { calibrationJob, fitModel } from "../pipeline/calibrate.ts";
import { checkMode, correct, detect, judgeModels, verdictSettings } from "../pipeline/detect.ts";
import { detectionJob } from "../pipeline/detect-request.ts";
import { fuseFrames } from "../pipeline/fuse.ts";
import { DEFAULT_PLAN, modelPlan, type Plan, predictionIn, thresholdFor, withModel } from "../pipeline/plan.ts";
import { reportSet } from "../pipeline/report.ts";
import type { FrameJob } from "../pipeline/run.ts";
import { evaluateSet } from "../pipeline/score.ts";
import { agreeClip, type FrameFlicker, steadiedFrames, summariseClip } from "../pipeline/steady.ts";
import { type ExpectedErrors, rankModels } from "../scoring/rank-models.ts";
import type { Detections } from "../scoring/results.ts";
import type { DetectorOptions } from "./open-detector.ts";
import { type DiskSet, openPaired, type PairedSet, pairPaths, type SetPaths } from "./open-set.ts";

export interface FramePaths extends SetPaths {
  readonly pred: string;
}

/** Pairs the files by name and decodes one frame at a time. A bad, unpaired or doubtful file throws an `InputError`. */
export async function* readFrames(paths: FramePaths, options: FrameOptions = {}): AsyncIterable<LoadedFrame> {
  const set = await openPaired(await pairWhole(paths, { ...DEFAULT_PLAN, options }), { threads: 1 });
  await set.close();
  for (const frame of set.frames) yield await set.loader.loadWhole(frame, set.plan.options);
}

export interface InspectOptions extends DetectorOptions {
  /** For `evaluate`, `calibrate`, `fuse` and `steady`. By default, as many as the set is worth. */
  readonly threads?: number;
  readonly signal?: AbortSignal;
}

export interface SteadyOptions {
  readonly model?: string;
  /** Is given each steadied map in turn, with the map of its flicker. The next waits for it. */
  onFrame?(frame: FrameFlicker & { readonly depth: DepthMap; readonly where: Plane }): unknown;
}

/** Each use asks its own questions of the files, as its command does. */
const PURPOSES = {
  scoring: {},
  judging: { judged: true },
  fitting: { fitsScale: true },
  steadying: { scored: false },
} as const;

/** Opens the paths as the commands do. What the plan leaves out has its default. Call `close` when done. */
export async function inspect(paths: SetPaths, wanted: Partial<Plan> = {}, options: InspectOptions = {}) {
  const { threads, signal, ...detector } = options;
  const checked = await checkedPlan(wanted);
  const protocol = paths.mask === undefined ? checked.protocol : { mask: "inside" as const, ...checked.protocol };
  const paired = await pairWhole(paths, { ...checked, protocol });
  const { models, frames } = paired;
  const byName = new Map(frames.map((frame) => [frame.name, frame]));
  const opened = new Map<keyof typeof PURPOSES, Promise<DiskSet>>();

  function openFor(use: keyof typeof PURPOSES): Promise<DiskSet> {
    const opening = {
      threads: use === "judging" ? 1 : threads,
      detector,
      purpose: PURPOSES[use],
      glances: use === "scoring",
    };
    const set = opened.get(use) ?? openPaired(paired, opening);
    opened.set(use, set);
    return set;
  }

  function frameNamed(name: string): Frame {
    const frame = byName.get(name);
    if (!frame) throw new InputError(`No frame is named ${name}.`);
    return frame;
  }

  async function toJudge(name: string, model: string) {
    const set = await openFor("judging");
    const job = { frame: frameNamed(name), model, plan: set.plan };
    if (!models.includes(model)) throw new InputError(`No model is named ${model}.`);
    const { abilities } = await set.detector();
    const judged = detectionJob(set, job.frame, model, set.plan, abilities);
    const loaded = await set.tasks.request(signal, judged);
    return { ...set, job, judged, abilities, loaded: { ...loaded, notes: [...set.sensorDoubts, ...loaded.notes] } };
  }

  async function detectFrame(name: string, model = models[0]) {
    const { job, loaded, tasks, network, abilities } = await toJudge(name, model);
    const threshold = thresholdFor(job.plan, loaded.request.shapeOnly !== undefined, abilities);
    const detection = await detect(signal, network, loaded);
    const { row, classes, unscored } = await tasks.assess(signal, { ...job, detection, threshold, withClasses: true });
    return { ...row, classes, threshold, detection, unscored };
  }

  async function scoreSet(withBreakdown = false) {
    if ((paths.truth ?? paths.sensor) === undefined) throw new InputError("There is no truth to score against.");
    const set = await openFor(models.some((model) => modelPlan(paired.plan, model).sensor) ? "fitting" : "scoring");
    return { set, scored: await evaluateSet(signal, set.tasks, set, set.plan, { withBreakdown }) };
  }

  /** Every frame's row of `detect`, as one run for each model. */
  async function detections(): Promise<Detections[]> {
    const set = await openFor("judging");
    const { id, abilities } = await set.detector();
    const settings = models.map((model) => verdictSettings(set, model, set.plan));
    const runs = await judgeModels(set, { models, plan: set.plan, detector: id }, async (frame, k) => {
      const { classes: _, threshold: __, detection, unscored, ...row } = await detectFrame(frame.name, models[k]);
      checkMode(settings[k], frame, detection.alignment !== undefined);
      if (unscored !== undefined) throw new InputError(unscored);
      return row;
    });
    return runs.map((run) => ({
      command: "detect",
      ...run,
      threshold: thresholdFor(set.plan, run.mode !== "metric", abilities),
    }));
  }

  async function toFit(model: string) {
    const set = await openFor("fitting");
    const sample = set.sample ?? (await set.loader.loadWhole(frames[0], set.plan.options));
    return { ...set, job: calibrationJob(frames, predictionIn(sample, model), set.plan) };
  }

  return {
    /** How the files were paired, and where a recording is cut short or has frames left over. */
    notes: paired.notes,
    names: [...byName.keys()],
    models,

    /** The frame's photo and maps, decoded as `detect` reads them. */
    async load(name: string): Promise<LoadedFrame> {
      const { loader, plan } = await openFor("judging");
      return loader.loadWhole(frameNamed(name), plan.options);
    },

    evaluate: async () => (await scoreSet()).scored.evaluation,

    detections,

    /** The HTML report, with the scores if there is truth, and with the verdicts that `detections` gave, if any. */
    async report(runs: readonly Detections[] = []) {
      if (runs.length === 0) {
        const { set, scored } = await scoreSet(true);
        return reportSet(signal, set.tasks, { frames, plan: set.plan, scored });
      }
      const { tasks, plan } = await openFor("judging");
      const scored =
        paths.truth === undefined
          ? undefined
          : await evaluateSet(signal, tasks, await openFor("judging"), plan, { withBreakdown: true });
      const detectAgain = async ({ frame, model }: FrameJob) => (await detectFrame(frame.name, model)).detection;
      return reportSet(signal, tasks, { frames, plan, scored }, { runs, plan, detect: detectAgain });
    },

    detect: detectFrame,

    /** The models in the order of the error that the detector expects, over the frames that all of them have. */
    async rank(names: readonly string[] = [...byName.keys()]) {
      const expected = models.map((model) => ({ model, frames: [] as ExpectedErrors["frames"][number][] }));
      for (const name of names.filter((name) => frameNamed(name).predictions.length === models.length)) {
        for (const { model, frames } of expected) {
          const { predictedAbsRel, predictedShapeAbsRel } = await detectFrame(name, model);
          frames.push({ name, predictedAbsRel, predictedShapeAbsRel });
        }
      }
      return rankModels(expected);
    },

    /** All the models' maps joined, in this one's scale. Undefined where no other map differs from this one's. */
    async consensus(name: string, model = models[0]) {
      const { judged, loaded, tasks, network } = await toJudge(name, model);
      return tasks.consensus(signal, { job: judged, detection: await detect(signal, network, loaded) });
    },

    async correct(name: string, model = models[0]) {
      const { job, loaded, tasks, network } = await toJudge(name, model);
      const step = await correct(signal, network, loaded, job.plan);
      const { row, depth, files, unscored } = await tasks.assessStep(signal, { ...job, step, withFiles: true });
      if (!depth || !files) throw new Error("The correction gave no map.");
      return { ...row, depth, files, unscored };
    },

    /** The study and the best fit, which can go into a plan as it is. With photos, the detector is adapted too. */
    async calibrate(model = models[0]) {
      const { job, tasks, network } = await toFit(model);
      const workers = { files: tasks, network: paths.rgb === undefined ? undefined : network };
      const { best, adaptation, study, skipped, fit } = await fitModel(signal, workers, { ...job, study: true });
      if (!best) throw new InputError(`${model}: ${fit?.problem && fit.message}`);
      return { fit: { calibration: best.calibration, adaptation }, method: best.fit, study, skipped };
    },

    async fuse(name: string, model = models[0]) {
      const { job, tasks, plan } = await toFit(model);
      const fusing = {
        ...job,
        calibration: modelPlan(plan, model).calibration,
        withMaps: true,
        output: plan.output ?? {},
      };
      const { value: outcome } = await fuseFrames(signal, tasks, fusing, [frameNamed(name)]).next();
      if (!outcome?.result) throw new InputError(outcome?.problem);
      if (outcome.result.refusal) throw new InputError(`${name}: ${outcome.result.refusal.message}`);
      const { fusion, calibration, counts, files } = outcome.result;
      return { ...counts, depth: fusion?.depth, source: fusion?.source, calibration, files };
    },

    /** The frames' flicker and drift, as a clip in their order. No map is kept: `onFrame` is given each one. */
    async steady({ model = models[0], onFrame }: SteadyOptions = {}) {
      if (paths.rgb === undefined) throw new InputError("There are no photos to follow the surfaces in.");
      if (!models.includes(model)) throw new InputError(`No model is named ${model}.`);
      const { tasks, plan } = await openFor("steadying");
      const clip = await agreeClip(signal, tasks, { frames, model, plan });
      const rows: FrameFlicker[] = [];
      for await (const { row, damped, depth } of steadiedFrames(signal, tasks, clip, { wants: onFrame && "depth" })) {
        rows.push(row);
        if (depth) await onFrame?.({ ...row, depth, where: damped.where });
      }
      return summariseClip(clip, rows);
    },

    /** Ends the threads, and frees the detector. */
    async close() {
      for (const set of await Promise.allSettled(opened.values())) if ("value" in set) await set.value.close();
    },
  };
}

export type InspectedSet = Awaited<ReturnType<typeof inspect>>;

async function checkedPlan(wanted: Partial<Plan>): Promise<Plan> {
  const [{ planSchema }, { prettifyError }] = await Promise.all([import("../pipeline/plan-schema.ts"), import("zod")]);
  const { data, error } = planSchema.safeParse({ ...DEFAULT_PLAN, ...wanted });
  if (error) throw new InputError(`The plan is not valid.\n${prettifyError(error)}`);
  // An alignment or a calibration settles the question of that model's scale.
  return [undefined, ...Object.keys(data.models)].reduce<Plan>((plan, model) => withModel(plan, model, {}), data);
}

async function pairWhole(paths: SetPaths, plan: Plan): Promise<PairedSet> {
  const set = await pairPaths(paths, plan);
  const faults = set.problems.filter(({ isOfFrames }) => !isOfFrames || set.frames.length === 0);
  if (faults.length > 0) throw new InputError(faults.map(({ message }) => message).join("\n"));
  const unknown = Object.keys(plan.models).find((model) => !set.models.includes(model));
  if (unknown !== undefined) {
    throw new InputError(`The plan names the model ${unknown}, but the models are ${set.models.join(", ")}.`);
  }
  return { ...set, notes: [...set.notes, ...set.problems.map(({ message }) => message)] };
}
