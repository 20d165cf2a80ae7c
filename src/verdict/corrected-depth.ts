// Applies a correction's shift to the prediction, at its own size and in its own kind.
import { enlargeAlongEdges } from "../core/along-edges.ts";
import type { DepthMap, Plane, Size } from "../core/depth-map.ts";
import { outputSize } from "../core/error-field.ts";
import { alignedDepth, type ShapeAlignment, toDepth } from "../core/fit/shape-alignment.ts";
import { resizeBilinear } from "../core/resample.ts";
import type { CorrectionStep, Detection } from "./types.ts";

/** A map with no negative value gets none, and no new 0, which would read as missing. */
const LEAST_KEPT = 0.01;

/** ln(corrected / original) for each pixel of `size`. */
export function shiftAt(prediction: DepthMap, { shift, detection }: CorrectionStep, size: Size): Plane {
  const [data] = enlargeAlongEdges(detection.field, [shift], alignedDepth(prediction, detection.alignment), size);
  return { width: size.width, height: size.height, data };
}

/** Whether the corrected map is in metres, as it is for any kind of map once some depth has been measured. */
export function correctsToMetres({ alignment, points }: Pick<Detection, "alignment" | "points">): boolean {
  return !alignment || Boolean(points?.used);
}

/** The prediction after a step, in metres or else in its own scale and kind. The shift is a smooth factor, so fine detail stays. */
export function correctedDepth(prediction: DepthMap, step: CorrectionStep): DepthMap {
  const { field, alignment } = step.detection;
  if (alignment && correctsToMetres(step.detection)) {
    const detection = { ...step.detection, alignment: undefined };
    return correctedDepth(alignedDepth(prediction, alignment), { ...step, detection });
  }
  if (step.shift.every((shift) => shift === 0)) return prediction;
  const signed = alignment && prediction.data.some((value) => value < 0);
  const size = outputSize(prediction, field);
  const shifts = shiftAt(prediction, step, size).data;
  const values = resizeBilinear(prediction, size).data;
  // The shifts are this call's own unless they are the step's, and the result then takes their place.
  const data = shifts === step.shift ? new Float32Array(shifts.length) : shifts;
  for (let i = 0; i < data.length; i++) {
    data[i] = alignment ? movedValue(values[i], shifts[i], alignment, signed) : values[i] * Math.exp(shifts[i]);
  }
  return { ...size, data };
}

/** Adding the change, not mapping the result back, leaves unmoved pixels exact even where the alignment clamps. */
function movedValue(value: number, shift: number, alignment: ShapeAlignment, signed?: boolean): number {
  const depth = toDepth(value, alignment);
  const change = alignment.space === "depth" ? depth * Math.expm1(shift) : Math.expm1(-shift) / depth;
  const moved = value + change / alignment.alpha;
  return signed ? moved : Math.max(moved, LEAST_KEPT * value);
}
