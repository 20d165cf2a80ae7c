// A verdict's figures: its shares, the error that it expects, and its scores against the truth.
import { type DepthMap, type Plane, type Size, sameSize } from "../core/depth-map.ts";
import { type ErrorField, LOGISTIC_DEVIATION, predictedErrors, type Threshold } from "../core/error-field.ts";
import { resizeBilinear } from "../core/resample.ts";
import { giveBack } from "../core/spare-floats.ts";
import { type ClassMap, classShares, flaggedClasses, trueClasses, trueError } from "../verdict/classes.ts";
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
  return {
    predictedAbsRel: expectedAbsRel(field, judged),
    predictedShapeAbsRel: shape && expectedAbsRel(shape, judged),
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

/** Each pixel that has a prediction counts for the cell that it lies in. */
function expectedAbsRel(field: ErrorField, { width, height, data }: DepthMap): number {
  const expected = expectedRelativeError(field).data;
  const columns = Int32Array.from({ length: width }, (_, x) => ((x + 0.5) * field.width) / width);
  let sum = 0;
  let count = 0;
  for (let y = 0; y < height; y++) {
    const cells = expected.subarray(Math.floor(((y + 0.5) * field.height) / height) * field.width);
    [sum, count] = addRow(sum, count, data.subarray(y * width, (y + 1) * width), cells, columns);
  }
  return sum / Math.max(count, 1);
}

function addRow(before: number, counted: number, row: Float32Array, cells: Float32Array, columns: Int32Array) {
  let sum = +before;
  let count = counted;
  for (let x = 0; x < row.length; x++) {
    if (Number.isNaN(row[x])) continue;
    sum += cells[columns[x]];
    count++;
  }
  return [sum, count];
}

/** The flags against the true classes, at the truth's size. */
export function confusionAt(field: ErrorField, judged: DepthMap, scored: ScoredFrame, threshold: Threshold): Confusion {
  const flagged = flaggedClasses(predictedErrors(field, judged, threshold, scored.truth));
  return countConfusion(flagged, actualClasses(scored, threshold));
}

/** A row at a time, which spares a whole map of errors. */
function actualClasses({ prediction, truth }: ScoredFrame, { value, unit }: Threshold): ClassMap {
  const { width, height } = truth;
  const classes = new Uint8Array(width * height);
  for (let start = 0; start < classes.length; start += width) {
    const rowOf = ({ data }: DepthMap) => ({ width, height: 1, data: data.subarray(start, start + width) });
    classes.set(trueClasses(trueError(rowOf(prediction), rowOf(truth), unit), value).classes, start);
  }
  return { width, height, classes };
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
  for (let i = 0; i < expected.length; i++) {
    if (Number.isNaN(truth.data[i])) continue;
    errors[count] = Math.abs(prediction.data[i] - truth.data[i]) / truth.data[i];
    expected[count++] = expected[i];
  }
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
