// The store of what the user wants: the open files, the plan, and the frame and model on show. It holds no result.
import { create } from "zustand";
import type { SavedFit } from "../../calibration/saved-fit.ts";
import type { Place } from "../../core/places.ts";
import type { Alignment } from "../../core/protocol.ts";
import { type Assignment, type FrameSet, NO_FRAMES } from "../../dataset/frame.ts";
import type { RoleQuestion } from "../../dataset/intake.ts";
import type { Choice } from "../../dataset/loaded-frame.ts";
import { type MapOptions, optionsFor, type Slot, withOptions } from "../../dataset/options.ts";
import { DEFAULT_PLAN, entryOf, type ModelPlan, modelPlan, type Plan, withModel } from "../../pipeline/plan.ts";
import { showMessage } from "./view.ts";

export interface OpenFiles {
  /** Rises with every change of the set, and so stands for it in a key. */
  readonly id: number;
  /** Rises only when a path may have come to mean other bytes, so that detections outlive added files. */
  readonly revision: number;
  /** Its `files` are only those that are ignored or have a problem. */
  readonly set: FrameSet;
  /** About the files that belong to no frame yet. */
  readonly waiting?: RoleQuestion;
  /** Names the files across reloads of the page. Absent while none is open. */
  readonly fingerprint?: string;
  readonly sample?: { readonly title: string; readonly credit: string };
}

export interface MeasuredPoint extends Place {
  readonly id: number;
  readonly metres?: number;
}

/** A model's α and β and the detector's adaptation, with where they came from. */
export interface ModelFit extends Omit<ModelPlan, "align">, Pick<SavedFit, "fit"> {
  readonly frames: readonly string[];
  readonly text: string;
  /** It follows the measured points, or the sliders. */
  readonly by?: "points" | "hand";
  /** The fit that the points or the sliders took the place of. */
  readonly setAside?: ModelFit;
  /** What a loaded fit changed in how the values are read, as it was before. */
  readonly readBefore?: MapOptions;
}

/** What the user has said about the open files. Other files start afresh, since a unit of theirs may differ. */
export interface FileSettings {
  readonly assignments: Readonly<Record<string, Assignment>>;
  readonly plan: Plan;
  readonly index: number;
  readonly model: string;
  /** By the model's name. */
  readonly fits: Readonly<Record<string, ModelFit | undefined>>;
  /** By the frame's name. */
  readonly points: Readonly<Record<string, readonly MeasuredPoint[]>>;
  /** The Detect panel's measuring tool is on. */
  readonly measuring: boolean;
  /** The Calibrate panel's choices that are no part of a plan. */
  readonly fitOn: "frame" | "chosen" | "random" | "all";
  readonly usesPoints: boolean;
  readonly chosenFrames: readonly string[];
  readonly randomCount: number;
  readonly fusing: boolean;
}

export interface Wanted extends FileSettings {
  readonly files: OpenFiles;
}

/** The thresholds, the protocol and the number of iterations are the user's habits, and hold for any files. */
export function freshSettings({ thresholds, protocol: whole, iterations }: Plan): FileSettings {
  // But the part of each frame that is scored was chosen for those files.
  const { mask: _, between: __, ...protocol } = whole;
  return {
    assignments: {},
    plan: { ...DEFAULT_PLAN, thresholds, protocol, iterations },
    index: 0,
    model: "",
    fits: {},
    points: {},
    measuring: false,
    fitOn: "frame",
    usesPoints: false,
    chosenFrames: [],
    randomCount: 25,
    fusing: false,
  };
}

export const useWanted = create<Wanted>(() => ({
  ...freshSettings(DEFAULT_PLAN),
  files: { id: 0, revision: 0, set: NO_FRAMES },
}));

/** A fit outlives a change of these options. Any other changes what a prediction's values are. */
const NOT_MEANING = ["shapeOnly", "missing", "mask", "placement", "turn", "flip", "offset", "order", "sync"];

export function changePlan(change: (plan: Plan) => Partial<Plan>): void {
  useWanted.setState(({ plan }) => ({ plan: { ...plan, ...change(plan) } }));
}

export function setEvidence<Source extends keyof Plan["evidence"]>(source: Source, change: Plan["evidence"][Source]) {
  changePlan(({ evidence }) => ({ evidence: { ...evidence, [source]: { ...evidence[source], ...change } } }));
}

export function setFitting(change: Plan["fitting"]): void {
  changePlan(({ fitting }) => ({ fitting: { ...fitting, ...change } }));
}

export function setAlignment(model: string, align: Alignment): void {
  // Depth with no unit cannot be scored unaligned, so "none" leaves the choice to the plan's default.
  changePlan((plan) => withModel(plan, model, { align: align === "none" ? undefined : align }));
}

/** For that role or model in every frame, unless the file at `path` has options of its own. */
export function setOptions({ role, model: named, path = "" }: Slot & { path?: string }, change: MapOptions): void {
  const { plan, files } = useWanted.getState();
  const own = entryOf(plan.options.files, path);
  const options = own
    ? { ...plan.options, files: { ...plan.options.files, [path]: { ...own, ...change } } }
    : withOptions(plan.options, { role, model: named }, change);
  changePlan(() => ({ options }));
  const meaning = (Object.keys(change) as (keyof MapOptions)[]).filter((option) => !NOT_MEANING.includes(option));
  for (const model of files.set.models) {
    const [was, is] = [plan.options, options].map((all) => optionsFor(all, { role: "prediction", model }));
    if (!fitOf(useWanted.getState(), model) || meaning.every((option) => was[option] === is[option])) continue;
    setFit(model, undefined);
    showMessage(`The fit of ${model} was cleared, since it was made for the values as they were read before.`);
  }
}

/** Takes one of a question's choices. */
export function answer({ slot, change, flag }: Choice): void {
  const { fitted, ...rest } = change;
  setOptions(slot, fitted ? { ...rest, kind: fitted === "inverse" ? "inverse" : "relative" } : change);
  if (!fitted) return;
  const models = slot.model === undefined ? useWanted.getState().files.set.models : [slot.model];
  const align = flag === "--align median" ? "median" : fitted === "inverse" ? "inverse" : "affine";
  for (const model of models) setAlignment(model, align);
}

export function assignFiles(changes: FileSettings["assignments"]): void {
  useWanted.setState(({ assignments }) => ({ assignments: { ...assignments, ...changes } }));
}

/** The plan has the last word on α, β and the adaptation. Undefined where it has none of them. */
export function fitOf({ plan, fits }: Pick<FileSettings, "plan" | "fits">, model: string): ModelFit | undefined {
  const { calibration, adaptation } = modelPlan(plan, model);
  if (!calibration && !adaptation) return undefined;
  const byHand = { fit: calibration ? "manual" : "none", frames: [], text: "Set by hand." } as const;
  return { ...(entryOf(fits, model) ?? byHand), calibration, adaptation };
}

/** A fit is for metres, so it ends the per-frame alignment and the judging of the shape alone, which would hide it. */
export function setFit(model: string, fit: ModelFit | undefined): void {
  useWanted.setState(({ plan, fits }) => {
    const slot = { role: "prediction", model } as const;
    const onShape = fit && optionsFor(plan.options, slot).shapeOnly;
    const options = onShape ? withOptions(plan.options, slot, { shapeOnly: undefined }) : plan.options;
    const change = { calibration: fit?.calibration, adaptation: fit?.adaptation, ...(fit && { align: undefined }) };
    return { plan: withModel({ ...plan, options }, model, change), fits: { ...fits, [model]: fit } };
  });
}
