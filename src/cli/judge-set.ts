// The loop that `detect` and `correct` share: for each frame and model it resumes or runs, writes and scores.
import type { z } from "zod";
import packageJson from "../../package.json" with { type: "json" };
import { formatCount } from "../core/format-count.ts";
import { InputError } from "../core/input-error.ts";
import { giveBack, giveBackBytes } from "../core/spare-floats.ts";
import type { Frame } from "../dataset/frame.ts";
import { optionsFor } from "../dataset/options.ts";
import { hashData } from "../node/hashes.ts";
import type { DiskSet } from "../node/open-set.ts";
import { OutFolder } from "../node/out-folder.ts";
import type { Checkpoint } from "../node/output-record.ts";
import { outputPath } from "../node/outputs.ts";
import { freeMapsOf } from "../node/threads.ts";
import { type Assessment, checkMode, judgeModels, verdictSettings } from "../pipeline/detect.ts";
import { type DetectionJob, detectionJob, type LoadedRequest } from "../pipeline/detect-request.ts";
import { modelPlan, onShapeAlone, type Plan, thresholdFor } from "../pipeline/plan.ts";
import { type FrameJob, largestImage, refuseEmptyRun, rowsOf } from "../pipeline/run.ts";
import type { VerdictSettings } from "../scoring/results.ts";
import { gathersEvidence, LIMITS, takesFit } from "../verdict/abilities.ts";
import type { Basis, Detection, Detector } from "../verdict/types.ts";
import type { JudgeFlags } from "./judge-flags.ts";
import { watchRun } from "./open-set.ts";
import { tell } from "./terminal.ts";

type ModelSettings = Omit<VerdictSettings, "detector">;
type Weights = Pick<Detector, "id" | "abilities">;

/** Assessing a frame takes so many maps, which can then serve the next. */
const MAPS_AT_ONCE = 4;

/** Where a model is judged by its shape, so is a frame of it that happens to look metric. */
export function settledPlan(set: DiskSet): Plan {
  const { models } = set;
  return models
    .filter((model) => verdictSettings(set, model, set.plan).mode !== "metric")
    .reduce((plan, model) => onShapeAlone(plan, models.length > 1 ? model : undefined), set.plan);
}

export interface JudgingCommand<Figures, Settings, Answer> {
  readonly command: "detect" | "correct";
  /** The command's own part of a model's results, for these weights. */
  settingsFor(model: ModelSettings, detector: Weights): Settings;
  /** Of the files that each frame gets. */
  suffixesFor(model: ModelSettings): readonly string[];
  /** Of a frame's row, without its name and index. */
  readonly schema: z.ZodType<Figures>;
  ask(request: LoadedRequest, plan: Plan): Promise<Answer>;
  /** With the `detection`, several models' consensus is written too. */
  assess(job: FrameJob, answer: Answer, settings: Settings): Promise<Assessment<Figures> & { detection?: Detection }>;
}

interface Asked<Answer> {
  readonly job: DetectionJob;
  readonly keys: Omit<Checkpoint, "value">;
  readonly answer: Answer;
}

