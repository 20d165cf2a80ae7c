// Where a depth map is one surface, and which way that faces. The panes, the mesh and the normal map share these rules.
import type { DepthMap, Size } from "../core/depth-map.ts";
import type { Camera } from "./camera.ts";
import { rayRows } from "./rays.ts";

/** A surface turned 85° from the camera changes its depth this many times as fast as it crosses the view. */
const STEEPEST_SLOPE = 11.4;

/** Steps are looked for on a grid of at most this side. On a finer one, a smeared edge would pass for a slope. */
export const SURFACE_SIDE = 1024;

/** Where the slopes on a pixel's two sides differ by this share of its depth, the steeper one is an edge's. */
export const CREASE = 0.02;

/** The change of depth between neighbouring pixels, as a share of the depth, past which they are on two surfaces. */
export function largestStep(camera: Camera, map: Size): number {
  return Math.min(Math.max((STEEPEST_SLOPE * camera.width) / (camera.fx * map.width), 0.03), 0.12);
}

/** The change of inverse depth across a pixel. A neighbour that is missing or on another surface has no say. */
function slopeOf(before: number, own: number, after: number): number {
  const [first, second] = [own - before, after - own];
  if (Math.abs(first - second) < CREASE * own) return (first + second) / 2;
  return (Math.abs(first) < Math.abs(second) || Number.isNaN(second) ? first : second) || 0;
}

/**
 * Calls `visit` with the unit normal of each pixel that has a depth, with x right, y up and z toward the camera.
 * A plane's inverse depth is linear in x / z and y / z, and its three coefficients are the normal.
 */
export function forEachNormal(
  depth: DepthMap,
  camera: Camera,
  visit: (pixel: number, x: number, y: number, z: number) => void,
): void {
  const { width, height, data } = depth;
  const raysAt = rayRows(camera, depth);
  for (let y = 0, i = 0; y < height; y++) {
    const rays = raysAt(y);
    for (let x = 0; x < width; x++, i++) {
      if (!(data[i] > 0)) continue;
      const own = 1 / data[i];
      const across = slopeOf(x > 0 ? 1 / data[i - 1] : Number.NaN, own, x + 1 < width ? 1 / data[i + 1] : Number.NaN);
      const down = slopeOf(1 / data[i - width], own, 1 / data[i + width]);
      const a = across * rays.xByAcross[x] + down * rays.yByAcross[x];
      const b = across * rays.xByDown[x] + down * rays.yByDown[x];
      const facing = own - a * rays.across[x] - b * rays.down[x];
      const length = Math.sqrt(a * a + b * b + facing * facing);
      if (length > 0) visit(i, -a / length, b / length, facing / length);
    }
  }
}
