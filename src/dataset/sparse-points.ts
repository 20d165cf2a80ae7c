// The points of a reconstruction that one photo saw, as that photo's camera sees them.
import type { Place } from "../core/places.ts";
import type { SparseCloud } from "../formats/colmap-model.ts";
import { pixelOfRay } from "../geometry/distortion.ts";
import { invertPose, type PosedCamera } from "../geometry/projection.ts";

export interface SparsePoint extends Place {
  /** In the reconstruction's own unit. */
  readonly depth: number;
  /** How many photos saw it. */
  readonly photos: number;
}

export function pointsSeenBy({ points, seenBy }: SparseCloud, image: number, camera: PosedCamera): SparsePoint[] {
  const m = invertPose(camera.pose);
  return (seenBy.get(image) ?? []).flatMap((start) => {
    const [a, b, c, photos] = points.slice(start, start + 4);
    const [x, y, depth] = [0, 4, 8].map((row) => m[row] * a + m[row + 1] * b + m[row + 2] * c + m[row + 3]);
    const [column, row] = pixelOfRay(camera, [x / depth, y / depth]);
    const [u, v] = [(column + 0.5) / camera.width, (row + 0.5) / camera.height];
    return depth > 0 && Math.min(u, v) >= 0 && Math.max(u, v) < 1 ? [{ u, v, depth, photos }] : [];
  });
}
