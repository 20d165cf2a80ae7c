// Adds the depths that a sweep finds between the tracks.
import type { Plane } from "../../core/depth-map.ts";
import { sweepDepths } from "../../geometry/depth-sweep.ts";
import type { Adjusted } from "./adjusted.ts";
import { addFound, type Found, movedToward } from "./found.ts";

/** In steps each way, on the finest detail and on the one before it. */
const STEPS = { coarse: 6, fine: 4 };
/** In log depth. Where the fine sweep reaches less far than this, a coarse one goes first. */
const NEEDED_RANGE = 0.15;
/** In cells: how far the coarse sweep's depths are carried. */
const COARSE_REACH = 5;
/** Real matches err by more than their costs' curvature tells, and by this many working pixels at best. */
const VARIANCE_FACTOR = 5;
const LEAST_MISS = 0.15;

export interface SweptViews extends Found {
  /** In working pixels, and 0 where no partner sees the cell. */
  readonly parallax: Float32Array;
}

export function sweepViews({ bundle, levels, guess, tracked, parallax }: Adjusted, dated: number): SweptViews {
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
  const range = (STEPS.fine * bundle.camera.width) / (parallax * levels[0][finest].width);
  const around =
    range < NEEDED_RANGE ? movedToward(sweep(finest - 1, guess, STEPS.coarse), guess, [COARSE_REACH], dated) : guess;
  return sweep(finest, around, STEPS.fine);
}
