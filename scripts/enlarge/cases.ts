// Makes a small 8-bit map of a frame's truth, and scores an enlargement of it.
import type { Plane, Size } from "../../src/core/depth-map.ts";
import { extentOf } from "../../src/core/fit/pairs.ts";
import { resizeBilinear, resizeNearest, resizeSmooth } from "../../src/core/resample.ts";
import { boundaryF1 } from "../../src/scoring/boundary-f1.ts";

/** The mean of the known values under each pixel. */
function shrinkByArea({ width, height, data }: Plane, size: Size): Plane {
  const [sums, totals] = [0, 1].map(() => new Float32Array(size.width * size.height));
  for (let i = 0; i < data.length; i++) {
    if (Number.isNaN(data[i])) continue;
    const row = Math.floor(((Math.floor(i / width) + 0.5) * size.height) / height);
    const cell = row * size.width + Math.floor((((i % width) + 0.5) * size.width) / width);
    sums[cell] += data[i];
    totals[cell]++;
  }
  return { ...size, data: sums.map((sum, cell) => sum / totals[cell]) };
}

export const SHRINKERS: Readonly<Record<string, (map: Plane, size: Size) => Plane>> = {
  // From the photo's size, of which the small map's is a whole part.
  area: (map, size) => shrinkByArea(SHRINKERS.nearest(map, { width: 8 * size.width, height: 8 * size.height }), size),
  triangle: resizeSmooth,
  nearest: (map, size) => ({ ...size, data: resizeNearest(map.data, map, size) }),
};

const mapValues = (map: Plane, change: (value: number) => number) => ({ ...map, data: map.data.map(change) });

/** Inverse depth from 0 to 255, as models save it, and the scores of any map of those levels. */
export function smallMap(truth: Plane, size: Size, shrink: (typeof SHRINKERS)[string]) {
  const inverse = shrink(
    mapValues(truth, (z) => 1 / z),
    size,
  );
  const [low, high] = extentOf(inverse.data);
  const level = (high - low) / 255;
  function score(enlarged: Plane) {
    const depth = mapValues(resizeBilinear(enlarged, truth), (value) => 1 / (low + value * level));
    const errors = depth.data.map((z, i) => Math.abs(z / truth.data[i] - 1)).filter((error) => !Number.isNaN(error));
    return { f1: boundaryF1(depth, truth), absRel: errors.reduce((sum, error) => sum + error, 0) / errors.length };
  }
  return { levels: mapValues(inverse, (value) => Math.round((value - low) / level)), score };
}
