// Measures a clip's flicker and steadies it, in two passes: the first makes scale and shift agree, and the second damps
// what is left. Each goes through short runs of frames, and only a few numbers are kept for each frame.
import type { DepthMap, Plane, Size } from "../core/depth-map.ts";
import type { Space } from "../core/fit/calibration.ts";
import { InputError } from "../core/input-error.ts";
import type { Frame } from "../dataset/frame.ts";
import type { MapFile } from "../export/map-file.ts";
import type { ChainedFrame } from "../flicker/agree.ts";
import { REACH } from "../flicker/settings.ts";
import type { Line } from "../flicker/small-frame.ts";
import type { PngCoding } from "../formats/png-writer.ts";
import type { Row, SkippedRow, UnpairedFile } from "../scoring/results.ts";
import type { Plan } from "./plan.ts";
import { type FrameContext, refuseEmptyRun } from "./run.ts";
import type { Client, Signal } from "./workers/pool.ts";
import type { Outcome } from "./workers/serve.ts";

/** In frames. A run of the second pass also reads those within the damping's reach of its ends. */
const RUN = 48;
/** A link reaches back over frames that cannot be read, up to this far. */
const LONGEST_GAP = 3;

export interface ClipJob {
  readonly frames: readonly Frame[];
  readonly model: string;
  readonly plan: Plan;
}

/** What the first pass learns of a frame. */
export interface LinkedFrame extends ChainedFrame {
  /** Its map's, as that lies on the photo. */
  readonly size: Size;
  readonly holds: Space;
  readonly inMetres: boolean;
  /** What its values count from, if they were read the other way round and are to be written so. */
  readonly top?: number;
}

export interface AgreedFrame extends Row, LinkedFrame {
  readonly frame: Frame;
  /** Takes its values to the clip's common scale. */
  readonly line: Line;
  /** The values as they were given, from the same zero. */
  readonly given: Line;
  /** In log depth: how far its scale lies from the common one, and the slow part of that. */
  readonly scale: number;
  readonly drift: number;
}

/** How steadied values are written, which is the same for all frames. */
export interface ClipValues {
  readonly inMetres: boolean;
  /** It is taken off the common scale. */
  readonly keptShift: number;
  readonly range: readonly [number, number];
  readonly top?: number;
}

export interface AgreedClip extends Omit<ClipJob, "frames"> {
  /** Those that can be read. */
  readonly frames: readonly AgreedFrame[];
  readonly values: ClipValues;
  readonly skipped: readonly SkippedRow[];
}

export interface FrameFlicker extends Row {
  /** In seconds, where the frames are a recording's. */
  readonly time?: number;
  /** The mean change of a surface's log depth since the frame before. Null where the two share nothing. */
  readonly flicker: number | null;
  readonly steadiedFlicker: number | null;
  /** The log of its scale over the clip's common one, and the slow part of that. */
  readonly scale: number;
  readonly drift: number;
  /** It is not the first frame, and nothing could be followed into it from the one before. */
  readonly cut: boolean;
}

export interface ClipFlicker {
  /** The means over the frames. Null where no two frames share anything. */
  readonly flicker: number | null;
  readonly steadiedFlicker: number | null;
  /** The standard deviation of the frames' `drift`. */
  readonly drift: number;
  readonly cuts: number;
  readonly frames: readonly FrameFlicker[];
  readonly skipped: readonly SkippedRow[];
}

export interface DampedFrame extends Pick<FrameFlicker, "flicker" | "steadiedFlicker"> {
  /** On a coarse grid: what is added to the log depth, and each cell's flicker. */
  readonly damping: Plane;
  readonly where: Plane;
}

export interface SteadiedMap {
  /** In the prediction's own kind, as it was read. */
  readonly depth?: DepthMap;
  readonly file?: MapFile;
  /** A PNG of where it flickers. */
  readonly picture?: Uint8Array;
}

type Reading = Omit<ClipJob, "frames">;
export type LinkJob = ClipJob & { readonly before: readonly Frame[] };
export type DampJob = Reading & {
  readonly frames: readonly AgreedFrame[];
  readonly first: number;
  readonly end: number;
};
export type MapJob = Reading &
  Pick<AgreedFrame, "frame" | "line" | "size"> &
  DampedFrame & { readonly values: ClipValues; readonly wants: "depth" | "files" };

// On demand, since they bring the geometry and its library with them.
const runs = () => import("./steady-runs.ts");

export const STEADY_TASKS = {
  linkRun: async (context: FrameContext, job: LinkJob) => (await runs()).linkRun(context, job),
  agreeRuns: async (_: unknown, frames: readonly LinkedFrame[]) => (await runs()).agreeRuns(frames),
  dampRun: async (context: FrameContext, job: DampJob) => (await runs()).dampRun(context, job),
  steadiedMap: async (context: FrameContext, job: MapJob) => (await runs()).steadiedMap(context, job),
};

type Tasks = Client<typeof STEADY_TASKS>;

