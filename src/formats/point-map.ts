// Reads an image of x, y and z as the depth and the lens that it holds.
import type { Size } from "../core/depth-map.ts";
import { correlation, sumPoints } from "../core/fit/sums.ts";
import type { Lens, Values } from "./stored-map.ts";

/** The channels of x, y and z: in that order, or as OpenCV saves colours. */
const ORDERS = [
  [0, 1, 2],
  [2, 1, 0],
] as const;
const SAMPLES = 10_000;
/** Of x / z with the column, and of y / z with the row. Models that predict each point freely stay above it. */
const LEAST_CORRELATION = 0.98;
/** Pixels are square, unless the map was squeezed. */
const MOST_SQUEEZED = 4;

/** Undefined for colours, normals, and points that are not in the camera's frame. */
export function readPoints(image: Values, size: Size, channels: number) {
  const pixels = size.width * size.height;
  const count = Math.min(pixels, SAMPLES);
  // Steps of the golden ratio, unlike even ones, never keep to a few columns.
  const sample = Array.from({ length: count }, (_, k) =>
    count < SAMPLES ? k : Math.floor(((k * 0.6180339887) % 1) * pixels),
  );
  const lengthAt = (i: number) => Math.hypot(image[i * channels], image[i * channels + 1], image[i * channels + 2]);
  const known = sample.filter((i) => lengthAt(i) > 0 && lengthAt(i) < 1e9);
  if (known.every((i) => Math.abs(lengthAt(i) - 1) < 0.01)) return undefined;
  for (const [x, y, z] of ORDERS) {
    // OpenGL's cameras look down −z, with y up.
    const forward = 2 * known.filter((i) => image[i * channels + z] > 0).length > known.length ? 1 : -1;
    const ahead = known.filter((i) => forward * image[i * channels + z] > 0);
    const along = (axis: number, length: number, placeOf: (i: number) => number) =>
      fitAxis(
        Float32Array.from(ahead, placeOf),
        Float32Array.from(ahead, (i) => image[i * channels + axis] / (forward * image[i * channels + z])),
        length,
      );
    const across = along(x, size.width, (i) => i % size.width);
    const down = along(y, size.height, (i) => Math.floor(i / size.width));
    if (!across || !down || Math.abs(Math.log(across.focal / down.focal)) > Math.log(MOST_SQUEEZED)) continue;
    const values = new Float32Array(pixels);
    for (let i = 0; i < pixels; i++) values[i] = Math.max(forward * image[i * channels + z], 0);
    const lens: Lens = { fx: across.focal, fy: down.focal, cx: across.centre, cy: down.centre };
    return { values, lens };
  }
  return undefined;
}

/** The least-squares line of slope = ±(place − centre) / focal. */
function fitAxis(places: Float32Array, slopes: Float32Array, length: number) {
  const sums = sumPoints({ x: places, y: slopes });
  if (!(Math.abs(correlation(sums)) > LEAST_CORRELATION)) return undefined;
  const focal = sums.xx / sums.xy;
  const centre = sums.meanX - focal * sums.meanY;
  // The optical axis meets the picture, which it does not for a gradient of colours or a camera that is turned away.
  return centre > 0 && centre < length - 1 ? { focal: Math.abs(focal), centre } : undefined;
}
