// A verdict's figures: its shares, the error that it expects, and its scores against the truth.
import { countValid, type DepthMap, type Plane, type Size, sameSize } from "../core/depth-map.ts";
import { type ErrorField, LOGISTIC_DEVIATION, predictedErrors, type Threshold } from "../core/error-field.ts";
import { resizeBilinear } from "../core/resample.ts";
import { BLOCK, THIRD } from "../core/simd/layout.ts";
import { floatsAt, inBlocks, leftInBlock, simd } from "../core/simd/simd.ts";
import { giveBack } from "../core/spare-floats.ts";
import { actualClasses, classShares, flaggedClasses, trueClasses, trueError } from "../verdict/classes.ts";
import { type ScaleVerdict, spreadOf } from "../verdict/scale.ts";
import type { Detection } from "../verdict/types.ts";
import { type Confusion, countConfusion } from "./confusion.ts";
import type { ScoredFrame } from "./score-frame.ts";
import { rankingScores, type Sparsification, sparsify } from "./sparsification.ts";

/** The thresholds at which precision and recall are drawn. */
export const SWEEP: Record<Threshold["unit"], readonly number[]> = {
  metres: [0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.75, 1],
  percent: [1, 2, 3, 5, 7.5, 10, 15, 20, 25, 30],
};

// In these, `judged` is the depth that the field describes: `alignedDepth(prediction, detection.alignment)`.

/** All that a frame's scores need of its truth. It is small, so the scored maps can go. It writes over the prediction. */
export function heldToTruth(field: ErrorField, scored: ScoredFrame, threshold: Threshold) {
  const actual = actualClasses(scored, threshold);
  const { ause, aurg } = rankingScores(rankErrors(field, scored, scored.prediction.data));
  return { metrics: scored.score, actual, ause, aurg };
}

/** A frame's output maps, and its row in a set's results. */
export function assessDetection(
  field: ErrorField,
  judged: DepthMap,
  truth: ReturnType<typeof heldToTruth> | undefined,
  threshold: Threshold,
) {
  const errors = predictedErrors(field, judged, threshold);
  const classes = flaggedClasses(errors);
  const classesAt = (size: Size) =>
    sameSize(size, classes) ? classes : flaggedClasses(predictedErrors(field, judged, threshold, size));
  const scores = truth && {
    metrics: truth.metrics,
    confusion: countConfusion(classesAt(truth.actual), truth.actual),
    ause: truth.ause,
    aurg: truth.aurg,
  };
  const shares = classShares(classes);
  const flagged = { under: shares.under, over: shares.over };
  return { errors, classes, flagged, shares, scores };
}

/** What the detector expects of a map, with no truth. */
export function expectedFigures(
  { field, scale, alignment }: Pick<Detection, "field" | "scale" | "alignment">,
  judged: DepthMap,
) {
  const shape = scale && !alignment ? shapeError(field, scale) : undefined;
  const pixels = pixelsInCells(judged, field);
  return {
    predictedAbsRel: expectedAbsRel(field, pixels),
    predictedShapeAbsRel: shape && expectedAbsRel(shape, pixels),
  };
}

/** Takes the scale's part out of a whole error again. */
function shapeError(field: ErrorField, verdict: ScaleVerdict): ErrorField {
  const [shift, shared] = [Math.log(verdict.likeliest), (spreadOf(verdict) / LOGISTIC_DEVIATION) ** 2];
  return {
    ...field,
    centre: field.centre.map((centre) => centre + shift),
    scale: field.scale.map((whole) => Math.sqrt(Math.max(whole * whole - shared, 0))),
  };
}

function expectedAbsRel(field: ErrorField, pixels: Int32Array): number {
  const expected = expectedRelativeError(field).data;
  let [sum, count] = [0, 0];
  for (let i = 0; i < pixels.length; i++) {
    if (pixels[i] > 0) sum += pixels[i] * expected[i];
    count += pixels[i];
  }
  return sum / Math.max(count, 1);
}

