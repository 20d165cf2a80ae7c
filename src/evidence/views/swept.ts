// Adds the depths that a sweep finds between the tracks.
import type { Plane } from "../../core/depth-map.ts";
import { mix } from "../../core/ramp.ts";
import { PIXELS_PER_STEP, sweepDepths } from "../../geometry/depth-sweep.ts";
import type { Adjusted } from "./adjusted.ts";
import { addFound, type Carrying, type FoundDepths, movedToward, pool } from "./found.ts";

/** In steps each way: on the finest detail, on one between, and the most on the first. */
const STEPS = { fine: 4, between: 7, widest: 24 };
/** A level that would need more steps than this leaves the first sweep to a coarser one. */
const COARSER_FROM = 12;
/** A dated map's first sweep goes so many times as far toward the camera as away, since it misses near things most. */
const NEARER = 2;
/** As a share of the inverse depth. Where the fine sweep reaches less far, a coarse one goes first. A dated map misses whole things. */
const NEEDED_RANGE = { current: 0.25, dated: 0.8 };
/** In cells: how far the coarse sweep's depths are carried. */
const COARSE_REACHES = [5, 1.5];
/** In a dated map, so much of the coarse sweep's precision stays, since the fine one finds nothing beside the new edges. */
const KEPT = 0.5;
/** Real matches err by more than their costs' curvature tells, and by this many working pixels at best. */
const VARIANCE_FACTOR = 5;
const LEAST_MISS = 0.15;

export interface SweptViews extends FoundDepths {
  /** In working pixels, and 0 where no partner sees the cell. */
  readonly parallax: Float32Array;
}

export function sweepViews({ bundle, levels, guess, tracked, parallax }: Adjusted, carrying: Carrying): SweptViews {
  const sweep = (level: number, around: Plane, further: number, nearer = further): SweptViews => {
    const [view, ...partners] = levels.map((own) => own[level]);
    const { depth, variance, parallax: pixels } = sweepDepths(view, partners, bundle, around, { further, nearer });
    const found = { depth: tracked.depth.slice(), precision: tracked.precision.slice(), parallax: pixels };
    for (let i = 0; i < depth.length; i++) {
      pixels[i] *= bundle.camera.width / view.width;
      const own = VARIANCE_FACTOR * variance[i] + (LEAST_MISS / pixels[i]) ** 2;
      if (own < 1) addFound(found, around, i, depth[i], own);
    }
    return found;
  };
  const finest = levels[0].length - 1;
  const needed = mix(NEEDED_RANGE.current, NEEDED_RANGE.dated, carrying.dated);
  const stepsAt = (level: number) =>
    (needed * parallax * levels[0][level].width) / bundle.camera.width / PIXELS_PER_STEP;
  if (stepsAt(finest) <= STEPS.fine) return sweep(finest, guess, STEPS.fine);
  const first = stepsAt(finest - 1) > COARSER_FROM ? 0 : finest - 1;
  const lean = mix(1, NEARER, carrying.dated);
  const further = Math.min(Math.max(stepsAt(first), STEPS.between), (2 * STEPS.widest) / (1 + lean));
  let coarse = sweep(first, guess, Math.round(further), Math.round(further * lean));
  let around = movedToward(coarse, guess, COARSE_REACHES, carrying);
  for (let level = first + 1; level < finest; level++) {
    coarse = sweep(level, around, STEPS.between);
    around = movedToward(coarse, around, COARSE_REACHES, carrying);
  }
  const fine = sweep(finest, around, STEPS.fine);
  for (let i = 0; i < coarse.depth.length; i++)
    pool(fine, i, coarse.depth[i], carrying.dated * KEPT * coarse.precision[i]);
  return fine;
}
