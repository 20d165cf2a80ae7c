// The network's grid, and getting maps onto it. models/dedn/grid.py does the same in training.
import type { DepthMap, Plane, Size } from "../../core/depth-map.ts";
import { resizeBilinear, resizeSmooth } from "../../core/resample.ts";
import { filterAroundHoles } from "../../core/triangle-filter.ts";

/** Of the second opinion and the sweep. */
export const CELLS_PER_TOKEN = 4;
/** Of the verdict. */
export const FINE_CELLS_PER_TOKEN = 8;

/** About `tokens` patches in the photo's own proportions, so that nothing is squashed. */
export function tokenGrid({ width, height }: Size, tokens: number): { rows: number; columns: number } {
  const rows = Math.min(Math.max(Math.round(Math.sqrt((tokens * height) / width)), 2), Math.floor(tokens / 2));
  return { rows, columns: Math.round(tokens / rows) };
}

export function gridOf(photo: Size, tokens: number, cellsPerToken: number): Size {
  const { rows, columns } = tokenGrid(photo, tokens);
  return { width: columns * cellsPerToken, height: rows * cellsPerToken };
}

/** NaN where no valid pixel is near. */
export function logDepthOnGrid(depth: DepthMap, grid: Size): Plane {
  return { width: grid.width, height: grid.height, data: filterAroundHoles(depth, grid, "logs") };
}

/** Fills NaN from ever coarser copies of the map, since the network needs a value everywhere. */
export function fillHoles(plane: Plane): Plane {
  if (!plane.data.includes(Number.NaN)) return plane;
  if (plane.data.length === 1) return { ...plane, data: Float32Array.of(0) };
  const half = { width: Math.ceil(plane.width / 2), height: Math.ceil(plane.height / 2) };
  const coarse = resizeBilinear(fillHoles(resizeSmooth(plane, half)), plane).data;
  return { ...plane, data: plane.data.map((value, i) => (Number.isNaN(value) ? coarse[i] : value)) };
}