/** Each pixel that has a prediction counts for the cell that it lies in. */
function pixelsInCells({ width, height, data }: DepthMap, grid: Size): Int32Array {
  const columns = Int32Array.from({ length: width }, (_, x) => ((x + 0.5) * grid.width) / width);
  const ofWholeRow = new Int32Array(grid.width);
  for (const column of columns) ofWholeRow[column]++;
  const pixels = new Int32Array(grid.width * grid.height);
  for (let y = 0; y < height; y++) {
    const start = Math.floor(((y + 0.5) * grid.height) / height) * grid.width;
    const row = data.subarray(y * width, (y + 1) * width);
    if (countValid({ width, height: 1, data: row }) < width) addKnown(row, columns, pixels.subarray(start));
    else for (let x = 0; x < grid.width; x++) pixels[start + x] += ofWholeRow[x];
  }
  return pixels;
}

function addKnown(row: Float32Array, columns: Int32Array, cells: Int32Array): void {
  for (let x = 0; x < row.length; x++) if (!Number.isNaN(row[x])) cells[columns[x]]++;
}

/** The flags against the true classes, at the truth's size. */
export function confusionAt(field: ErrorField, judged: DepthMap, scored: ScoredFrame, threshold: Threshold): Confusion {
  const flagged = flaggedClasses(predictedErrors(field, judged, threshold, scored.truth));
  return countConfusion(flagged, actualClasses(scored, threshold));
}

/** One confusion for each of `SWEEP[unit]`. */
export function confusionSweep(
  field: ErrorField,
  judged: DepthMap,
  scored: ScoredFrame,
  unit: Threshold["unit"],
): Confusion[] {
  // A class's probability passes one half just when the median error passes t, so one map serves every t.
  const { width, height, error } = predictedErrors(field, judged, { value: 0, unit }, scored.truth);
  const actual = trueError(scored.prediction, scored.truth, unit);
  return SWEEP[unit].map((t) => countConfusion(trueClasses({ width, height, data: error }, t), trueClasses(actual, t)));
}

/** Ranks the pixels by the relative error that the detector expects of them. `errors` is room to work in. */
export function rankErrors(
  field: ErrorField,
  { prediction, truth, score }: ScoredFrame,
  errors: Float32Array = new Float32Array(score.pixels),
): Sparsification {
  const expected = resizeBilinear(expectedRelativeError(field), truth).data;
  let count = 0;
  const ranks = floatsAt(THIRD, BLOCK);
  inBlocks([prediction.data, truth.data], (size, filling, start) => {
    ranks.set(expected.subarray(start, start + size - filling));
    const kept = simd.packErrors(size);
    errors.set(leftInBlock(0, kept), count);
    expected.set(leftInBlock(1, kept), count);
    count += kept;
  });
  const curves = sparsify(errors.subarray(0, count), expected.subarray(0, count));
  giveBack([expected]);
  return curves;
}

const LOGISTIC_QUANTILES = Array.from({ length: 16 }, (_, k) => Math.log((k + 0.5) / (15.5 - k)));

/** Rows of exp(−scale · quantile) are tabled at so many steps to a unit of scale, up to the widest. */
const [STEPS, WIDEST] = [256, 3];
let factors: Float32Array | undefined;

/** The mean of |prediction − truth| / truth over each cell's distribution. */
export function expectedRelativeError({ width, height, centre, scale }: ErrorField): Plane {
  const count = LOGISTIC_QUANTILES.length;
  factors ??= new Float32Array((WIDEST * STEPS + 2) * count).map((_, i) =>
    Math.exp((-Math.floor(i / count) / STEPS) * LOGISTIC_QUANTILES[i % count]),
  );
  const [table, data] = [factors, new Float32Array(centre.length)];
  for (let i = 0; i < data.length; i++) {
    const ratio = Math.exp(-centre[i]);
    const place = Math.min(scale[i], WIDEST) * STEPS;
    const row = Math.floor(place);
    const upper = ratio * (place - row);
    const lower = ratio - upper;
    let sum = 0;
    for (let k = row * count, end = k + count; k < end; k++)
      sum += Math.abs(lower * table[k] + upper * table[k + count] - 1);
    data[i] = sum / count;
  }
  return { width, height, data };
}
