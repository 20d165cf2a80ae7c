// What dropped files do to the open ones. A file on show keeps its role, and a new one that is unclear waits with a question.
import { formatCount } from "../core/format-count.ts";
import { readAll } from "../formats/bytes.ts";
import type { Source } from "../formats/source.ts";
import { LEAST_LIKENESS, likeness } from "../geometry/signature.ts";
import { type Assignment, type Assignments, type FrameSet, fileOf, NO_FRAMES } from "./frame.ts";
import { FrameLoader } from "./frame-loader.ts";
import type { FrameOptions } from "./options.ts";
import { describesFrames, pairDropped } from "./pair-dropped.ts";
import { groupBy } from "./pairing/group-by.ts";
import { fileName, folderOf, stemOf } from "./pairing/paths.ts";
import { frameWords, mapHint } from "./pairing/words.ts";

/** Up to this many files are read in full before they are taken. In a larger set, a bad file costs one row. */
const VETTED_FILES = 5;
/** Of the open photos, and of the new ones, so many are compared by their looks. */
const COMPARED_PHOTOS = 8;
/** Holds a 12-megapixel photo with its prediction and truth, so that a changed unit decodes nothing again. */
const CACHE_BYTES = 192 * 2 ** 20;

/** It never changes, so new files can be tried while the open ones stay as they are. */
export interface DroppedFiles {
  readonly sources: ReadonlyMap<string, Source>;
  readonly loader: FrameLoader;
  readonly set: FrameSet;
  readonly waiting?: Waiting;
}

/** Files that belong to nothing yet, such as a photo whose depth is still to come. */
interface Waiting {
  readonly sources: readonly Source[];
  readonly question: RoleQuestion;
}

export interface RoleQuestion {
  readonly text: string;
  readonly choices: readonly { readonly label: string; readonly answer: RoleAnswer }[];
}

/** "swap" makes the waiting files the prediction and the open prediction the truth, "add" takes them as they come, and "guess" lets them change the open files' roles too. */
export type RoleAnswer =
  | "photo"
  | "truth"
  | "sensor"
  | "mask"
  | "prediction"
  | "swap"
  | "second view"
  | "replace"
  | "add"
  | "guess"
  | "open"
  | "discard";

export interface IntakeSettings {
  readonly assignments: Assignments;
  readonly options: FrameOptions;
  /** Adds even files that would make a set of their own. */
  readonly keep: boolean;
  /** To the question about the waiting files, in place of new ones. */
  readonly answer?: RoleAnswer;
}

export interface Intake {
  readonly outcome: "replaced" | "added" | "unchanged";
  readonly next: DroppedFiles;
  /** Each names a file that was not taken, and the cause. */
  readonly refusals: readonly string[];
  /** Roles that must be kept from now on, on top of the user's, since pairing would guess others. */
  readonly pins?: Assignments;
}

type Step = Omit<Intake, "refusals">;

export const NOTHING_OPEN: DroppedFiles = {
  sources: new Map(),
  loader: new FrameLoader(() => undefined),
  set: NO_FRAMES,
};

const hasPair = ({ frames }: FrameSet) => frames.some((frame) => frame.photo && frame.predictions.length > 0);
const isUsable = ({ frames }: FrameSet) =>
  frames.some((frame) => (frame.photo || frame.truth) && frame.predictions.length > 0);

/** Files that complete the open frames are added, and a new photo with its depth takes their place. */
export async function takeIn(open: DroppedFiles, files: readonly Source[], settings: IntakeSettings): Promise<Intake> {
  if (settings.answer) return { ...(await answered(open, settings.answer, settings)), refusals: [] };
  // A dropped file loses its folder, so pred/a.png and truth/a.png come under one name.
  const namesakes = [...groupBy(files, ({ path }) => path).values()];
  const { own, refusals } = await vet(namesakes.map(([first]) => first));
  const isBroken = refusals.length > 0 && isUsable(open.set) && !isUsable(own.set) && !settings.keep;
  // What is left of a broken pair was not meant for the open frames.
  const step =
    own.sources.size === 0
      ? { outcome: "unchanged" as const, next: open }
      : isBroken
        ? wait(open, own)
        : await place(open, own, settings);
  const seconds = namesakes.flatMap((same) => same.slice(1, 2));
  if (seconds.length === 0) return { ...step, refusals };
  const rest = await vet(seconds);
  const left = namesakes
    .flatMap((same) => same.slice(2))
    .map(({ path }) => `${path}: A third file of this name was left out. Drop it next.`);
  const next = rest.own.sources.size > 0 ? wait(step.next, rest.own).next : step.next;
  return { ...step, next, refusals: [...refusals, ...rest.refusals, ...left] };
}

