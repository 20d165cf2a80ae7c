// Poses as a place and a quaternion, and the pose between two that were measured.
import { lastUpTo } from "../core/search.ts";
import type { Pose } from "./camera.ts";

/** Time, tx, ty, tz, qx, qy, qz, qw. */
export type PoseSample = readonly number[];

/** Where tracking lost the camera for longer than this many seconds, a frame gets no pose. */
const LONGEST_GAP = 0.25;
const NEAR = 0.02;

export function poseFrom([tx, ty, tz, ...quaternion]: readonly number[]): Pose {
  const [x, y, z, w] = quaternion.map((value) => value / Math.hypot(...quaternion));
  return [
    [1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w), tx],
    [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w), ty],
    [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y), tz],
    [0, 0, 0, 1],
  ].flat();
}

/** The samples are in order of time. */
export function poseAt(samples: readonly PoseSample[], time: number): Pose | undefined {
  const last = Math.max(
    lastUpTo(samples, time, ([stamp]) => stamp),
    0,
  );
  const [before, after = before] = samples.slice(last, last + 2);
  const span = after[0] - before[0];
  const isBetween = before[0] <= time && span > 0 && span <= LONGEST_GAP;
  const nearest = Math.abs(time - before[0]) < Math.abs(time - after[0]) ? before : after;
  if (!isBetween) return Math.abs(time - nearest[0]) <= NEAR ? poseFrom(nearest.slice(1)) : undefined;
  const share = (time - before[0]) / span;
  // q and −q are the same rotation.
  const sign = Math.sign([4, 5, 6, 7].reduce((dot, i) => dot + before[i] * after[i], 0)) || 1;
  return poseFrom(before.map((value, i) => value + ((i >= 4 ? sign : 1) * after[i] - value) * share).slice(1));
}
