// MoGe's affine-invariant error of a point map, which says how wrong the scene's 3D shape is.
import type { DepthMap } from "../core/depth-map.ts";
import type { Camera } from "../geometry/camera.ts";
import { type Rays, raysOf } from "../geometry/rays.ts";

/** A depth map with the lens that turns it into points. */
export interface Surface {
  readonly depth: DepthMap;
  readonly camera: Camera;
}

/** The alignment rests on one pixel from each of this many cells a side, as MoGe's does. */
const CELLS = 64;
const ROUNDS = 30;
/** Relative misses below this weigh alike, which keeps the weights finite. */
const SMOOTHING = 1e-5;

/** The mean of ‖s · p + t − g‖ / ‖g‖ over the truth's pixels, all of which the prediction covers. */
export function pointRel(predicted: Surface, actual: Surface): number {
  const { width, height, data: truth } = actual.depth;
  const prediction = predicted.depth.data;
  const [own, real] = [predicted, actual].map(({ camera, depth }) => raysOf(camera, depth));
  // A fisheye's corners may have no ray.
  const sample = samplePixels(actual.depth).filter((i) =>
    [own, real].every(({ across }) => !Number.isNaN(across(i % width, Math.floor(i / width)))),
  );
  function pointsOf(depth: Float32Array, { across, down }: Rays) {
    const [xs, ys, zs] = [0, 1, 2].map(() => new Float64Array(sample.length));
    for (let k = 0; k < sample.length; k++) {
      zs[k] = depth[sample[k]];
      const x = sample[k] % width;
      const y = Math.floor(sample[k] / width);
      xs[k] = zs[k] * across(x, y);
      ys[k] = zs[k] * down(x, y);
    }
    return [xs, ys, zs];
  }
  const { scale, shift } = alignPoints(pointsOf(prediction, own), pointsOf(truth, real));
  const [shiftX, shiftY, shiftZ] = shift;
  let sum = 0;
  let count = 0;
  for (let y = 0, i = 0; y < height; y++) {
    for (let x = 0; x < width; x++, i++) {
      const g = truth[i];
      if (Number.isNaN(g)) continue;
      const p = scale * prediction[i];
      const realX = real.across(x, y);
      const realY = real.down(x, y);
      const dx = p * own.across(x, y) + shiftX - g * realX;
      const dy = p * own.down(x, y) + shiftY - g * realY;
      if (Number.isNaN(dx)) continue;
      const dz = p + shiftZ - g;
      sum += Math.sqrt((dx * dx + dy * dy + dz * dz) / (realX * realX + realY * realY + 1)) / g;
      count++;
    }
  }
  return sum / count;
}

/** In each cell, the valid pixel that is nearest to its centre. */
function samplePixels({ width, height, data }: DepthMap): Int32Array {
  const [chosen, distances] = [new Int32Array(CELLS * CELLS).fill(-1), new Float64Array(CELLS * CELLS).fill(1)];
  for (let y = 0, i = 0; y < height; y++) {
    const v = ((y + 0.5) * CELLS) / height;
    const dv = v - (v | 0) - 0.5;
    for (let x = 0; x < width; x++, i++) {
      const u = ((x + 0.5) * CELLS) / width;
      const cell = (v | 0) * CELLS + (u | 0);
      const du = u - (u | 0) - 0.5;
      if (Number.isNaN(data[i]) || du * du + dv * dv >= distances[cell]) continue;
      chosen[cell] = i;
      distances[cell] = du * du + dv * dv;
    }
  }
  return chosen.filter((i) => i >= 0);
}

/** The s and t with the least Σ ‖s · p + t − g‖₁ / ‖g‖, by reweighted least squares. Points come as three axes. */
function alignPoints(own: readonly Float64Array[], real: readonly Float64Array[]) {
  const weights = real[2].map((z, i) => 1 / Math.hypot(real[0][i], real[1][i], z));
  let [scale, shift] = [1, [0, 0, 0]];
  for (let round = 0; round < ROUNDS; round++) {
    // The first round takes every miss to be the same, so that the result does not depend on the prediction's unit.
    const sums = own.map((p, axis) =>
      weightedSums(p, real[axis], weights, round > 0 ? [scale, shift[axis]] : undefined),
    );
    const [spread, shared] = (["pp", "pg"] as const).map((key) => sums.reduce((total, axis) => total + axis[key], 0));
    // A negative scale would turn the scene inside out.
    const next = spread > 0 ? Math.max(shared / spread, 0) : 0;
    [scale, shift] = [next, sums.map(({ meanP, meanG }) => meanG - next * meanP)];
  }
  return { scale, shift };
}

function weightedSums(p: Float64Array, g: Float64Array, weights: Float64Array, line?: readonly [number, number]) {
  const [scale, shift] = line ?? [0, 0];
  let total = 0;
  let sumP = 0;
  let sumG = 0;
  let pp = 0;
  let pg = 0;
  for (let i = 0; i < p.length; i++) {
    const miss = line ? Math.max(weights[i] * Math.abs(scale * p[i] + shift - g[i]), SMOOTHING) : 1;
    const weight = (weights[i] * weights[i]) / miss;
    total += weight;
    sumP += weight * p[i];
    sumG += weight * g[i];
    pp += weight * p[i] * p[i];
    pg += weight * p[i] * g[i];
  }
  return { meanP: sumP / total, meanG: sumG / total, pp: pp - (sumP * sumP) / total, pg: pg - (sumP * sumG) / total };
}