/** The first pass. A frame that cannot be read costs only its own row. */
export async function agreeClip(
  signal: Signal,
  tasks: Tasks,
  { frames, ...reading }: ClipJob,
  report?: (done: number, total: number) => void,
): Promise<AgreedClip> {
  if (frames.length < 2) throw new InputError("Flicker is a change between frames, so it takes at least two.");
  const jobs = startsOf(0, frames.length).map((first) => ({
    ...reading,
    before: frames.slice(Math.max(first - LONGEST_GAP, 0), first),
    frames: frames.slice(first, first + RUN),
  }));
  const outcomes: Outcome<LinkedFrame>[] = [];
  for await (const run of tasks.linkRun.each(signal, jobs, RUN)) {
    outcomes.push(...resultOf(run));
    report?.(outcomes.length, frames.length);
  }
  const rows = frames.map((frame, index) => ({ frame, name: frame.name, index, ...outcomes[index] }));
  const skipped = rows.flatMap(({ name, index, problem }) =>
    problem === undefined ? [] : { name, index, reason: problem },
  );
  refuseEmptyRun({ frameCount: frames.length, skipped });
  const linked = rows.flatMap(({ frame, name, index, result }) => (result ? { frame, name, index, ...result } : []));
  const { agreed, values } = await tasks.agreeRuns(
    signal,
    outcomes.flatMap(({ result }) => result ?? []),
  );
  return { ...reading, frames: linked.map((frame, i) => ({ ...frame, ...agreed[i] })), values, skipped };
}

export interface SteadiedFrame extends SteadiedMap {
  readonly damped: DampedFrame;
  readonly frame: Frame;
  readonly row: FrameFlicker;
  /** Why its files could not be made. */
  readonly problem?: string;
}

/** The second pass, over the clip's frames from `first` up to `end`, in order. With no `wants` it only measures. */
export async function* steadiedFrames(
  signal: Signal,
  tasks: Tasks,
  clip: AgreedClip,
  { wants, first = 0, end = clip.frames.length }: { wants?: MapJob["wants"]; first?: number; end?: number } = {},
): AsyncGenerator<SteadiedFrame, undefined> {
  const { frames, model, plan } = clip;
  const jobFrom = (start: number): DampJob => {
    // The steadied flicker of a run's first frame needs the damping of the one before it.
    const [from, stop] = [Math.max(start - 1 - REACH, 0), Math.min(start + RUN, end)];
    return { model, plan, frames: frames.slice(from, stop + REACH), first: start - from, end: stop - from };
  };
  let place = first;
  for await (const run of tasks.dampRun.each(signal, startsOf(first, end).map(jobFrom), RUN)) {
    const all = resultOf(run);
    const maps = tasks.steadiedMap.each(signal, wants ? all.map((own, i) => mapJob(clip, place + i, own, wants)) : []);
    for (const damped of all) {
      const { flicker, steadiedFlicker } = damped;
      const { frame, name, index, scale, drift, link } = frames[place];
      const row = { name, index, time: frame.time, flicker, steadiedFlicker, scale, drift, cut: place > 0 && !link };
      const { result, problem }: Partial<Outcome<SteadiedMap>> = (await maps.next()).value ?? {};
      if (wants === "depth" && problem !== undefined) throw new InputError(problem);
      place++;
      yield { frame, row, damped, ...result, problem };
    }
  }
}

export function mapJob(clip: AgreedClip, place: number, damped: DampedFrame, wants: MapJob["wants"]): MapJob {
  const { frame, line, size } = clip.frames[place];
  return { ...damped, model: clip.model, plan: clip.plan, values: clip.values, frame, line, size, wants };
}

export function summariseClip({ skipped }: AgreedClip, frames: readonly FrameFlicker[]): ClipFlicker {
  const meanOf = (all: readonly (number | null)[]) => {
    const known = all.filter((value) => value !== null);
    return known.length > 0 ? known.reduce((sum, value) => sum + value) / known.length : null;
  };
  return {
    flicker: meanOf(frames.map(({ flicker }) => flicker)),
    steadiedFlicker: meanOf(frames.map(({ steadiedFlicker }) => steadiedFlicker)),
    drift: Math.sqrt(meanOf(frames.map(({ drift }) => drift ** 2)) ?? 0),
    cuts: frames.filter(({ cut }) => cut).length,
    frames,
    skipped,
  };
}

/** `png` says how the steadied PNGs' whole numbers stand for the values. */
export function flickerJson(found: ClipFlicker, more: { png?: PngCoding; unpaired?: readonly UnpairedFile[] }): string {
  return JSON.stringify({ formatVersion: 1, command: "steady", ...found, ...more }, null, 2);
}

/** For the page and the command line alike. */
export function describeFlicker({ flicker, steadiedFlicker, drift, cuts }: ClipFlicker): string[] {
  if (flicker === null || steadiedFlicker === null)
    return [
      "No frame shows enough of the one before it, so there is no flicker to measure. Are they one clip, in order?",
    ];
  const percent = (share: number) => `${(100 * share).toFixed(share < 0.01 ? 2 : 1)} %`;
  const places = cuts === 1 ? "one place" : `${cuts} places`;
  return [
    `A surface's depth changes by ${percent(flicker)} a frame beyond what the camera's motion explains, and the scale drifts by ${percent(drift)}.`,
    `Steadying leaves ${percent(steadiedFlicker)} a frame.`,
    ...(cuts > 0
      ? [`The clip has a cut, or moves too far to follow, in ${places}. Each part keeps its own scale.`]
      : []),
  ];
}

function startsOf(first: number, end: number): number[] {
  return Array.from({ length: Math.ceil((end - first) / RUN) }, (_, i) => first + i * RUN);
}

function resultOf<Result>({ result, problem }: Outcome<Result>): Result {
  if (problem !== undefined) throw new InputError(problem);
  return result;
}
