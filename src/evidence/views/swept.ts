// Adds the depths that a sweep finds between the tracks.
import type { Plane } from "../../core/depth-map.ts";
import { mix } from "../../core/ramp.ts";
import { PIXELS_PER_STEP, sweepDepths } from "../../geometry/depth-sweep.ts";
import type { Adjusted } from "./adjusted.ts";
import { addFound, type Carrying, type FoundDepths, movedToward, pool } from "./found.ts";

/** In steps each way: on the finest detail, and the fewest and the most on the one before it. */
const STEPS = { fine: 4, coarse: 6, widest: 24 };
/** As a share of the inverse depth. Where the fine sweep reaches less far, a coarse one goes first. A dated map misses whole things. */
const NEEDED_RANGE = { current: 0.15, dated: 0.8 };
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
  const sweep = (level: number, around: Plane, steps: number): SweptViews => {
    const [view, ...partners] = levels.map((own) => own[level]);
    const { depth, variance, parallax: pixels } = sweepDepths(view, partners, bundle, around, steps);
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
  const steps = Math.min(Math.max(Math.round(stepsAt(finest - 1)), STEPS.coarse), STEPS.widest);
  const coarse = sweep(finest - 1, guess, steps);
  const fine = sweep(finest, movedToward(coarse, guess, COARSE_REACHES, carrying), STEPS.fine);
  for (const [i, precision] of coarse.precision.entries())
    pool(fine, i, coarse.depth[i], carrying.dated * KEPT * precision);
  return fine;
}
