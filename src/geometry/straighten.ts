// Resamples pictures between a lens that distorts and the pinhole camera that stands in for it.
import type { Size } from "../core/depth-map.ts";
import { mix } from "../core/ramp.ts";
import { type Camera, resizeCamera } from "./camera.ts";
import { pixelOfRay, rayOfPixel } from "./distortion.ts";

/** A fisheye's whole view would leave few pixels for its middle. */
const LEAST_ZOOM = 0.75;
const BORDER = [0, 0.25, 0.5, 0.75, 1].flatMap((along) =>
  [0, 1].flatMap((side) => [
    [along, side],
    [side, along],
  ]),
);
/** A lens bends slowly, so it is worked out at this many places each way, and is linear between them. */
const KNOTS = 64;

/** The widest pinhole camera of the same size that sees nothing outside the photo. */
export function pinholeFor(camera: Camera): Camera {
  const { distortion: _, ...pinhole } = camera;
  const { width, height } = camera;
  const zoomed = (zoom: number) => ({ ...pinhole, fx: zoom * camera.fx, fy: zoom * camera.fy });
  const isInside = (zoom: number) =>
    BORDER.every(([u, v]) => {
      const [x, y] = pixelOfRay(camera, rayOfPixel(zoomed(zoom), u * (width - 1), v * (height - 1)));
      return x > -0.5 && y > -0.5 && x < width - 0.5 && y < height - 0.5;
    });
  let zoom = 1.5;
  while (zoom > LEAST_ZOOM && isInside(zoom - 0.005)) zoom -= 0.005;
  return zoomed(zoom);
}

/** Where `from` sees what `to` sees at this pixel. */
export function carry(to: Camera, from: Camera, x: number, y: number): [number, number] {
  return pixelOfRay(from, rayOfPixel(to, x, y));
}

/**
 * Interleaved values that `from` saw, as `to` sees them. What `from` did not see is `outside`, or else its nearest
 * value. Beside a hole, the nearest value is taken as it is.
 */
export function resample<T extends Float32Array | Uint8Array>(
  values: T,
  size: Size,
  cameras: { readonly from: Camera; readonly to: Camera },
  outside?: number,
): T {
  const { width, height } = size;
  const [from, to] = [cameras.from, cameras.to].map((camera) => resizeCamera(camera, size));
  const knots = Array.from({ length: (KNOTS + 1) ** 2 }, (_, i) => {
    const pixel = [((i % (KNOTS + 1)) * width) / KNOTS, (Math.floor(i / (KNOTS + 1)) * height) / KNOTS] as const;
    const carried = carry(to, from, ...pixel);
    return Number.isNaN(carried[0]) ? [2 * pixel[0] - to.cx, 2 * pixel[1] - to.cy] : carried;
  });
  const channels = values.length / (width * height);
  const half = values instanceof Uint8Array ? 0.5 : 0;
  const result = values.slice() as T;
  for (let row = 0, out = 0; row < height; row++) {
    const down = (row * KNOTS) / height;
    const [above, below] = [0, 1].map((next) => (Math.floor(down) + next) * (KNOTS + 1));
    const [xs, ys] = [0, 1].map((axis) =>
      Float64Array.from({ length: KNOTS + 1 }, (_, k) => mix(knots[above + k][axis], knots[below + k][axis], down % 1)),
    );
    for (let column = 0; column < width; column++) {
      const across = (column * KNOTS) / width;
      const k = Math.floor(across);
      const [seenX, seenY] = [mix(xs[k], xs[k + 1], across - k), mix(ys[k], ys[k + 1], across - k)];
      const [x, y] = [Math.min(Math.max(seenX, 0), width - 1), Math.min(Math.max(seenY, 0), height - 1)];
      const isOutside = outside !== undefined && Math.abs(x - seenX) + Math.abs(y - seenY) > 1;
      const [top, bottom] = [Math.floor(y) * width * channels, Math.ceil(y) * width * channels];
      const [left, right] = [Math.floor(x) * channels, Math.ceil(x) * channels];
      for (let c = 0; c < channels; c++) {
        const upper = mix(values[top + left + c], values[top + right + c], x % 1);
        const value = mix(upper, mix(values[bottom + left + c], values[bottom + right + c], x % 1), y % 1);
        if (isOutside) result[out++] = outside;
        else if (Number.isNaN(value)) result[out++] = values[(Math.round(y) * width + Math.round(x)) * channels + c];
        else result[out++] = value + half;
      }
    }
  }
  return result;
}
