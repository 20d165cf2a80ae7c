// A camera that was calibrated on a photo as it is stored, for the photo once it stands upright.
import type { Camera } from "./camera.ts";
import { compose } from "./projection.ts";

const QUARTER_TURN = [0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

/** For the photo after so many quarter turns clockwise. */
export function turnCamera(camera: Camera, turns: number): Camera {
  if (turns === 0) return camera;
  const { width, height, fx, fy, cx, cy, pose, distortion } = camera;
  const turn = (vector?: readonly [number, number]) => vector && ([-vector[1], vector[0]] as const);
  const turned: Camera = {
    ...camera,
    ...{ width: height, height: width, fx: fy, fy: fx, cx: height - 1 - cy, cy: cx },
    pose: pose && compose(pose, QUARTER_TURN),
    distortion: distortion && { ...distortion, tangential: turn(distortion.tangential), prism: turn(distortion.prism) },
  };
  return turnCamera(turned, turns - 1);
}