/** Gives one run for each model. Several models get a folder each. */
export async function judgeIntoFolder<Figures extends { evidence: Basis }, Settings extends object, Answer>(
  flags: JudgeFlags,
  set: DiskSet,
  { command, schema, ...judge }: JudgingCommand<Figures, Settings, Answer>,
) {
  const plan = settledPlan(set);
  const several = set.models.length > 1;
  const preds = [flags.pred].flat();
  const folderOf = (name: string, pred: string, suffixes: readonly string[]) => {
    const folder = several ? outputPath(flags.out, name, "") : flags.out;
    return new OutFolder(set, { ...flags, folder, pred, inputs: set.inputs, command, suffixes });
  };
  const models = set.models.map((model, i) => {
    const settings = verdictSettings(set, model, plan);
    return { model, settings, out: folderOf(model, preds[i], judge.suffixesFor(settings)) };
  });
  const consensus =
    several && command === "detect" ? folderOf(consensusName(set.models), preds[0], [".npz"]) : undefined;
  for (const { out } of models) await out.check();
  await consensus?.check();
  const { earlier } = set;
  const describeWeights = () => set.detector().then(({ id, abilities }): Weights => ({ id, abilities }));
  const detector = await (earlier?.recall("weights", describeWeights) ?? describeWeights());
  for (const { model, settings } of models) checkDetector(detector, flags, settings.mode, modelPlan(plan, model));
  if (several && !detector.abilities.gathers) tell("These weights judge each model alone, without the others' maps.");
  const own = models.map(({ settings }) => judge.settingsFor(settings, detector));
  for (const { model, out } of models) await out.begin([detector.id, outputOptions(flags, set, plan, model)], tell);
  await consensus?.begin([detector.id, set.models.map((model) => outputOptions(flags, set, plan, model))], tell);
  const metricFirst = models.toSorted(
    (a, b) => Number(b.settings.mode === "metric") - Number(a.settings.mode === "metric"),
  );
  await earlier?.save();
  const pixels = largestImage(set.sample);
  // Other models' maps need that room.
  const keptMaps = several ? 0 : MAPS_AT_ONCE;
  let resumed = 0;

  // The consensus takes one model's scale, which is metres where a model has them.
  const jointOf = (frame: Frame, index: number) =>
    metricFirst.find(({ model }) => predicts(frame, model)) === models[index] ? consensus : undefined;
  const commonOf = (index: number) => [packageJson.version, flags.backend, detector.id, models[index].model, plan];
  const jobOf = (frame: Frame, index: number) =>
    detectionJob(set, frame, models[index].model, plan, detector.abilities);
  const stampFor = (frame: Frame, index: number) => earlier?.stamp([commonOf(index), jobOf(frame, index), frame]);

  async function keptRow(frame: Frame, index: number, key: string | undefined): Promise<Figures | undefined> {
    if (key === undefined) return undefined;
    const [row, joint] = [schema.safeParse(await models[index].out.kept(frame, key)).data, jointOf(frame, index)];
    return row && (!joint || !row.evidence.models || (await joint.kept(frame, key))) ? row : undefined;
  }

  const untouched = models.map(() => new Map<Frame, Figures>());
  for (const frame of rowsOf(set, flags.shard).map(({ index }) => set.frames[index])) {
    for (const [index, { model }] of models.entries()) {
      if (!predicts(frame, model)) continue;
      const row = await keptRow(frame, index, stampFor(frame, index));
      if (row) untouched[index].set(frame, row);
      // Here a fault in the weights ends the run. Later it would pass for a frame's.
      else await set.detector();
    }
  }

  /** Made from the decoded values, so it follows a changed file or partner, and ignores a mere new date. */
  async function keyFor(frame: Frame, index: number, loaded: LoadedRequest): Promise<string> {
    const { truth, mask, failures } = await set.loader.load(
      frame,
      plan.options,
      frame.truth ? ["photo", "truth", "mask"] : [],
      "once",
    );
    const key = hashData([...commonOf(index), keyOf(loaded), truth?.depth, failures, ...(mask ? [mask] : [])]);
    if (truth) giveBack([truth.depth.data]);
    return key;
  }

  /** Apart from the rest of a frame's work, so that the request's maps are free by then. */
  async function resumeOrAsk(frame: Frame, index: number): Promise<{ kept: Figures } | Asked<Answer>> {
    const done = untouched[index].get(frame);
    if (done) return { kept: done };
    const job = jobOf(frame, index);
    // The partners' photos need the room of the kept maps.
    freeMapsOf(pixels, job.partners.photos.length > 0 ? 0 : keptMaps);
    const loaded = await set.tasks.request(undefined, job);
    checkMode(models[index].settings, frame, loaded.request.shapeOnly !== undefined);
    const keys = { key: await keyFor(frame, index, loaded), stamp: stampFor(frame, index) };
    const kept = await keptRow(frame, index, keys.key);
    const found = kept ? { kept } : { job, keys, answer: await judge.ask(loaded, plan) };
    giveBack([loaded.request.view.prediction.data]);
    return found;
  }

  /** Apart too, so that the files' maps are free before a consensus is made. */
  async function assessAndWrite(frame: Frame, index: number, { keys, answer }: Asked<Answer>) {
    const { model, out } = models[index];
    const { row, files = {}, unscored, detection } = await judge.assess({ frame, model, plan }, answer, own[index]);
    // Through the schema, as a resumed or merged row goes, so that all three print the same text.
    const value = schema.parse(row);
    await out.write(frame, files, unscored === undefined ? { ...keys, value } : undefined);
    giveBackBytes(
      Object.values(files)
        .flat()
        .filter((part) => typeof part !== "string"),
    );
    return { value, unscored, detection };
  }

  async function resumeOrRun(frame: Frame, index: number, joint?: OutFolder): Promise<Assessment<Figures>> {
    const { model } = models[index];
    if (!predicts(frame, model)) throw new InputError(`${model} has no prediction for this frame.`);
    const found = await resumeOrAsk(frame, index);
    if ("kept" in found) {
      resumed++;
      return { row: found.kept };
    }
    const { job, keys } = found;
    freeMapsOf(pixels, keptMaps);
    const { value, unscored, detection } = await assessAndWrite(frame, index, found);
    if (joint) freeMapsOf(pixels);
    const { longest } = plan.output ?? {};
    const joined = joint && detection && (await set.tasks.consensusFiles(undefined, { job, detection, longest }));
    await (joined ? joint.write(frame, joined, { ...keys, value: true }) : joint?.discard(frame));
    return { row: value, unscored };
  }

  const notes = new Map<string, Set<string>>();
  async function work(frame: Frame, index: number): Promise<Figures> {
    const { out } = models[index];
    const joint = jointOf(frame, index);
    const judged = out.discardingOnFailure(frame, resumeOrRun(frame, index, joint));
    const { row, unscored } = await (joint?.discardingOnFailure(frame, judged) ?? judged);
    for (const note of row.evidence.notes) {
      if (!notes.has(note)) tell(`${frame.name}: ${note}`);
      notes.set(note, (notes.get(note) ?? new Set<string>()).add(frame.name));
    }
    if (unscored === undefined) return row;
    // Truth never changes the outputs, so a fault in it is raised only now that they are written.
    throw new InputError(`${unscored} The frame's outputs were written, but it has no scores.`);
  }

  const runs = await judgeModels(set, { models: set.models, plan, detector: detector.id }, work, watchRun(set, flags));
  for (const run of runs) refuseEmptyRun(run);
  for (const { out } of models) await out.end();
  await consensus?.end();
  for (const [note, { size }] of notes) if (size > 1) tell(`Also in ${formatCount(size - 1, "other frame")}: ${note}`);
  const total = runs.reduce((sum, { frames }) => sum + frames.length, 0);
  if (resumed > 0) tell(`Kept from an earlier run: ${resumed} of ${total} ${several ? "maps" : "frames"}.`);
  return runs.map((run, index) => ({ ...run, ...own[index] }));
}

