// One LiDAR return is one pixel, which nobody can see. So each sample of a sparse map also shows in the holes near it.
import type { Plane } from "../core/depth-map.ts";
import { clamp } from "./viewport.ts";

const SPARSE_BELOW = 0.3;
/** Enough to tell that a map is plainly dense. */
const FEW_SAMPLES = 500;
const MOST_SAMPLES = 50_000;

/** Indices spread evenly over a map of any size. The golden ratio keeps them from lining up with scan lines. */
export function spreadIndices(length: number, most: number): Uint32Array {
  const count = Math.min(length, most);
  const indices = new Uint32Array(count);
  const stride = length / count;
  for (let i = 0; i < count; i++) indices[i] = stride === 1 ? i : (i + ((i * 0.618033988749895) % 1)) * stride;
  return indices;
}

function validShare(data: Float32Array, samples: number): number {
  const indices = spreadIndices(data.length, samples);
  let valid = 0;
  for (let i = 0; i < indices.length; i++) if (!Number.isNaN(data[indices[i]])) valid++;
  return valid / indices.length;
}

const reaches = new WeakMap<Float32Array, number>();

/** How many pixels from itself a sample shows: 0 in a dense map. */
export function reachOf({ data, width, height }: Plane): number {
  let reach = reaches.get(data);
  if (reach === undefined) {
    const glance = validShare(data, FEW_SAMPLES);
    const density = glance > 2 * SPARSE_BELOW ? glance : validShare(data, MOST_SAMPLES);
    const widest = Math.round(Math.max(width, height) / 100);
    reach = density < SPARSE_BELOW ? Math.min(Math.round(0.5 / Math.sqrt(density)), widest) : 0;
    reaches.set(data, reach);
  }
  return reach;
}

const within = (reach: number) => (reach + 0.5) ** 2;

/** The index of the sample that shows at a pixel, or the pixel's own where none does. */
export function shownSample({ data, width, height }: Plane, reach: number, x: number, y: number): number {
  let [nearest, least] = [y * width + x, within(reach)];
  for (let row = Math.max(y - reach, 0); row <= Math.min(y + reach, height - 1); row++) {
    for (let column = Math.max(x - reach, 0); column <= Math.min(x + reach, width - 1); column++) {
      const distance = (row - y) ** 2 + (column - x) ** 2;
      if (distance < least && !Number.isNaN(data[row * width + column])) {
        [nearest, least] = [row * width + column, distance];
      }
    }
  }
  return nearest;
}

/** `shownSample` for every pixel, at a cost that follows the number of samples. */
export function shownSamples({ data, width, height }: Plane, reach: number): Float32Array {
  const shown = data.map((_, i) => i);
  const least = new Float32Array(data.length).fill(within(reach));
  for (let i = 0; i < data.length; i++) {
    if (Number.isNaN(data[i])) continue;
    const [x, y] = [i % width, Math.floor(i / width)];
    for (let row = clamp(y - reach, 0, y); row <= clamp(y + reach, y, height - 1); row++) {
      for (let column = clamp(x - reach, 0, x); column <= clamp(x + reach, x, width - 1); column++) {
        const distance = (row - y) ** 2 + (column - x) ** 2;
        if (distance >= least[row * width + column]) continue;
        least[row * width + column] = distance;
        shown[row * width + column] = i;
      }
    }
  }
  return shown;
}
