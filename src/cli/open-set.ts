// From a command's flags to its plan and its open set, and what the terminal says of both.

import { InputError } from "../core/input-error.ts";
import { PRESETS } from "../core/protocol.ts";
import type { FrameSet } from "../dataset/frame.ts";
import { type MapOptions, type Slot, withOptions } from "../dataset/options.ts";
import { groupBy } from "../dataset/pairing/group-by.ts";
import { diskSource } from "../node/disk.ts";
import {
  type DiskSet,
  type OpeningOptions,
  openPaired,
  type PairingOptions,
  pairPaths,
  type SetPaths,
} from "../node/open-set.ts";
import { freeMapsOf, keepYoungGenerationsSmall } from "../node/threads.ts";
import { DEFAULT_PLAN, type ModelPlan, type Plan, withModel } from "../pipeline/plan.ts";
import { type RunOptions, unpairedFiles } from "../pipeline/run.ts";
import { mapOptionsFrom, truthOptionsFrom } from "./frame-options.ts";
import { detectorOptionsFrom, type ModelFlags } from "./model-options.ts";
import { type AlignmentFlags, forEachModel, type ProtocolFlags, protocolFrom, type Repeated } from "./options.ts";
import { type ScoringFlags, scoringFrom } from "./scoring-flags.ts";
import { ExitStatus, showProgress, tell } from "./terminal.ts";

const MAX_LISTED = 20;

export interface SetFlags
  extends SetPaths,
    ProtocolFlags,
    ScoringFlags,
    AlignmentFlags,
    ModelFlags,
    Pick<OpeningOptions, "threads" | "shard"> {
  readonly pred: Repeated<string>;
  readonly out?: string;
  /** Of several, "none" leaves that model without one. */
  readonly adapt?: Repeated<string>;
}

export interface SetNeeds
  extends Pick<PairingOptions, "needs" | "tags">,
    Omit<OpeningOptions, "shard" | "detector" | "earlier"> {
  /** Whether the command takes `--align`, and a preset's alignment with it. */
  readonly aligns?: boolean;
  /** The command's own part of each model's plan, in the order of `--pred`. */
  readonly models?: readonly ModelPlan[];
  /** Whether a run into `--out` may take over from an earlier one. */
  readonly resumes?: boolean;
  /** Adds the command's own flags to the plan. */
  plan?(plan: Plan): Plan;
}

/** Pairs the files, says what was assumed, and stops where the evidence speaks against it. */
export async function openSet(flags: SetFlags, wanted: SetNeeds): Promise<DiskSet> {
  const { needs, tags, aligns, resumes, models = [], plan: complete = (plan) => plan, ...opening } = wanted;
  const count = [flags.pred].flat().length;
  const options = mapOptionsFrom(flags, "pred", count);
  const ofPreset = flags.preset && PRESETS[flags.preset].align;
  // A preset that aligns nothing says nothing about the prediction's unit, so that question stays open.
  const asked = aligns ? (flags.align ?? (ofPreset === "none" ? undefined : ofPreset)) : undefined;
  const alignments = forEachModel("--align", asked, count);
  const fitPaths = forEachModel("--adapt", flags.adapt, count).map((path) => (path === "none" ? undefined : path));
  const fits = await Promise.all(fitPaths.map(savedFitAt));
  function withFlagsOf(plan: Plan, model: string | undefined, i: number): Plan {
    const [change, given] = [{ align: alignments[i], ...models[i] }, options[i]];
    // To be scored as it is, a map must be in metres, unless a saved fit or a sensor takes it there.
    const isMetric = change.align === "none" && !given.source && fitPaths[i] === undefined && !change.sensor;
    const own: MapOptions = isMetric ? { kind: "metric", ...given } : given;
    return withModel(
      { ...plan, options: withOptions(plan.options, { role: "prediction", model }, own) },
      model,
      change,
    );
  }

  const shared: Plan = {
    ...DEFAULT_PLAN,
    protocol: { ...protocolFrom(flags), ...scoringFrom(flags) },
    options: {
      truth: truthOptionsFrom(flags),
      sensor: mapOptionsFrom(flags, "sensor")[0],
      confidence: mapOptionsFrom(flags, "confidence")[0],
    },
  };
  const plan = count === 1 ? fits[0](complete(withFlagsOf(shared, undefined, 0)), undefined) : complete(shared);
  const forModel = (own: Plan, model: string, i: number) => fits[i](withFlagsOf(own, model, i), model);
  const paired = await pairPaths(flags, plan, {
    needs,
    tags,
    out: flags.out,
    forModels: count > 1 ? (plan, names) => names.reduce(forModel, plan) : undefined,
  });
  if (needs?.includes("photo") && flags.rgb === undefined && paired.frames.length === 0) {
    throw new InputError("Name the photos with --rgb. The detector compares each prediction with its photo.");
  }
  listUnpaired(paired);
  const { threads, shard } = flags;
  const detector = detectorOptionsFrom(flags);
  const earlier =
    resumes && flags.out !== undefined
      ? await (await import("../node/earlier-run.ts")).openEarlierRun(flags.out, paired, detector, opening.purpose)
      : undefined;
  const set = await openPaired(paired, { threads, shard, detector, earlier, ...opening });
  const subjectOf = ({ role, model }: Slot) => (model !== undefined && count > 1 ? model : `the ${role}`);
  for (const [subject, made] of groupBy(set.assumptions, subjectOf)) {
    tell(`Assumed for ${subject}: ${made.map(({ text }) => text).join("; ")}.`);
  }
  for (const remark of [...set.remarks, ...set.sensorDoubts]) tell(remark);
  return { ...set, inputs: [...set.inputs, ...fitPaths.filter((path) => path !== undefined)] };
}