function predicts({ predictions }: Frame, model: string): boolean {
  return predictions.some((prediction) => prediction.model === model);
}

/** A model may be named so too. */
function consensusName(models: readonly string[], name = "consensus"): string {
  return models.some((model) => model.toLowerCase() === name) ? consensusName(models, `${name}-of-all`) : name;
}

/** A photo's key is a hash of it already. */
function keyOf({ request: { view, partners, ...request }, ...loaded }: LoadedRequest) {
  return [loaded, request, [view, ...(partners ?? [])].map((one) => ({ ...one, photo: undefined }))];
}

/** All of the plan but what only the scores read. Which files give the evidence may differ from scene to scene. */
function outputOptions({ cameras, secondRgb, sensor }: JudgeFlags, { models }: DiskSet, plan: Plan, model: string) {
  const everyModel = { ...modelPlan(plan, model), align: undefined };
  const thresholds = [false, true].map((shapeOnly) => thresholdFor(plan, shapeOnly));
  const given = [cameras, secondRgb].map((path) => path !== undefined);
  const readingOf = (name: string) => {
    return { ...optionsFor(plan.options, { role: "prediction", model: name }), inferred: undefined, fitted: undefined };
  };
  return {
    ...plan,
    ...{ options: undefined, protocol: undefined, models: {}, everyModel, thresholds, given },
    ...(sensor !== undefined && { sensor: [plan.options.sensor, plan.options.confidence] }),
    ...(models.length > 1 && { together: models.toSorted().map((name) => [name, readingOf(name)]) }),
  };
}

/** Refuses what these weights cannot do, once for the whole set. */
function checkDetector(
  { id, abilities }: Weights,
  flags: JudgeFlags,
  mode: string,
  { adaptation }: Plan["everyModel"],
): void {
  if (mode === "shape-only" && !abilities.judgesShape) throw new InputError(`${flags.model}: ${LIMITS.shapeOnly}`);
  if ((flags.views ?? 1) > abilities.mostViews) throw new InputError(`--views ${flags.views}: ${LIMITS.views}`);
  if (flags.sensor !== undefined && !gathersEvidence(abilities, adaptation)) {
    throw new InputError(`--sensor: ${LIMITS.measured}`);
  }
  if (!adaptation) return;
  if (!abilities.adapts) {
    throw new InputError(`${flags.adapt}: ${LIMITS.adaptation} Run calibrate --save without --rgb, for α and β alone.`);
  }
  if (!takesFit(id, abilities, adaptation)) {
    throw new InputError(`${flags.adapt}: It was fitted with other weights. Run calibrate --save again.`);
  }
}
