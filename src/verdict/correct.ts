// DECN: move what the verdict supports part of the way, judge what remains, and repeat.
import { smoothAlongEdges } from "../core/along-edges.ts";
import type { Plane } from "../core/depth-map.ts";
import { type ErrorField, probabilityOver, probabilityUnder } from "../core/error-field.ts";
import { median } from "../core/median.ts";
import { ramp } from "../core/ramp.ts";
import type { Placed } from "../evidence/place.ts";
import { FLAG_PROBABILITY } from "./classes.ts";
import { movedScale } from "./scale.ts";
import type { CorrectionStep, Detection } from "./types.ts";

/** The loop's own threshold, as a share of the depth, so that near and far surfaces are treated alike. */
const TOLERANCE = 0.03;
/** Between these probabilities a cell goes from staying put to moving all the way, so no seam is cut at a mask's edge. */
const SUPPORT = [FLAG_PROBABILITY, 0.8] as const;
/** The share of the remaining way that one iteration goes. */
export const DAMPING = 0.5;
/** Nothing moves, once no cell would by more than this share of its depth. */
export const REST = 0.001;

/** Moved depth is no new evidence, so each iteration's verdict is the first one, less what has moved. */
export function* correct(
  { detection, prediction, known }: Pick<Placed, "prediction" | "known"> & { readonly detection: Detection },
  iterations: number,
  signal?: AbortSignal,
): Generator<CorrectionStep> {
  const { field, scale } = detection;
  let wrong = probabilityWrong(field);
  let shift = new Float32Array(wrong.length);
  yield { iteration: 0, shift, detection, flagged: flaggedShare(wrong, known.data) };

  // Measurements and better maps bear out small moves too, and are smooth already.
  const goal =
    detection.points?.used || detection.sparsePoints || detection.views?.used.length || detection.outvoted
      ? field.centre
      : supportedMoves(field, wrong, prediction);
  const longest = goal.reduce(
    (most, move, i) => (Number.isNaN(known.data[i]) ? most : Math.max(most, Math.abs(move))),
    0,
  );
  for (let iteration = 1; iteration <= iterations; iteration++) {
    const started = performance.now();
    const left = (1 - DAMPING) ** (iteration - 1);
    if (DAMPING * left * longest < REST) return;
    signal?.throwIfAborted();
    shift = goal.map((move) => move * (1 - left * (1 - DAMPING)));
    const remaining = { ...field, centre: field.centre.map((centre, i) => centre - shift[i]) };
    wrong = probabilityWrong(remaining);
    const after = { ...detection, field: remaining, scale: scale && movedScale(scale, median(shift)) };
    const milliseconds = performance.now() - started;
    yield { iteration, shift, detection: { ...after, milliseconds }, flagged: flaggedShare(wrong, known.data) };
  }
}

function supportedMoves({ centre, scale }: ErrorField, wrong: Float32Array, prediction: Plane): Float32Array {
  const supported = centre.map((move, i) => move * ramp(wrong[i], SUPPORT));
  // The verdict is least sure beside edges, where it would leave halos. There a surface's surer cells speak for it.
  return smoothAlongEdges(
    supported,
    scale.map((spread) => 1 / spread ** 2),
    prediction,
  );
}

/** Of each cell, in its likelier direction. */
export function probabilityWrong({ centre, scale }: ErrorField): Float32Array {
  return centre.map((mean, i) => (mean > 0 ? probabilityUnder : probabilityOver)(mean, scale[i], TOLERANCE));
}

export function flaggedShare(wrong: Float32Array, known: Float32Array): number {
  let [judged, flagged] = [0, 0];
  for (let i = 0; i < known.length; i++) {
    if (Number.isNaN(known[i])) continue;
    judged++;
    if (wrong[i] > FLAG_PROBABILITY) flagged++;
  }
  return flagged / judged;
}
