// Many frames as one source of fits, in bounded memory.

import type { Calibration } from "../core/fit/calibration.ts";
import { type Fit, type FitMethod, fitPoints } from "../core/fit/fit.ts";
import { type Pairs, type Points, toPoints } from "../core/fit/pairs.ts";
import { spreadSample } from "../core/fit/robust-line.ts";
import { poolSums, type Sums, sumPoints } from "../core/fit/sums.ts";
import { InputError, isInputError } from "../core/input-error.ts";

export interface FramePairs extends Pairs {
  /** The least and greatest values of the whole prediction. */
  readonly extent: readonly [number, number];
}

export interface PairSource extends Pick<Calibration, "space" | "holds"> {
  readonly names: readonly string[];
  /** An `InputError` costs only that frame. It may be called more than once for a frame. */
  load(index: number): Promise<FramePairs>;
}

export interface Watch {
  readonly signal?: AbortSignal;
  readonly onProgress?: (stage: string, done: number, total: number) => void;
}

export interface FrameSummary {
  readonly sums: Sums;
  readonly extent: FramePairs["extent"];
  /** Its pixels, while there is room for them. */
  readonly kept?: Pairs;
}

export interface PooledFrame extends FrameSummary {
  readonly name: string;
  /** Its place in the source. */
  readonly index: number;
  pairs(): Promise<Pairs>;
}

export interface SkippedFrame {
  readonly name: string;
  readonly reason: string;
}

export interface FramePool extends Pick<Calibration, "space" | "holds"> {
  /** At least one. */
  readonly frames: readonly PooledFrame[];
  readonly skipped: readonly SkippedFrame[];
}

/** At 8 bytes a pixel. Frames past this are decoded again when they are needed. */
export const KEPT_PIXELS = 20e6;

/** The median and robust fits need their pixels together. Past this many, they take an even sample of each frame. */
export const FITTED_PIXELS = 32e6;

/** A fit to some of the frames takes their part of that sample, if the part holds at least this many. */
const ENOUGH_PIXELS = 250_000;

/** Reads every frame once, for its sums. `summarise` is called for each in order, so a host can work ahead. */
export async function openPool(
  source: PairSource,
  watch: Watch = {},
  summarise = summariser(source),
): Promise<FramePool> {
  const frames: PooledFrame[] = [];
  const skipped: SkippedFrame[] = [];
  for (const [index, name] of source.names.entries()) {
    reportProgress(watch, "Reading frames", index, source.names.length);
    try {
      const summary = await summarise(index);
      frames.push({ ...summary, name, index, pairs: async () => summary.kept ?? source.load(index) });
    } catch (error) {
      if (!isInputError(error)) throw error;
      skipped.push({ name, reason: error.message });
    }
  }
  if (frames.length === 0) throw new InputError(skipped[0]?.reason ?? "No frame has a prediction and a reference.");
  return { space: source.space, holds: source.holds, frames, skipped };
}

export function summariser(source: PairSource, keptPixels = KEPT_PIXELS): (index: number) => Promise<FrameSummary> {
  let room = keptPixels;
  return async (index) => {
    const pairs = await source.load(index);
    const summary = summariseFrame(source.names[index], pairs, source);
    room -= pairs.reference.length;
    return room < 0 ? summary : { ...summary, kept: pairs };
  };
}

export function summariseFrame(
  name: string,
  pairs: FramePairs,
  spaces: Pick<Calibration, "space" | "holds">,
): FrameSummary {
  const sums = sumPoints(toPoints(pairs, spaces));
  if (sums.count === 0) throw new InputError(`${name}: No valid pixels have both a prediction and a reference.`);
  return { sums, extent: pairs.extent };
}

export function reportProgress({ signal, onProgress }: Watch, stage: string, done: number, total: number): void {
  signal?.throwIfAborted();
  onProgress?.(stage, done, total);
}

/** One fit to the pixels of these frames. */
export async function fitPool(pool: FramePool, frames: readonly PooledFrame[], method: FitMethod): Promise<Fit> {
  const points = method === "least-squares" ? [] : await pointsOf(pool, frames);
  const { space, holds } = pool;
  return fitPoints(poolSums(frames.map(({ sums }) => sums)), points, { method, space, holds });
}

/** A median scale is positive even for a constant or reversed prediction, so least squares vouches for the set first. */
export async function fitWholeSet(pool: FramePool, method: FitMethod): Promise<Fit> {
  const check = await fitPool(pool, pool.frames, "least-squares");
  const hopeless = check.problem === "reversed" || check.problem === "constant prediction";
  return hopeless ? check : fitPool(pool, pool.frames, method);
}

export function countPixels(frames: readonly PooledFrame[]): number {
  return frames.reduce((count, { sums }) => count + sums.count, 0);
}

type Sample = ReadonlyMap<PooledFrame, Points>;

/** A study makes dozens of fits, which would otherwise each decode their frames again. */
const samples = new WeakMap<FramePool, Sample>();

async function pointsOf(pool: FramePool, frames: readonly PooledFrame[]): Promise<Points[]> {
  const share = Math.min(FITTED_PIXELS / countPixels(pool.frames), 1);
  const leastShare = Math.min(ENOUGH_PIXELS / countPixels(frames), 1);
  if (share < leastShare) return [...(await sampleFrames(pool, frames, leastShare)).values()];
  const sample = samples.get(pool) ?? (await sampleFrames(pool, pool.frames, share));
  samples.set(pool, sample);
  return frames.flatMap((frame) => sample.get(frame) ?? []);
}

async function sampleFrames(pool: FramePool, frames: readonly PooledFrame[], share: number): Promise<Sample> {
  const sample = new Map<PooledFrame, Points>();
  for (const frame of frames) {
    const points = toPoints(await frame.pairs(), pool);
    sample.set(frame, share < 1 ? spreadSample(points, Math.ceil(frame.sums.count * share)) : points);
  }
  return sample;
}

/** Maps that were each stretched to one range, such as 0 to 1, have lost their common scale. */
export function looksStretched({ frames }: FramePool): boolean {
  const [low, high] = frames[0].extent;
  const near = (a: number, b: number) => Math.abs(a - b) <= 1e-4 * (high - low);
  const distinct = frames.some(({ sums }) => sums.meanX !== frames[0].sums.meanX);
  return distinct && low === 0 && frames.every(({ extent }) => near(extent[0], low) && near(extent[1], high));
}

export const STRETCHED =
  "Every prediction spans the same range, so each was stretched to its own minimum and maximum. " +
  "One α and β for the set then have no meaning: use the model's raw output, or fit each frame.";
