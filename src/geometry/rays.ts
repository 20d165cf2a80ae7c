// The ray through every pixel of a map, which takes its depth to a point in space.
import { LRUCache } from "lru-cache";
import type { Plane, Size } from "../core/depth-map.ts";
import { mix } from "../core/ramp.ts";
import { type Camera, resizeCamera } from "./camera.ts";
import { rayOfPixel } from "./distortion.ts";

/** x / z and y / z, at knots that lie evenly from one edge of the photo to the other. NaN where no ray is seen. */
export interface RayKnots {
  readonly across: Plane;
  readonly down: Plane;
}

/** x / z and y / z at a pixel. */
export type Rays = Readonly<Record<keyof RayKnots, (x: number, y: number) => number>>;

/** A lens bends slowly, so it is undone at the corners of this many cells each way, and is linear within them. */
export const RAY_CELLS = 96;

const known = new LRUCache<string, RayKnots, Camera>({
  max: 8,
  memoMethod(_key, _stale, { context }) {
    const side = RAY_CELLS + 1;
    const camera = resizeCamera(context, { width: RAY_CELLS, height: RAY_CELLS });
    const rays = Array.from({ length: side ** 2 }, (_, i) =>
      rayOfPixel(camera, (i % side) - 0.5, Math.floor(i / side) - 0.5),
    );
    const plane = (axis: number) => ({ width: side, height: side, data: Float32Array.from(rays, (ray) => ray[axis]) });
    return { across: plane(0), down: plane(1) };
  },
});

/** Undefined for a pinhole. The same lens gives the same arrays. */
export function rayKnots(camera: Camera): RayKnots | undefined {
  const { width, height, fx, fy, cx, cy, distortion } = camera;
  return distortion && known.memo(JSON.stringify([width, height, fx, fy, cx, cy, distortion]), { context: camera });
}

/** For a map of this size that covers the camera's photo. */
export function raysOf(camera: Camera, size: Size): Rays {
  const knots = rayKnots(camera);
  if (knots) return { across: between(knots.across, size), down: between(knots.down, size) };
  const { fx, fy, cx, cy } = resizeCamera(camera, size);
  return { across: (x) => (x - cx) / fx, down: (_, y) => (y - cy) / fy };
}

/** For each pixel of a row: its ray, and how many pixels in x and in y a unit of x / z or of y / z moves it. */
export type RayRow = Readonly<Record<keyof Rays | `${"x" | "y"}By${"Across" | "Down"}`, Float64Array>>;

/** Gives a row's rays, in arrays that the next call fills again. */
export function rayRows(camera: Camera, size: Size): (y: number) => RayRow {
  const { across, down } = raysOf(camera, size);
  const line = () => new Float64Array(size.width);
  const row = { across: line(), down: line(), xByAcross: line(), yByAcross: line(), xByDown: line(), yByDown: line() };
  // Over a whole cell, so that its borders leave no creases.
  const [dx, dy] = [size.width / RAY_CELLS / 2, size.height / RAY_CELLS / 2];
  const fill = (y: number) => {
    for (let x = 0; x < size.width; x++) {
      const acrossByX = (across(x + dx, y) - across(x - dx, y)) / (2 * dx);
      const acrossByY = (across(x, y + dy) - across(x, y - dy)) / (2 * dy);
      const downByX = (down(x + dx, y) - down(x - dx, y)) / (2 * dx);
      const downByY = (down(x, y + dy) - down(x, y - dy)) / (2 * dy);
      const determinant = acrossByX * downByY - acrossByY * downByX;
      row.across[x] = across(x, y);
      row.down[x] = down(x, y);
      row.xByAcross[x] = downByY / determinant;
      row.yByAcross[x] = -downByX / determinant;
      row.xByDown[x] = -acrossByY / determinant;
      row.yByDown[x] = acrossByX / determinant;
    }
    return row;
  };
  if (camera.distortion) return fill;
  fill(0);
  return (y) => {
    row.down.fill(down(0, y));
    return row;
  };
}

function between({ data, width: side }: Plane, { width, height }: Size) {
  const cellOf = (place: number) => Math.min(Math.max(Math.floor(place), 0), RAY_CELLS - 1);
  return (x: number, y: number) => {
    const across = ((x + 0.5) * RAY_CELLS) / width;
    const down = ((y + 0.5) * RAY_CELLS) / height;
    const column = cellOf(across);
    const row = cellOf(down);
    const at = row * side + column;
    const upper = mix(data[at], data[at + 1], across - column);
    return mix(upper, mix(data[at + side], data[at + side + 1], across - column), down - row);
  };
}
