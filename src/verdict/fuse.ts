// Fuses what the sources say of the scale, each by its precision, and joins the scale to the shape.
import { scaledAndShifted } from "../core/add-maps.ts";
import { type ErrorField, LOGISTIC_DEVIATION } from "../core/error-field.ts";
import { mapInBlocks, simd } from "../core/simd/simd.ts";
import type { Evidence, ScaleEvidence } from "../evidence/evidence.ts";

/** The share that goes to the second of two spreads. */
function shareOf(first: number, second: number): number {
  return first ** 2 / (first ** 2 + second ** 2);
}

export function fuseScales(a?: ScaleEvidence, b?: ScaleEvidence): ScaleEvidence | undefined {
  if (!a || !b) return a ?? b;
  const share = shareOf(a.spread, b.spread);
  const { restsOn } = share > 0.5 ? b : a;
  return { centre: a.centre + share * (b.centre - a.centre), spread: b.spread * Math.sqrt(share), restsOn };
}

/** The distribution of the shape's and the scale's errors together. */
export function wholeError({ shape, scale }: Evidence): ErrorField {
  if (!scale) return shape;
  const by = scale.spread / LOGISTIC_DEVIATION;
  const centre = scaledAndShifted(shape.centre, 1, scale.centre);
  return { ...shape, centre, scale: mapInBlocks([shape.scale], (count) => simd.widen(count, by)) };
}