/** Gives the way to put the file's fit into a plan. */
async function savedFitAt(path: string | undefined): Promise<(plan: Plan, model: string | undefined) => Plan> {
  if (path === undefined) return (plan) => plan;
  // Both load zod, which `evaluate` does without.
  const { readSavedFit } = await import("../calibration/saved-fit.ts");
  const { withSavedFit } = await import("../pipeline/saved-fits.ts");
  const saved = await readSavedFit(await diskSource(path));
  return (plan, model) => withSavedFit(plan, model, saved);
}

/** Runs a command on its set, whose threads and detector end with it. */
export async function withSet(flags: SetFlags, wanted: SetNeeds, action: (set: DiskSet) => Promise<void>) {
  if (wanted.threads !== 1) keepYoungGenerationsSmall();
  const set = await openSet(flags, { ...wanted, freeMapsOf });
  try {
    // Scores show such a fit for what it is.
    if (flags.out !== undefined) await checkSavedFit(flags, set);
    await action(set);
  } finally {
    await set.close();
  }
}

/** A saved fit says how the values are read, so the review raises no question about it. */
async function checkSavedFit(flags: SetFlags, set: DiskSet): Promise<void> {
  if (flags.adapt === undefined || mapOptionsFrom(flags, "pred")[0].kind) return;
  const { swapsNearAndFar } = await import("../pipeline/saved-fits.ts");
  if (!(await swapsNearAndFar(set, set.models[0]))) return;
  const kind = set.plan.options.prediction?.kind;
  throw new InputError(
    `${flags.adapt}: It was fitted to ${kind} predictions, and on these it swaps near and far, so they look like ` +
      `another kind. Fit them with calibrate --save or, if they are ${kind}, say so with --pred-kind ${kind}.`,
  );
}

function listUnpaired(set: FrameSet): void {
  for (const note of set.notes) tell(note);
  if (set.listedWithoutTruth > 0) tell(`Rows of the list that have no truth: ${set.listedWithoutTruth}.`);
  const unpaired = unpairedFiles(set);
  for (const { reason } of unpaired.slice(0, MAX_LISTED)) tell(reason);
  const unlisted = unpaired.length - MAX_LISTED;
  if (unlisted > 0) tell(`${unlisted} more files are unpaired. --json lists them all.`);
  if (set.problems.some(({ kind }) => kind !== "unpaired")) process.exitCode = ExitStatus.someFramesFailed;
}

export function reportSkipped(name: string, reason: string): void {
  tell(`Skipped ${name}. ${reason}`);
  process.exitCode = ExitStatus.someFramesFailed;
}

/** Shows a run's progress and its skipped frames. A lone frame's problem is the command's error instead. */
export function watchRun({ frames }: FrameSet, { shard }: Pick<SetFlags, "shard">): RunOptions {
  return {
    shard,
    onFrame({ name }, { problem }, { done, total }) {
      if (problem !== undefined && frames.length > 1) reportSkipped(name, problem);
      showProgress("Frames", done, total);
    },
  };
}
