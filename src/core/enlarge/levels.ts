// Whether a map was rounded to 8 bits on its way here, and how coarsely.
import type { Plane } from "../depth-map.ts";

const MOST_LEVELS = 256;
/** With fewer, the gaps between the values may be those between surfaces. */
const FEWEST_LEVELS = 32;
/** A picture whose contrast was raised, or that went through a colour map, skips levels. These gaps are tried, in levels. */
const GAPS = [3, 2];
/** Of the pixels: so many must lie just above such gaps. */
const COMMON = 0.05;

/** How far apart its levels lie, or 0 for a map that has too many values or too few to have been rounded so. */
export function levelOf({ data }: Plane): number {
  const counts = new Map<number, number>();
  for (let start = 0, end = 1; start < data.length; start = end++) {
    while (data[end] === data[start]) end++;
    if (!Number.isNaN(data[start])) counts.set(data[start], (counts.get(data[start]) ?? 0) + end - start);
    if (counts.size > MOST_LEVELS) return 0;
  }
  if (counts.size < FEWEST_LEVELS) return 0;
  const levels = [...counts].sort(([a], [b]) => a - b);
  const steps = levels.slice(1).map(([level, count], k) => ({ gap: level - levels[k][0], count }));
  const least = Math.min(...steps.map(({ gap }) => gap));
  const pixelsAbove = (size: number) =>
    steps.reduce((sum, { gap, count }) => sum + (Math.round(gap / least) === size ? count : 0), 0);
  return least * (GAPS.find((size) => pixelsAbove(size) > COMMON * data.length) ?? 1);
}
