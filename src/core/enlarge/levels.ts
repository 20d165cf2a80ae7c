// Whether a map was rounded to 8 bits on its way here.
import type { Plane } from "../depth-map.ts";

const MOST_LEVELS = 256;
/** With fewer, the gaps between the values may be those between surfaces. */
const FEWEST_LEVELS = 32;

/** How far apart its levels lie, or 0 for a map that has too many values or too few to have been rounded so. */
export function levelOf({ data }: Plane): number {
  const seen = new Set<number>();
  for (let i = 0; i < data.length; i++) {
    if (data[i] !== data[i - 1] && !Number.isNaN(data[i]) && seen.add(data[i]).size > MOST_LEVELS) return 0;
  }
  if (seen.size < FEWEST_LEVELS) return 0;
  const levels = Float64Array.from(seen).sort();
  return Math.min(...levels.subarray(1).map((level, k) => level - levels[k]));
}
