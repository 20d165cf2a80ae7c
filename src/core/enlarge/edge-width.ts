// How soft a map's edges are. A model's map that was stretched to the photo's size holds less than its size suggests.
import type { Plane } from "../depth-map.ts";
import type { LeastStep } from "./facets.ts";

/** Of rows, and of columns. */
const MOST_LINES = 256;
/** An edge ends where the slope has fallen to this share of its steepest. */
const FOOT = 0.25;
/** In least steps. */
const PLAIN_EDGE = 4;
const FEWEST_EDGES = 20;
/** A line crosses most edges at a slant, which widens them. */
const SHARPEST_SHARE = 0.25;

/** The rise of its sharper edges over their steepest step, in pixels. It is 1 for a sharp map, or one with no edges. */
export function edgeWidth({ width, height, data }: Plane, leastStep: LeastStep): number {
  const widths: number[] = [];
  function measureLine(first: number, stride: number, length: number): void {
    const stepAt = (k: number) => data[first + (k + 1) * stride] - data[first + k * stride];
    for (let k = 1; k < length - 2; k++) {
      const steepest = stepAt(k);
      if (!(Math.abs(steepest) > Math.abs(stepAt(k - 1)) && Math.abs(steepest) >= Math.abs(stepAt(k + 1)))) continue;
      const isOnEdge = (at: number) => stepAt(at) / steepest > FOOT;
      let [start, end, peak] = [k, k, Math.abs(steepest)];
      while (start > 0 && isOnEdge(start - 1)) peak = Math.max(peak, Math.abs(stepAt(--start)));
      while (end < length - 2 && isOnEdge(end + 1)) peak = Math.max(peak, Math.abs(stepAt(++end)));
      const rise = Math.abs(data[first + (end + 1) * stride] - data[first + start * stride]);
      if (rise > PLAIN_EDGE * leastStep(data[first + k * stride])) widths.push(rise / peak);
      k = end;
    }
  }
  for (let y = 0; y < height; y += Math.ceil(height / MOST_LINES)) measureLine(y * width, 1, width);
  for (let x = 0; x < width; x += Math.ceil(width / MOST_LINES)) measureLine(x, width, height);
  return widths.length < FEWEST_EDGES
    ? 1
    : Float32Array.from(widths).sort()[Math.floor(SHARPEST_SHARE * widths.length)];
}