async function place(open: DroppedFiles, own: DroppedFiles, settings: IntakeSettings): Promise<Step> {
  const fresh = [...own.sources.values()];
  const waiting = (open.waiting?.sources ?? []).filter(({ path }) => !own.sources.has(path));
  const descriptions = waiting.filter(describesFrames);
  const namesakes = fresh.filter(({ path }) => open.sources.has(path));
  const merge = (sources: readonly Source[], pins: Assignments = {}) =>
    gather(
      [...open.sources.values(), ...descriptions, ...sources],
      { ...settings.assignments, ...pins },
      settings.options,
    );
  const replaced = async (by: DroppedFiles): Promise<Step> => {
    const next = descriptions.length > 0 ? await gather([...by.sources.values(), ...descriptions]) : by;
    return { outcome: "replaced", next };
  };

  if (open.sources.size === 0 && descriptions.length === 0 && (await mayBeFilm(own))) {
    const question = askWhetherFilm(fresh[0].path);
    return { outcome: "unchanged", next: { ...open, waiting: { sources: fresh, question } } };
  }
  if (open.sources.size === 0)
    return fresh.every(describesFrames) ? wait(open, await gather([...waiting, ...fresh])) : replaced(own);
  if (hasPair(own.set) && settings.keep) {
    const added = await gather(inFolder(fresh, namesakes.length > 0 ? spareFolder(open) : ""));
    const pins = pinsForBoth(open.set, added);
    return { outcome: "added", next: await merge([...added.sources.values()], pins), pins };
  }
  const isNamed = isNamedFor(open.set, fresh);
  const lacksPhotos = !open.set.frames.some(({ photo }) => photo);
  if (isUsable(own.set) && namesakes.length === 0 && (isNamed || (lacksPhotos && hasPair(own.set)))) {
    // They would do as a set of their own, but could complete the open frames too.
    const merged = await merge(fresh);
    const { frames, problems } = merged.set;
    if (frames.length === open.set.frames.length && !problems.some(({ path }) => own.sources.has(path)))
      return (isNamed || !isUsable(open.set)) && joins(open, merged, own)
        ? { outcome: "added", next: merged }
        : wait(open, own);
  }
  if (hasPair(own.set) && (open.set.frames.some(({ photo }) => photo) || isUsable(open.set))) {
    // It may be the open frame's second view.
    const merged = fresh.length <= VETTED_FILES && namesakes.length === 0 ? await merge(fresh) : undefined;
    const isPartner = merged?.set.frames.length === open.set.frames.length && joins(open, merged, own);
    return merged && isPartner ? { outcome: "added", next: merged } : replaced(own);
  }
  // A folder tells whose a file is, so one under the same path is a newer copy. A bare name does not.
  const isUnclear = async (source: Source) =>
    !folderOf(source.path) && !describesFrames(source) && !(await isSame(source, open.sources.get(source.path)));
  if ((await Promise.all(namesakes.map(isUnclear))).includes(true)) return wait(open, own);

  if (waiting.length > descriptions.length && !settings.keep && !isNamed) {
    const together = await gather([...waiting, ...fresh]);
    if (hasPair(together.set) && together.set.problems.length === 0) return { outcome: "replaced", next: together };
  }
  const merged = await merge(fresh);
  const stillWaiting = waiting.length > descriptions.length ? open.waiting : undefined;
  if (joins(open, merged, own)) return { outcome: "added", next: { ...merged, waiting: stillWaiting } };
  if (isUsable(own.set) && !settings.keep) return replaced(own);
  if (namesakes.length === 0 && (await showsOpenScene(open, own))) {
    const added = await answered(wait(open, own).next, "add", settings);
    return { ...added, next: { ...added.next, waiting: stillWaiting } };
  }
  const cause = merged.set.problems.find(({ path }) => own.sources.has(path) && describesFrames({ path }));
  return wait(open, own, cause?.message);
}

