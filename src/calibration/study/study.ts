// How much accuracy a fixed α and β lose on frames that they were not fitted on.
import { applyCalibration, type Calibration, IDENTITY } from "../calibration.ts";
import { type Fit, fitPoints, usableFit } from "../fit.ts";
import {
  countPixels,
  FITTED_PIXELS,
  type FramePool,
  fitPool,
  fitWholeSet,
  looksStretched,
  type PooledFrame,
  STRETCHED,
  step,
  type Watch,
} from "../frame-pool.ts";
import { toPoints } from "../pairs.ts";
import { createScorer, meanScore, type Score } from "../scores.ts";
import { studyDraws } from "./splits.ts";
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

export async function runStudy(pool: FramePool, request: StudyRequest, watch: Watch = {}): Promise<Study> {
  const { frames, space, holds } = pool;
  const { method, split, protocol } = request;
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
    step(watch, "Fitting", fits.length, groups.length);
    const chosen = indices.map((i) => frames[i]);
    fits.push(await fitPool(pool, chosen, method));
  }
  const sceneFits = sceneNames.length > 1 ? fits.slice(draws.length) : [whole];

  const scoredFits = hasMatrix ? fits : fits.slice(0, draws.length);
  const results: FrameResult[] = [];
  for (const frame of frames) {
    step(watch, "Scoring", results.length, frames.length);
    results.push(await studyFrame(pool, frame, pooled, scoredFits, request));
  }
  const scoreOf = (fit: number, rows: readonly FrameResult[]) =>
    meanScore(rows.map(({ scores }) => ({ absRel: scores[2 * fit], rmse: scores[2 * fit + 1] })));

  const runs = draws.map(({ n, seed, indices }, k) => {
    const fitted = new Set(indices);
    const others = results.filter((_, i) => !fitted.has(i));
    const score = fits[k].calibration ? scoreOf(k, others) : { absRel: null, rmse: null };
    return { n, seed, frames: indices.map((i) => frames[i].name), ...lineOf(fits[k]), ...score };
  });
  const sceneRows = [...members.values()].map((indices) => indices.map((i) => results[i]));
  const scenes = sceneRows.map((rows, k) => ({
    name: sceneNames[k],
    frames: rows.length,
    ...lineOf(sceneFits[k]),
    perFrame: meanOf(rows, "affine"),
    scoredOn: hasMatrix && sceneFits[k].calibration ? sceneRows.map((on) => scoreOf(draws.length + k, on)) : null,
    stability: stabilityOf(rows.map(({ own }) => own)),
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
      affine: affine && { ...affine, refused: results.filter(({ own }) => own.refused).length },
      median: meanOf(results, "median"),
      pooled: meanOf(results, "pooled"),
      uncalibrated: meanOf(results, "uncalibrated"),
    },
    scenes,
    runs,
    frames: results.map(({ own }) => own),
    skipped: pool.skipped,
    notes: notesOn(pool, request, sceneNames.length),
  };
}

interface FrameResult {
  readonly own: FrameFit;
  readonly affine?: Score;
  readonly median?: Score;
  readonly uncalibrated?: Score;
  readonly pooled?: Score;
  readonly clamped: number;
  /** AbsRel and RMSE for each of the fits in turn. */
  readonly scores: Float64Array;
}

async function studyFrame(
  { space, holds }: FramePool,
  frame: PooledFrame,
  pooled: Calibration | undefined,
  fits: readonly Fit[],
  { protocol, metric }: StudyRequest,
): Promise<FrameResult> {
  const pairs = await frame.pairs();
  const score = createScorer(pairs, protocol);
  const points = toPoints(pairs, { space, holds });
  const affine = fitPoints(frame.sums, points, { method: "least-squares", space, holds });
  const scale = fitPoints(frame.sums, points, { method: "median", space, holds }).calibration;
  const median = scale && score(scale);
  const scores = new Float64Array(2 * fits.length);
  for (const [k, { calibration }] of fits.entries()) {
    if (!calibration) continue;
    ({ absRel: scores[2 * k], rmse: scores[2 * k + 1] } = score(calibration));
  }
  const countClamped = (data: Float32Array) => {
    if (!pooled) return 0;
    const { clampedNear, clampedFar } = applyCalibration({ width: data.length, height: 1, data }, pooled, protocol);
    return clampedNear + clampedFar;
  };
  return {
    own: { name: frame.name, scene: sceneOf(frame.name), ...lineOf(affine), medianScale: scale?.alpha ?? null },
    affine: affine.calibration ? score(affine.calibration) : median,
    median,
    uncalibrated: metric ? score(IDENTITY) : undefined,
    pooled: pooled && score(pooled),
    // A calibration keeps the order of values, so if it clamps any, it clamps an extreme one.
    clamped: countClamped(Float32Array.from(frame.extent)) && countClamped(pairs.prediction),
    scores,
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
    sampled && `A ${method} fit to over ${FITTED_PIXELS / 1e6} million pixels uses an even sample of that many.`,
    scenes > MATRIX_SCENES && `The cross-scene matrix is left out above ${MATRIX_SCENES} scenes.`,
  ].filter((note) => note !== false);
}
