// A rendered scene with known depth and poses, for the tests of views.
import type { View } from "../../verdict/types.ts";
import type { Distortion, Pose } from "../camera.ts";
import { rayOfPixel } from "../distortion.ts";
import { compose } from "../projection.ts";

const CAMERA = { width: 320, height: 240, fx: 260, fy: 260, cx: 159.5, cy: 119.5 };

/** A camera at `place`, turned about y and then rolled about its own axis, in degrees. */
export function poseAt([x, y, z]: readonly number[], yaw = 0, roll = 0): Pose {
  const [c, s, cr, sr] = [yaw, roll].flatMap((degrees) => {
    const radians = (degrees * Math.PI) / 180;
    return [Math.cos(radians), Math.sin(radians)];
  });
  return compose(
    [c, 0, s, x, 0, 1, 0, y, -s, 0, c, z, 0, 0, 0, 1],
    [cr, -sr, 0, 0, sr, cr, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1],
  );
}

export function inOpenGlAxes(pose: Pose): Pose {
  return compose(pose, [1, 0, 0, 0, 0, -1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1]);
}

export function inUnit(perMetre: number): (pose: Pose) => Pose {
  return (pose) => pose.map((value, i) => (i % 4 === 3 && i < 12 ? value * perMetre : value));
}

/** Renders a randomly tiled wall at z = 3, partly behind one at z = 2. The prediction is the true depth. */
export function viewOfWalls(
  name: string,
  pose: Pose,
  seed = 0,
  distortion?: Distortion,
): Required<Pick<View, "name" | "photoKey" | "photo" | "prediction" | "camera">> {
  const camera = { ...CAMERA, pose, ...(distortion && { distortion }) };
  const { width, height } = camera;
  const rgb = new Uint8Array(width * height * 3);
  const data = new Float32Array(width * height);
  for (let i = 0; i < data.length; i++) {
    const [u, v] = rayOfPixel(camera, i % width, Math.floor(i / width));
    const along = (row: number) => pose[row] * u + pose[row + 1] * v + pose[row + 2];
    const nearDepth = (2 - pose[11]) / along(8);
    data[i] = pose[3] + nearDepth * along(0) < 0.5 ? nearDepth : (3 - pose[11]) / along(8);
    const [x, y] = [pose[3] + data[i] * along(0), pose[7] + data[i] * along(4)];
    rgb.fill((tile(x / 0.07, y / 0.07, seed) + tile(x / 0.19, y / 0.23, seed + 1)) * 127, 3 * i, 3 * i + 3);
  }
  const prediction = { width, height, data };
  return { name, photoKey: name, photo: { width, height, rgb }, prediction, camera };
}

function tile(x: number, y: number, seed: number): number {
  return Math.abs(Math.sin(Math.floor(x) * 127.1 + Math.floor(y) * 311.7 + seed * 74.7) * 43758.5) % 1;
}
