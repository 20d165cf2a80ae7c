// The algebra of poses, and the projection from one camera into another.
import type { Camera, Pose } from "./camera.ts";

export type PosedCamera = Camera & { readonly pose: Pose };

export function isPosed(camera?: Camera): camera is PosedCamera {
  return camera?.pose !== undefined;
}

/** The product of two 4×4 row-major matrices. */
export function compose(a: Pose, b: Pose): Pose {
  return a.map((_, i) => {
    const [row, column] = [i - (i % 4), i % 4];
    return a[row] * b[column] + a[row + 1] * b[column + 4] + a[row + 2] * b[column + 8] + a[row + 3] * b[column + 12];
  });
}

export function invertPose(p: Pose): Pose {
  const row = (i: number) => [p[i], p[i + 4], p[i + 8], -(p[i] * p[3] + p[i + 4] * p[7] + p[i + 8] * p[11])];
  return [...row(0), ...row(1), ...row(2), 0, 0, 0, 1];
}

export function baselineBetween(a: Pose, b: Pose): number {
  return Math.sqrt((a[3] - b[3]) ** 2 + (a[7] - b[7]) ** 2 + (a[11] - b[11]) ** 2);
}

/**
 * A 4×4 matrix that takes (x, y, 1, 1/z), a pixel and its inverse depth, to homogeneous pixels of `other`.
 * Its last column is the part that depth changes.
 */
export function projectionInto(view: PosedCamera, other: PosedCamera): readonly number[] {
  const { fx, fy, cx, cy } = view;
  const toRay = [1 / fx, 0, -cx / fx, 0, 0, 1 / fy, -cy / fy, 0, 0, 0, 1, 0, 0, 0, 0, 1];
  const toPixel = [other.fx, 0, other.cx, 0, 0, other.fy, other.cy, 0, 0, 0, 1, 0, 0, 0, 0, 1];
  return compose(toPixel, compose(compose(invertPose(other.pose), view.pose), toRay));
}

/** Turns y and z round, from OpenGL's camera axes to ours or back. */
export function flipAxes(pose: Pose): Pose {
  return pose.map((value, i) => (i % 4 === 1 || i % 4 === 2 ? -value : value));
}
