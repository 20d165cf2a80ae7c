// Stray Scanner's odometry.csv: a pose for each frame of rgb.mp4, and in later versions its lens.
import { fileError } from "../../formats/file-error.ts";
import type { Source } from "../../formats/source.ts";
import { numberIn, readRows } from "../../formats/text.ts";
import { poseFrom } from "../../geometry/trajectory.ts";
import { folderOf, tidyPath } from "../pairing/paths.ts";
import { type CameraBook, type Entry, matchEntries } from "./book.ts";

const POSE = ["x", "y", "z", "qx", "qy", "qz", "qw"];

export async function readOdometry(source: Source): Promise<CameraBook> {
  const [{ cells: header } = { cells: [] as string[] }, ...rows] = await readRows(source);
  if (!POSE.every((name) => header.includes(name)))
    throw fileError(source, `it lacks the columns ${POSE.join(", ")} of Stray Scanner's export.`);
  // The last row is cut where the app was stopped.
  const entries = rows.flatMap(({ cells }, row): Entry[] => {
    const read = (names: string[]) => names.map((name) => numberIn(cells[header.indexOf(name)] ?? ""));
    const [frame, fx, fy, cx, cy] = read(["frame", "fx", "fy", "cx", "cy"]);
    const pose = poseFrom(read(POSE));
    const lens = fx + fy + cx + cy > 0 ? { lens: { fx, fy, cx, cy } } : undefined;
    const name = String(Number.isNaN(frame) ? row : frame).padStart(6, "0");
    return pose.every(Number.isFinite) ? [{ name, clue: { pose, ...lens, asStored: true } }] : [];
  });
  if (entries.length === 0) throw fileError(source, "it lists no poses.");
  const depthFolder = `${folderOf(tidyPath(source.path))}depth/`;
  return {
    path: source.path,
    note: `Poses come from ${source.path}.`,
    cluesFor(photos, columns) {
      // The video may lack a frame, and the depth files have the rows' own numbers.
      const maps = columns
        .flatMap(({ items }) => items)
        .filter(({ ref }) => tidyPath(ref.path).startsWith(depthFolder));
      return matchEntries(maps.length > 0 ? maps : photos, entries);
    },
  };
}
