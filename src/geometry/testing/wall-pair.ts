// Two photos of the walls, as tracking and the sweep take them.
import type { Photo } from "../../core/depth-map.ts";
import type { Pose } from "../camera.ts";
import { detailOf } from "../detail.ts";
import { compose, invertPose } from "../projection.ts";
import { poseAt, viewOfWalls } from "./two-walls.ts";

const WITHIN_PIXEL = [-1 / 3, 0, 1 / 3];

/** With one ray for each pixel, the tiles' edges would be off by up to half a pixel. */
function smoothPhoto(pose: Pose, focal: number): Photo {
  const shifted = (x: number, y: number) =>
    compose(pose, [1, 0, x / focal, 0, 0, 1, y / focal, 0, 0, 0, 1, 0, 0, 0, 0, 1]);
  const photos = WITHIN_PIXEL.flatMap((y) => WITHIN_PIXEL.map((x) => viewOfWalls("", shifted(x, y)).photo));
  return {
    ...photos[0],
    rgb: photos[0].rgb.map((_, i) => photos.reduce((sum, { rgb }) => sum + rgb[i], 0) / photos.length),
  };
}

/** The partner stands at `place`. `guessAt` gives the view's log depth, were it so many times further. */
export function wallPair(place: readonly number[], yaw = 0, roll = 0) {
  const pose = poseAt(place, yaw, roll);
  const { camera, prediction } = viewOfWalls("view", poseAt([0, 0, 0]));
  return {
    levels: [poseAt([0, 0, 0]), pose]
      .map((own) => smoothPhoto(own, camera.fx))
      .map((photo) =>
        [2, 1].map((times) => detailOf(photo, { width: photo.width / times, height: photo.height / times })),
      ),
    rig: { camera, partners: [{ camera, motion: invertPose(pose) }] },
    guessAt: (times: number) => ({ ...prediction, data: prediction.data.map((depth) => Math.log(times * depth)) }),
  };
}