/** A grey video by itself, which is as smooth as depth and whose name says nothing. A film of bare walls looks so too. */
async function mayBeFilm({ sources, set, loader }: DroppedFiles): Promise<boolean> {
  const frame = set.frames.at(0);
  const file = frame?.predictions.at(0)?.file;
  if (sources.size > 1 || !frame || frame.photo || file?.sinceKey === undefined || mapHint(fileName(file.path)))
    return false;
  const { picture } = (await loader.load(frame)).predictions.at(0)?.stored ?? {};
  return picture?.colourMap === "grey" && picture.isVideo === true;
}

function askWhetherFilm(path: string): RoleQuestion {
  return {
    text: `${path}: This video is grey. What does it show?`,
    choices: [
      { answer: "prediction", label: "Predicted depth" },
      { answer: "photo", label: "The scene, in black and white" },
      { answer: "discard", label: "Leave it out" },
    ],
  };
}

/** Whether the new files are photos alone, of which one looks like an open one, and so are further views. */
async function showsOpenScene(open: DroppedFiles, own: DroppedFiles): Promise<boolean> {
  if (!own.set.files.every(({ role }) => role === "photo")) return false;
  const signatures = async ({ set, loader }: DroppedFiles) => {
    const found = await Promise.all(set.frames.slice(0, COMPARED_PHOTOS).map((frame) => loader.signature(frame)));
    return found.filter((signature) => signature !== undefined);
  };
  const [shown, fresh] = [await signatures(open), await signatures(own)];
  return fresh.some((one) => shown.some((other) => likeness(one, other) >= LEAST_LIKENESS.far));
}

/** Whether the new files join the open frames, and leave every open file its role and its company. */
function joins(open: DroppedFiles, merged: DroppedFiles, own: DroppedFiles): boolean {
  const now = new Map(merged.set.files.map((file) => [file.path, file]));
  const shown = open.set.files.filter(({ frame }) => frame !== undefined);
  // A recording's own depth stands in for the prediction only until one comes.
  const isRecording = open.set.frames.some(({ photo, time }) => photo?.index !== undefined && time !== undefined);
  const stepsBack = (path: string, role: string) =>
    isRecording && role === "prediction" && now.get(path)?.role === "sensor";
  if (shown.some(({ path, role }) => now.get(path)?.role !== role && !stepsBack(path, role))) return false;
  if (own.set.files.length === 0) return !merged.set.problems.some(({ path }) => own.sources.has(path));
  if (!isUsable(open.set)) return true;

  const framesOf = (files: typeof shown) => new Set(files.map(({ path }) => now.get(path)?.frame));
  const moved = [...groupBy(shown, ({ frame }) => frame).values()].map(framesOf);
  if (moved.some((frames) => frames.size > 1 || frames.has(undefined))) return false;
  const openFrames = framesOf(shown);
  const isPlaced = (path: string) => openFrames.has(now.get(path)?.frame) || now.get(path)?.role === "ignored";
  // A mask is in no frame itself, and a new frame with all its files extends a set.
  const isInFrame = ({ path }: { path: string }) => isPlaced(path) || !now.has(path);
  const usable = ({ set }: DroppedFiles) => set.frames.filter(({ predictions }) => predictions.length > 0).length;
  return own.set.files.some(isInFrame) || (!isUsable(own.set) && usable(merged) > usable(open));
}

/** Whether a file is called after an open frame, or is called what only a frame with a prediction can use. */
function isNamedFor({ frames }: FrameSet, sources: readonly Source[]): boolean {
  const names = new Set(frames.map(({ name }) => frameWords(fileName(name)).join()).filter(Boolean));
  return sources.some(({ path }) => {
    const words = frameWords(stemOf(path));
    return (
      words.some((_, i) => names.has(words.slice(0, i + 1).join())) ||
      /truth|sensor|confidence/.test(mapHint(path) ?? "")
    );
  });
}

function wait(open: DroppedFiles, own: DroppedFiles, cause?: string): Step {
  const sources = [...own.sources.values()];
  return { outcome: "unchanged", next: { ...open, waiting: { sources, question: askAbout(own, open, cause) } } };
}

