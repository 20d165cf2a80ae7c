// How much accuracy a fixed α and β lose on frames that they were not fitted on.
import { type Fit, usableFit } from "../../core/fit/fit.ts";
import {
  countPixels,
  FITTED_PIXELS,
  type FramePool,
  fitPool,
  fitWholeSet,
  looksStretched,
  type PooledFrame,
  reportProgress,
  STRETCHED,
  type Watch,
} from "../frame-pool.ts";
import { meanScore, type Score } from "../scores.ts";
import { studyDraws } from "./splits.ts";
import { type FrameResult, type StudiedFits, studyFrame } from "./study-frame.ts";
import { enoughFrames, stabilityOf, summariseSizes } from "./summaries.ts";
import type { Baselines, FittedLine, FrameFit, Study, StudyOptions } from "./types.ts";

/** The matrix grows with the square of this. */
const MATRIX_SCENES = 50;

export interface StudyRequest extends StudyOptions {
  /** Starts a message about the whole set. */
  readonly subject: string;
  /** Whether the prediction is in metres as it stands. */
  readonly metric: boolean;
}

/** What it returns is called for each of the pool's frames in order, so a host can work ahead. */
export type FrameStudier = (plan: StudiedFits) => (frame: PooledFrame) => Promise<FrameResult>;

const studyHere: FrameStudier = (plan) => async (frame) => studyFrame(frame, await frame.pairs(), plan);

export async function runStudy(
  pool: FramePool,
  request: StudyRequest,
  watch: Watch = {},
  studier = studyHere,
): Promise<Study> {
  const { frames, space, holds } = pool;
  const { method, split, protocol, metric } = request;
  const whole = await fitWholeSet(pool, method);
  // A model that is only weak still has a study to show: its frames' own fits, and how often a fit is refused.
  const pooled = whole.problem === "unrelated" ? undefined : usableFit(whole, request.subject);

  const draws = studyDraws(frames.length, split);
  const sceneNames = [...new Set(frames.map(({ name }) => sceneOf(name)))];
  const hasMatrix = sceneNames.length > 1 && sceneNames.length <= MATRIX_SCENES;
  const members = new Map(sceneNames.map((name) => [name, [] as number[]]));
  for (const [i, { name }] of frames.entries()) members.get(sceneOf(name))?.push(i);
  const groups = [...draws.map(({ indices }) => indices), ...(sceneNames.length > 1 ? members.values() : [])];
  const fits: Fit[] = [];
  for (const indices of groups) {
    reportProgress(watch, "Fitting", fits.length, groups.length);
    const chosen = indices.map((i) => frames[i]);
    fits.push(await fitPool(pool, chosen, method));
  }
  const sceneFits = sceneNames.length > 1 ? fits.slice(draws.length) : [whole];

  const scoredFits = (hasMatrix ? fits : fits.slice(0, draws.length)).map(({ calibration }) => calibration);
  const study = studier({ space, holds, pooled, fits: scoredFits, limits: protocol, metric });
  const results: FrameResult[] = [];
  for (const frame of frames) {
    reportProgress(watch, "Scoring", results.length, frames.length);
    results.push(await study(frame));
  }
  const frameFits = results.map(({ own, medianScale }, i): FrameFit => {
    const { name } = frames[i];
    return { name, scene: sceneOf(name), ...lineOf(own), medianScale };
  });
  const scoreOf = (fit: number, rows: readonly FrameResult[]) =>
    meanScore(rows.map(({ scores }) => ({ absRel: scores[2 * fit], rmse: scores[2 * fit + 1] })));

  const runs = draws.map(({ n, seed, indices }, k) => {
    const fitted = new Set(indices);
    const others = results.filter((_, i) => !fitted.has(i));
    const score = fits[k].calibration ? scoreOf(k, others) : { absRel: null, rmse: null };
    return { n, seed, frames: indices.map((i) => frames[i].name), ...lineOf(fits[k]), ...score };
  });
  const sceneRows = [...members.values()].map((indices) => indices.map((i) => results[i]));
  const scenes = [...members].map(([name, indices], k) => ({
    name,
    frames: indices.length,
    ...lineOf(sceneFits[k]),
    perFrame: meanOf(sceneRows[k], "affine"),
    uncalibrated: meanOf(sceneRows[k], "uncalibrated"),
    scoredOn: hasMatrix && sceneFits[k].calibration ? sceneRows.map((on) => scoreOf(draws.length + k, on)) : null,
    stability: stabilityOf(indices.map((i) => frameFits[i])),
  }));
  const sizes = summariseSizes(runs);
  const affine = meanOf(results, "affine");
  return {
    formatVersion: 1,
    alpha: pooled?.alpha ?? null,
    beta: pooled?.beta ?? null,
    ...(whole.problem && { refused: whole.problem }),
    space,
    holds,
    fit: method,
    split,
    protocol,
    pixels: countPixels(frames),
    clampedPixels: results.reduce((sum, { clamped }) => sum + clamped, 0),
    sizes,
    enough: enoughFrames(sizes),
    baselines: {
      affine: affine && { ...affine, refused: results.filter(({ own }) => own.problem).length },
      median: meanOf(results, "median"),
      pooled: meanOf(results, "pooled"),
      uncalibrated: meanOf(results, "uncalibrated"),
    },
    scenes,
    runs,
    frames: frameFits,
    skipped: pool.skipped,
    notes: notesOn(pool, request, sceneNames.length),
  };
}

/** A frame's subfolder; "." for none. */
function sceneOf(name: string): string {
  return name.includes("/") ? name.slice(0, name.lastIndexOf("/")) : ".";
}

function lineOf(fit: Fit): FittedLine {
  if (fit.calibration) return { alpha: fit.calibration.alpha, beta: fit.calibration.beta };
  return { alpha: fit.refused?.alpha ?? null, beta: fit.refused?.beta ?? null, refused: fit.problem };
}

function meanOf(rows: readonly FrameResult[], key: keyof Baselines): Score | null {
  const scores = rows.flatMap((row) => row[key] ?? []);
  return scores.length > 0 ? meanScore(scores) : null;
}

function notesOn(pool: FramePool, { method }: StudyRequest, scenes: number): string[] {
  const sampled = method !== "least-squares" && countPixels(pool.frames) > FITTED_PIXELS;
  return [
    pool.frames.length === 1 && "One frame leaves none to test on, so there are no runs.",
    looksStretched(pool) && STRETCHED,
    sampled &&
      `The set has over ${FITTED_PIXELS / 1e6} million pixels, so the ${method} fits use an even sample of them.`,
    scenes > MATRIX_SCENES && `The cross-scene matrix is left out above ${MATRIX_SCENES} scenes.`,
  ].filter((note) => note !== false);
}
