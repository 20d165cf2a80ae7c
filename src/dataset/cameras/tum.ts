// The TUM RGB-D layout: its unit, its lenses and its trajectories, which most SLAM tools write too.
import { fileError } from "../../formats/file-error.ts";
import type { Source } from "../../formats/source.ts";
import { numberIn, readRows, readText } from "../../formats/text.ts";
import { type PoseSample, poseAt, poseFrom } from "../../geometry/trajectory.ts";
import type { Column, Pairing } from "../pairing/items.ts";
import { folderOf, tidyPath } from "../pairing/paths.ts";
import { inSeconds, timeInName } from "../pairing/timestamps.ts";
import type { CameraBook } from "./book.ts";

/** fx, fy, cx and cy of the benchmark's three Kinects. */
const INTRINSICS = [
  [517.3, 516.5, 318.6, 255.3],
  [520.9, 521, 325.1, 249.7],
  [535.4, 539.2, 320.1, 247.6],
];

/** A sequence of the benchmark has rgb/, depth/, a list for each, and the camera's path in this file. */
export const isGroundTruth = (path: string) => /(^|\/)groundtruth\.txt$/.test(path);

export function markTumDepth(columns: readonly Column[], { texts }: Pairing): void {
  for (const { source } of texts.filter((text) => isGroundTruth(text.source.path))) {
    const folder = `${folderOf(tidyPath(source.path))}depth/`;
    for (const item of columns.flatMap(({ items }) => items)) {
      if (tidyPath(item.ref.path).startsWith(folder)) item.ref = { ...item.ref, resembles: "tum" };
    }
  }
}

/** A path that has a row for each frame needs no times. */
export async function readTrajectory(source: Source): Promise<CameraBook> {
  const samples = await readSamples(source);
  const kinect = Number(/freiburg([123])/.exec(`${source.path} ${await readText(source)}`)?.[1] ?? 0);
  const [fx, fy, cx, cy] = INTRINSICS[kinect - 1] ?? [];
  const name = `TUM's freiburg${kinect} intrinsics`;
  const usualLens = kinect ? { lens: { width: 640, height: 480, fx, fy, cx, cy }, name } : undefined;
  return {
    path: source.path,
    note: `Poses come from ${source.path}.`,
    cluesFor(photos) {
      const stamps = photos.map(({ time, name }) => time ?? timeInName(name));
      if (photos.length === samples.length && stamps.every((stamp) => stamp === undefined))
        return photos.map((photo, i) => [photo, { pose: poseFrom(samples[i].slice(1)), usualLens }]);
      // Whole numbers count frames, and are no seconds.
      const areSeconds = samples.some(([time]) => !Number.isInteger(time));
      const clues = photos.flatMap((photo, i) => {
        const time = stamps[i] ?? (areSeconds ? photo.recorded?.time : undefined);
        return time === undefined ? [] : [[photo, { pose: poseAt(samples, time), usualLens }] as const];
      });
      return clues.some(([, { pose }]) => pose) ? clues : [];
    },
  };
}

async function readSamples(source: Source): Promise<PoseSample[]> {
  const rows = (await readRows(source)).map(({ line, cells }) => ({
    line,
    numbers: cells.filter(Boolean).map(numberIn),
  }));
  const isSample = ({ numbers }: (typeof rows)[number]) =>
    numbers.length === 8 && numbers.every(Number.isFinite) && Math.abs(Math.hypot(...numbers.slice(4)) - 1) < 0.05;
  const body = rows.slice(Math.max(rows.findIndex(isSample), 0));
  const broken = body.find((row) => !isSample(row));
  if (broken || body.length === 0)
    throw fileError(source, `line ${broken?.line ?? 1} is not "timestamp tx ty tz qx qy qz qw".`);
  return body.map(({ numbers: [time, ...pose] }) => [inSeconds(time), ...pose]).sort((a, b) => a[0] - b[0]);
}