function askAbout({ sources, set: own }: DroppedFiles, open: DroppedFiles, cause?: string): RoleQuestion {
  const [first] = sources.keys();
  const subject = sources.size === 1 ? first : `${first} and ${formatCount(sources.size - 1, "more file")}`;
  const isNamesake = [...sources.keys()].some((path) => open.sources.has(path));
  const { frames, models, files } = open.set;
  const isSingle = frames.length === 1 && sources.size === 1;
  const ask = (text: string, ...offers: (false | [RoleAnswer, string])[]): RoleQuestion => ({
    text,
    choices: [...offers.filter((offer) => offer !== false), ["discard", "Leave it out"] as const].map(
      ([answer, label]) => ({ answer, label }),
    ),
  });
  const replace: [RoleAnswer, string] = ["replace", "A newer copy: replace the open one"];
  if (own.files.length === 0)
    return ask(cause ?? `${subject}: Waiting for the photos and depth maps that it describes.`);
  if (own.files.every(({ role }) => role === "photo")) {
    return ask(
      `${subject}: Waiting for its depth map. Drop that next, or use the photo for the open ${frames.length > 1 ? "frames" : "frame"}.`,
      isNamesake && replace,
      isSingle && !frames[0].partner
        ? ["second view", "It is a second view of the scene"]
        : ["add", "Add it as a further view"],
    );
  }
  if (!isNamesake && new Set(own.files.map(({ role, model }) => `${role} ${model}`)).size > 1) {
    return ask(
      `${subject}: Do these belong with the open files?`,
      ["add", "Add them, and keep the open files' roles"],
      ["guess", "Add them, and guess every role again"],
      ["open", "No: open them in their place"],
    );
  }
  const names = new Set(frames.map(({ name }) => frameWords(name).join()));
  if (!isNamesake && !isSingle && !own.frames.some(({ name }) => names.has(frameWords(name).join()))) {
    return ask(`${subject}: It matches no open frame. Drop its photo next.`, ["add", "Add it, to place it by hand"]);
  }
  const inPlace = (role: string) => {
    const holder = files.find((file) => file.role === role);
    return holder ? `, in place of ${holder.path}` : "";
  };
  const prediction = files.find(({ role }) => role === "prediction");
  return ask(
    `${subject}: ${isNamesake ? "A file of this name is open already. " : ""}What is the new one?`,
    isNamesake && replace,
    ["prediction", models.length > 0 ? "Another model's prediction" : "The prediction"],
    ["truth", `The truth${inPlace("truth")}`],
    models.length === 1 && !inPlace("truth") && ["swap", `The prediction, and ${prediction?.path} is the truth`],
    ["sensor", `A sensor's depth${inPlace("sensor")}`],
    inPlace("truth") !== "" && ["mask", `A mask to score within${inPlace("mask")}`],
  );
}

async function answered(open: DroppedFiles, answer: RoleAnswer, settings: IntakeSettings): Promise<Step> {
  const { waiting, ...rest } = open;
  if (!waiting || answer === "discard") return { outcome: "unchanged", next: rest };
  if (answer === "open") return { outcome: "replaced", next: await gather(waiting.sources) };
  const isNamesake = waiting.sources.some(({ path }) => open.sources.has(path));
  const sources = inFolder(waiting.sources, isNamesake && answer !== "replace" ? spareFolder(open) : "");
  const { frames, models } = open.set;
  const frame = frames.length === 1 && sources.length === 1 ? frames[0].name : undefined;
  const name = sources.length === 1 ? stemOf(sources[0].path) : "";
  const model = answer === "swap" ? models[0] : name && !models.includes(name) ? name : `model ${models.length + 1}`;
  const given: Partial<Record<RoleAnswer, Assignment>> = {
    photo: { role: "photo" },
    truth: { role: "truth", frame },
    sensor: { role: "sensor", frame },
    mask: { role: "mask", frame },
    prediction: { role: "prediction", model, frame },
    swap: { role: "prediction", model, frame },
    "second view": { role: "photo", second: true, frame },
  };
  const assignment = given[answer];
  const kept = Object.entries(answer === "guess" ? {} : pinsOf(open.set)).map(([path, pin]): [string, Assignment] => {
    if (answer === "swap" && pin.role === "prediction") return [path, { ...pin, role: "truth", model: undefined }];
    return [path, answer === pin.role && answer !== "prediction" ? { role: "ignored" } : pin];
  });
  const pins = Object.fromEntries([
    ...kept,
    ...(assignment ? sources.map(({ path }) => [path, assignment] as const) : []),
  ]);
  const next = await gather(
    [...open.sources.values(), ...sources],
    { ...settings.assignments, ...pins },
    settings.options,
  );
  return { outcome: "added", next, pins };
}

