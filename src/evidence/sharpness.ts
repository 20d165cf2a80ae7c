// How crisp a map's edges are, which tells the generations of depth models apart.
import type { Plane } from "../core/depth-map.ts";
import { quantiles } from "../core/quantiles.ts";
import { boxMean } from "../geometry/sweep/cell-filters.ts";

const STEEPEST = 0.9;
/** Every so many cells are enough to find the steepest. */
const STRIDE = 11;

/** On the steepest tenth of a log depth: its gradient over that of a blurred copy. A blurry map gives 1. */
export function sharpnessOf(depth: Plane): number {
  const fine = squaredSlopes(depth);
  const soft = squaredSlopes({ ...depth, data: boxMean(boxMean(depth.data, depth, 2), depth, 2) });
  const sample = new Float32Array(Math.ceil(soft.length / STRIDE)).map((_, i) => soft[i * STRIDE]);
  const [steep] = quantiles(sample, STEEPEST);
  let [sharp, blurred] = [0, 0];
  for (let i = 0; i < soft.length; i++) {
    if (soft[i] <= steep) continue;
    sharp += fine[i];
    blurred += soft[i];
  }
  return blurred > 0 ? Math.sqrt(sharp / blurred) : 1;
}

function squaredSlopes({ width, height, data }: Plane): Float32Array {
  const slopes = new Float32Array(data.length);
  for (let y = 1; y < height - 1; y++) {
    for (let i = y * width + 1; i < (y + 1) * width - 1; i++) {
      slopes[i] = (data[i + 1] - data[i - 1]) ** 2 + (data[i + width] - data[i - width]) ** 2;
    }
  }
  return slopes;
}
