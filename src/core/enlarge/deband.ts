// Takes the steps out of a map that was rounded to a few levels.
import type { Plane } from "../depth-map.ts";

/** In pixels. The long reaches level the bands, and the short ones after them wipe out the seams that those leave. */
const REACHES = [1, 2, 4, 8, 16, 32, 12, 6, 3];
/** These may take a value a little past its level. Where the others met that bound, they left a crease. */
const LAST_REACHES = [2, 1, 1];
/** In levels: the most that rounding can add to a second difference. */
const MOST_BEND = 2;
/** In levels, over twice the reach. */
const WIDE_BANDS_RISE = 4;

/**
 * A smooth map within one `level` of the rounded one. Each pixel moves toward the mean of two that
 * lie opposite each other, so a plane stays a plane, and only where rounding could explain the bend, so edges stay.
 */
export function deband({ width, height, data: rounded }: Plane, level: number): Plane {
  let [values, next] = [rounded.slice(), rounded.slice()];
  const mostBend = MOST_BEND * level;

  function smoothRun(start: number, end: number, apart: number, mostRise: number, leeway: number): void {
    for (let i = start; i < end; i++) {
      const before = values[i - apart];
      const after = values[i + apart];
      const bend = before + after - 2 * values[i];
      const share = Math.min(1 - (bend / mostBend) ** 2, 2 - Math.abs(after - before) / mostRise);
      if (share > 0)
        next[i] = Math.min(Math.max(values[i] + (share * bend) / 3, rounded[i] - leeway), rounded[i] + leeway);
    }
  }
  function swap(): void {
    [values, next] = [next, values];
    next.set(values);
  }

  for (const [pass, reach] of [...REACHES, ...LAST_REACHES].entries()) {
    const leeway = pass < REACHES.length ? level / 2 : level;
    // Narrow bands are gone after the short reaches, and the long ones would only flatten real curves there.
    const mostRise = reach > 2 ? WIDE_BANDS_RISE * level : Number.POSITIVE_INFINITY;
    for (let y = 0; y < height; y++) smoothRun(y * width + reach, (y + 1) * width - reach, reach, mostRise, leeway);
    swap();
    smoothRun(reach * width, (height - reach) * width, reach * width, mostRise, leeway);
    swap();
  }
  return { width, height, data: values };
}
