// A lens's distortion: from straight rays to where they are seen, and back.
import type { Camera, Distortion } from "./camera.ts";

/** x and y over z. */
export type Ray = readonly [number, number];

/** OpenCV's order: k1, k2, p1, p2, k3, k4, k5, k6, or a fisheye's k1 to k4. Undefined for a lens that bends nothing. */
export function openCvDistortion(coefficients: readonly number[], fisheye = false): Distortion | undefined {
  if (fisheye) return { fisheye, radial: coefficients };
  const [k1 = 0, k2 = 0, p1 = 0, p2 = 0, k3 = 0, ...rest] = coefficients;
  return coefficients.some(Boolean)
    ? { radial: [k1, k2, k3], divisor: rest.slice(0, 3), tangential: [p2, p1] }
    : undefined;
}

function series(coefficients: readonly number[] = [], square: number): number {
  return 1 + coefficients.reduceRight((sum, coefficient) => (sum + coefficient) * square, 0);
}

export function distort({ fisheye, radial, divisor, tangential, prism }: Distortion, ray: Ray): Ray {
  const radius = Math.hypot(...ray);
  const shrink = fisheye && radius > 1e-9 ? Math.atan(radius) / radius : 1;
  const [x, y, square] = [ray[0] * shrink, ray[1] * shrink, (radius * shrink) ** 2];
  const [[px, py], [sx, sy]] = [tangential ?? [0, 0], prism ?? [0, 0]];
  const factor = series(radial, square) / series(divisor, square) + 2 * (px * x + py * y);
  return [x * factor + (px + sx) * square, y * factor + (py + sy) * square];
}

/** By Newton's method. NaN where no ray is seen there, as in the corners of a fisheye's picture. */
export function undistort(lens: Distortion, [seenX, seenY]: Ray): Ray {
  const step = 1e-6;
  let [x, y] = [seenX, seenY];
  for (let round = 0; round < 30; round++) {
    const [atX, atY] = distort(lens, [x, y]);
    const [missX, missY] = [seenX - atX, seenY - atY];
    const [right, down] = [distort(lens, [x + step, y]), distort(lens, [x, y + step])];
    const [a, b, c, d] = [right[0] - atX, down[0] - atX, right[1] - atY, down[1] - atY].map((change) => change / step);
    const determinant = a * d - b * c;
    // Past this fold the polynomial turns back, and describes no lens.
    if (!(determinant > 0 && a > 0)) break;
    if (Math.hypot(missX, missY) < 1e-9) return [x, y];
    x += (d * missX - b * missY) / determinant;
    y += (a * missY - c * missX) / determinant;
  }
  return [Number.NaN, Number.NaN];
}

export function pixelOfRay({ fx, fy, cx, cy, distortion }: Camera, ray: Ray): [number, number] {
  const [x, y] = distortion ? distort(distortion, ray) : ray;
  return [fx * x + cx, fy * y + cy];
}

export function rayOfPixel({ fx, fy, cx, cy, distortion }: Camera, x: number, y: number): Ray {
  const seen = [(x - cx) / fx, (y - cy) / fy] as const;
  return distortion ? undistort(distortion, seen) : seen;
}
