// The rigid motion that takes a view's coordinates to a partner's.
import type { Pose } from "../camera.ts";
import { compose } from "../projection.ts";

/** 4×4 row-major. It is the inverse of the partner's pose in the view's coordinates. */
export type Motion = Pose;

export const STILL: Motion = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

/** Turns by the first three numbers, an axis times its angle, and then shifts by the other three. */
export function moved(motion: Motion, [x, y, z, tx, ty, tz]: readonly number[]): Motion {
  const angle = Math.hypot(x, y, z) || Number.MIN_VALUE;
  const [cos, a] = [Math.cos(angle), Math.sin(angle) / angle];
  const b = 2 * (Math.sin(angle / 2) / angle) ** 2;
  const rows = [
    [cos + b * x * x, b * x * y - a * z, b * x * z + a * y, tx],
    [b * x * y + a * z, cos + b * y * y, b * y * z - a * x, ty],
    [b * x * z - a * y, b * y * z + a * x, cos + b * z * z, tz],
    [0, 0, 0, 1],
  ];
  return compose(rows.flat(), motion);
}

/** The six numbers for which `moved` gives this motion from none. The turn must be less than half a circle. */
export function stepOf(m: Motion): number[] {
  const axis = [m[9] - m[6], m[2] - m[8], m[4] - m[1]];
  const length = Math.hypot(...axis);
  const angle = Math.atan2(length, m[0] + m[5] + m[10] - 1);
  return [...axis.map((part) => (length > 0 ? (part * angle) / length : 0)), m[3], m[7], m[11]];
}

export function scaledMotion(motion: Motion, factor: number): Motion {
  return motion.map((value, i) => (i === 3 || i === 7 || i === 11 ? factor * value : value));
}
