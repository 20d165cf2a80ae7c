// Two photos of the walls, as tracking and the sweep take them.
import { detailOf } from "../detail.ts";
import { invertPose } from "../projection.ts";
import { poseAt, viewOfWalls } from "./two-walls.ts";

/** The partner stands at `place`. `guessAt` gives the view's log depth, were it so many times further. */
export function wallPair(place: readonly number[], yaw = 0, roll = 0) {
  const pose = poseAt(place, yaw, roll);
  const [view, partner] = [viewOfWalls("view", poseAt([0, 0, 0])), viewOfWalls("partner", pose)];
  const { camera, prediction } = view;
  return {
    levels: [view, partner].map(({ photo }) =>
      [2, 1].map((times) => detailOf(photo, { width: photo.width / times, height: photo.height / times })),
    ),
    rig: { camera, partners: [{ camera, motion: invertPose(pose) }] },
    guessAt: (times: number) => ({ ...prediction, data: prediction.data.map((depth) => Math.log(times * depth)) }),
  };
}