/** The roles as they are. A lone frame's files pair whatever their names, and would come apart beside another frame. */
function pinsOf({ files, frames }: FrameSet): Assignments {
  return Object.fromEntries(
    files.map(({ path, frame, ...pin }) => [path, { ...pin, frame: frames.length === 1 ? frame : undefined }]),
  );
}

function pinsForBoth(open: FrameSet, { set, sources }: DroppedFiles): Assignments {
  // By themselves the files are named from their common folder, and beside others that folder is part of the name.
  const folder = SPARE_FOLDER.exec([...sources.keys()][0])?.[0] ?? "";
  const isOneModel = open.models.length === 1 && set.models.length === 1;
  const added = Object.entries(set.frames.length === 1 ? pinsOf(set) : {}).map(([path, pin]) => {
    const model = pin.model !== undefined && isOneModel ? open.models[0] : pin.model;
    return [path, { ...pin, model, frame: pin.frame && folder + pin.frame }];
  });
  return { ...(open.frames.length === 1 && pinsOf(open)), ...Object.fromEntries(added) };
}

const SPARE_FOLDER = /^added \d+\//;

/** A folder for files whose names are taken. */
export function spareFolder({ sources }: DroppedFiles): string {
  const used = new Set(Array.from(sources.keys(), (path) => SPARE_FOLDER.exec(path)?.[0]));
  let number = 1;
  while (used.has(`added ${number}/`)) number++;
  return `added ${number}/`;
}

function inFolder(sources: readonly Source[], folder: string): readonly Source[] {
  return folder ? sources.map((source) => ({ ...source, path: folder + source.path })) : sources;
}

async function isSame(a: Source, b: Source | undefined): Promise<boolean> {
  if (a.size !== b?.size) return false;
  // A file that has been written again since it was opened can no longer be read.
  const [first, second] = await Promise.all([a, b].map((source) => readAll(source).catch(() => undefined)));
  return !second || first?.every((byte, i) => byte === second[i]) === true;
}

/** Of two files with one path, the later is kept. */
async function gather(
  files: readonly Source[],
  assignments?: Assignments,
  options?: FrameOptions,
): Promise<DroppedFiles> {
  const sources = new Map(files.map((source) => [source.path, source]));
  const loader = new FrameLoader((path) => sources.get(path), CACHE_BYTES);
  return { sources, loader, set: await pairDropped([...sources.values()], assignments, options) };
}

/** Leaves out the files that cannot be read, so that they never displace what is open. */
async function vet(files: readonly Source[]) {
  const all = await gather(files);
  const { frames, problems } = all.set;
  const bad = new Map<string, string>();
  if (files.length <= VETTED_FILES || frames.length === 0) {
    // Whether cameras or a list are of use shows only beside the open frames.
    const isJudged = (path: string) => all.sources.has(path) && (frames.length > 0 || !describesFrames({ path }));
    for (const { kind, path, message } of problems) if (kind === "refused" && isJudged(path)) bad.set(path, message);
    // A ZIP or a stack of many frames is a set, and is never refused for one of its parts.
    for (const frame of frames.length <= files.length ? frames : []) {
      const { failures, photo } = await all.loader.load(frame);
      for (const { role, model, message, question } of failures) {
        // The photo is sound, and its camera does not fit it.
        if (role === "photo" && photo) continue;
        const file = fileOf(frame, { role, model });
        if (file && !question && !file.archive && file.index === undefined) bad.set(file.path, message);
      }
    }
  }
  return {
    own: bad.size > 0 ? await gather(files.filter(({ path }) => !bad.has(path))) : all,
    refusals: [...bad.values()],
  };
}

/** The same for the same files opened again, in any order. The page's saved settings are kept under it. */
export function fingerprintOf({ sources }: DroppedFiles): string {
  let sum = 0;
  for (const { path, size } of sources.values()) {
    let hash = size;
    for (let i = 0; i < path.length; i++) hash = Math.imul(hash ^ path.charCodeAt(i), 0x01000193);
    sum += hash >>> 0;
  }
  return `${sources.size}-${sum}`;
}
