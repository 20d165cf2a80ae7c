// A pinhole camera and its pose.
import type { Size } from "../core/depth-map.ts";

/** Camera to world, 4×4 row-major, in metres: x right, y down, z forward. */
export type Pose = readonly number[];

/** A pinhole camera for an image of this size. The centre of the top-left pixel is (0, 0). */
export interface Camera extends Size {
  readonly fx: number;
  readonly fy: number;
  readonly cx: number;
  readonly cy: number;
  readonly pose?: Pose;
  /** The pose is in a reconstruction's own unit, and not in metres. */
  readonly scaleFree?: boolean;
  /** Most code takes the camera for a pinhole. `distortion.ts` and `straighten.ts` serve where that matters. */
  readonly distortion?: Distortion;
}

/** Moves x / z and y / z, as OpenCV's and COLMAP's models do. */
export interface Distortion {
  /** The angle from the axis first takes the place of its tangent. */
  readonly fisheye?: boolean;
  /** Of r², r⁴ and so on, in the factor and in its divisor. */
  readonly radial: readonly number[];
  readonly divisor?: readonly number[];
  /** Along x and y, so OpenCV's p2 and then p1. */
  readonly tangential?: readonly [number, number];
  readonly prism?: readonly [number, number];
}

/** The same camera for the same image at another size. */
export function resizeCamera(camera: Camera, { width, height }: Size): Camera {
  const sx = width / camera.width;
  const sy = height / camera.height;
  return {
    ...camera,
    width,
    height,
    fx: camera.fx * sx,
    fy: camera.fy * sy,
    cx: (camera.cx + 0.5) * sx - 0.5,
    cy: (camera.cy + 0.5) * sy - 0.5,
  };
}

/** In degrees along the longer side, for a photo whose lens is not known. */
export const USUAL_FIELD_OF_VIEW = 60;

/** With square pixels, and its axis through the middle. */
export function assumedCamera({ width, height }: Size, degrees = USUAL_FIELD_OF_VIEW): Camera {
  const focal = Math.max(width, height) / 2 / Math.tan((degrees * Math.PI) / 360);
  return { width, height, fx: focal, fy: focal, cx: (width - 1) / 2, cy: (height - 1) / 2 };
}
