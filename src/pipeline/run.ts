// A run over a set: each frame in turn, with bad ones skipped, and the record of what was done.
import type { Size } from "../core/depth-map.ts";
import { InputError } from "../core/input-error.ts";
import type { Frame, FrameSet } from "../dataset/frame.ts";
import type { FrameLoader } from "../dataset/frame-loader.ts";
import type { LoadedFrame } from "../dataset/loaded-frame.ts";
import type { Row, Run, SkippedRow, UnpairedFile } from "../scoring/results.ts";
import { inShard, type Shard } from "../scoring/shards.ts";
import type { Plan } from "./plan.ts";
import type { Outcome } from "./workers/serve.ts";

/** What a task that reads files is given. */
export interface FrameContext {
  readonly signal: AbortSignal;
  readonly loader: FrameLoader;
}

/** One model's prediction of one frame. */
export interface FrameJob {
  readonly frame: Frame;
  readonly model: string;
  readonly plan: Plan;
}

export interface OpenSet extends FrameSet {
  /** A frame that stands for how all are read. Shards agree on it, since it is the whole set's. It may lack its pixels. */
  readonly sample?: LoadedFrame;
}

export interface RunOptions<Result = unknown> {
  readonly shard?: Shard;
  /** Hears of each frame as it is done or skipped, in order. */
  onFrame?(row: Row, outcome: Outcome<Result>, progress: { done: number; total: number }): void;
}

export interface Finished<Result> {
  readonly done: Result[];
  readonly skipped: SkippedRow[];
}

export function rowsOf({ frames }: Pick<FrameSet, "frames">, shard?: Shard): Row[] {
  return frames.map(({ name }, index) => ({ name, index })).filter(({ index }) => inShard(index, shard));
}

/** Gathers the rows' outcomes, which come in the same order. A bad frame costs only its own row. */
export async function gather<Result>(
  rows: readonly Row[],
  outcomes: AsyncIterable<Outcome<Result>>,
  { onFrame }: RunOptions<NoInfer<Result>>,
): Promise<Finished<{ row: Row; result: Result }>> {
  const finished: Finished<{ row: Row; result: Result }> = { done: [], skipped: [] };
  let count = 0;
  for await (const outcome of outcomes) {
    const row = rows[count++];
    if (outcome.problem === undefined) finished.done.push({ row, result: outcome.result });
    else finished.skipped.push({ ...row, reason: outcome.problem });
    onFrame?.(row, outcome, { done: count, total: rows.length });
  }
  return finished;
}

/** For a host that has nothing to show when every frame of the set was skipped. */
export function refuseEmptyRun({ frameCount, skipped }: Pick<Run, "frameCount" | "skipped">): void {
  if (skipped.length < frameCount) return;
  const none = frameCount === 1 ? "" : `None of the ${frameCount} frames could be used. The first: `;
  throw new InputError(none + skipped[0].reason);
}

/** What every command's results say about the set. */
export function runRecord(set: OpenSet, plan: Plan, skipped: readonly SkippedRow[], shard?: Shard): Run {
  return {
    frameCount: set.frames.length,
    shard,
    protocol: plan.protocol,
    readings: set.sample ? describeReadings(set.sample) : [],
    skipped,
    withoutTruth: set.listedWithoutTruth,
    unpaired: unpairedFiles(set),
  };
}

/** What was refused comes first, so that a long list of spare files cannot hide it. */
export function unpairedFiles({ problems, files }: FrameSet): UnpairedFile[] {
  const truths = new Set(files.filter(({ role }) => role === "truth").map(({ path }) => path));
  return problems
    .toSorted((a, b) => Number(a.kind === "unpaired") - Number(b.kind === "unpaired"))
    .map(({ kind, path, message }) => ({ path, reason: message, lostFrame: kind !== "unpaired" || truths.has(path) }));
}

/** How each of a frame's maps was read. */
function describeReadings({ predictions, truth }: LoadedFrame): string[] {
  return [...predictions, ...(truth ? [truth] : [])].map(({ model, reading, stored: { picture } }) => {
    const { kind, unit, missing, key, reversed, steps = [] } = reading;
    const parts = [
      ...(key === undefined ? [] : [`array "${key}"`]),
      kind,
      ...(kind === "metric" ? [`${unit} per metre`] : []),
      ...(missing.length > 0 ? [`missing where ${missing.join(" or ")}`] : []),
      ...(picture ? [`256 levels of ${picture.colourMap}${reversed ? ", reversed" : ""}`] : []),
      ...(reversed && !picture ? ["reversed"] : []),
      ...steps,
    ];
    return `${model === undefined ? "Truth" : `Prediction ${model}`}: ${parts.join(", ")}.`;
  });
}

/** The size of a frame's largest image, by which its work and its memory are judged. */
export function largestImage(frame: LoadedFrame | undefined): number {
  const pixelsOf = (image?: Size) => (image ? image.width * image.height : 0);
  const maps = [...(frame?.predictions ?? []), frame?.truth, frame?.sensor];
  return Math.max(
    pixelsOf(frame?.photo?.photo),
    ...maps.map((map) => pixelsOf(map?.depth) * (map?.stored.thinnedBy ?? 1) ** 2),
  );
}
