// Finds a photo's corners.
import type { Plane } from "../../core/depth-map.ts";
import { windowMean } from "../sweep/cell-filters.ts";

export interface ImagePoint {
  readonly x: number;
  readonly y: number;
}

/** Each square of this many pixels gives at most one corner, so that a busy poster cannot take them all. */
const BUCKET = 8;
const MOST_CORNERS = 600;
/** A gradient of a third of a grey level a pixel: anything weaker is noise. */
const WEAKEST = (0.33 / 255) ** 2;

/** Shi and Tomasi's corners, strongest first, at least `margin` pixels inside the image. */
export function findCorners(image: Plane, margin: number): ImagePoint[] {
  const { width, height } = image;
  const strength = cornerStrength(image);
  const buckets = new Map<number, ImagePoint & { strength: number }>();
  for (let y = margin; y < height - margin; y++) {
    for (let x = margin; x < width - margin; x++) {
      const at = y * width + x;
      if (strength[at] < WEAKEST || !isPeak(strength, at, width)) continue;
      const bucket = Math.floor(y / BUCKET) * width + Math.floor(x / BUCKET);
      if (strength[at] > (buckets.get(bucket)?.strength ?? 0)) buckets.set(bucket, { x, y, strength: strength[at] });
    }
  }
  return [...buckets.values()].sort((a, b) => b.strength - a.strength).slice(0, MOST_CORNERS);
}

/** The smaller eigenvalue of the gradients' local covariance, and `ofEdges` times their sum. */
export function cornerStrength(image: Plane, ofEdges = 0): Float32Array {
  const { width, data } = image;
  const products = new Float32Array(data.length * 3);
  for (let i = width; i < data.length - width; i++) {
    const dx = (data[i + 1] - data[i - 1]) / 2;
    const dy = (data[i + width] - data[i - width]) / 2;
    products[3 * i] = dx * dx;
    products[3 * i + 1] = dy * dy;
    products[3 * i + 2] = dx * dy;
  }
  const means = windowMean(windowMean(products, image), image);
  const strength = new Float32Array(data.length);
  for (let i = 0; i < data.length; i++) {
    const half = (means[3 * i] - means[3 * i + 1]) / 2;
    strength[i] = (1 + 2 * ofEdges) * (means[3 * i] - half) - Math.sqrt(half * half + means[3 * i + 2] ** 2);
  }
  return strength;
}

function isPeak(values: Float32Array, at: number, width: number): boolean {
  for (let row = at - width; row <= at + width; row += width) {
    if (values[row - 1] > values[at] || values[row] > values[at] || values[row + 1] > values[at]) return false;
  }
  return true;
}
