// Tells the files that hold cameras by their names, and hands each to its reader.
import { fileError } from "../../formats/file-error.ts";
import type { Source } from "../../formats/source.ts";
import { readText } from "../../formats/text.ts";
import type { FoundFile } from "../pairing/found-files.ts";
import { groupBy } from "../pairing/group-by.ts";
import { extensionOf, folderOf, stemOf, tidyPath } from "../pairing/paths.ts";
import { wordsOf } from "../pairing/words.ts";
import type { CameraBook } from "./book.ts";
import { readLensFile, readPoseFiles } from "./matrix-files.ts";
import { readOdometry } from "./stray-scanner.ts";
import { isGroundTruth, readTrajectory } from "./tum.ts";

const NAMES = {
  colmap: /(^|\/)(cameras|images|points3D|rigs|frames)\.(txt|bin)$/i,
  pose: /[-_.]pose\.txt$|(^|\/)poses?\/[^/]*\d[^/]*\.txt$/i,
  odometry: /(^|\/)odometry\.csv$/i,
  lens: /(^|\/)((camera[-_]|color_)?intrinsics?(_color)?|camera_matrix)\.(txt|csv)$/i,
  trajectory: /(^|\/)groundtruth\.txt$|traj[^/]*\.txt$|\.tum$/i,
};

type Kind = keyof typeof NAMES | "json";

function kindOf(path: string): Kind | undefined {
  const isNamed = wordsOf(stemOf(path)).some((word) => /^(cameras?|poses|intrinsics|transforms)$/.test(word));
  if (extensionOf(path) === "json") return isNamed ? "json" : undefined;
  return (Object.keys(NAMES) as (keyof typeof NAMES)[]).find((kind) => NAMES[kind].test(path));
}

export const holdsCameras = (path: string) => kindOf(path) !== undefined;
export const isColmapFile = (path: string) => kindOf(path) === "colmap";
export const isLensFile = (path: string) => kindOf(path) === "lens";

/** Those that a recorder leaves with its frames, and that are used even on the command line without being named. */
export function belongsToFrames(path: string): boolean {
  return isGroundTruth(path) || /\.pose\.txt$|(^|\/)(odometry|camera_matrix)\.csv$/.test(path);
}

/** The files with cameras. An images.txt or a frames.txt with no cameras.txt beside it is some other list. */
export function cameraFilesIn(files: readonly FoundFile[]): FoundFile[] {
  const paths = files.map(({ source }) => source.path);
  const models = new Set(paths.filter((path) => /(^|\/)(cameras|points3D)\.(txt|bin)$/i.test(path)).map(folderOf));
  return files.filter((_, i) =>
    isColmapFile(paths[i]) ? models.has(folderOf(paths[i])) || extensionOf(paths[i]) === "bin" : holdsCameras(paths[i]),
  );
}

/** Files that are read together. */
export interface CameraFiles {
  readonly files: readonly FoundFile[];
  /** The folder that holds the frames that they tell of, or holds their folders. */
  readonly scene: string;
}

const OWN_FOLDERS = /(?<=^|\/)(poses?|intrinsics?|(colmap\/)?(dense\/)?(sparse|model)(\/(\d+|te?xt))?|colmap)\/$/i;

export function groupCameraFiles(files: readonly FoundFile[]): CameraFiles[] {
  const groups = groupBy(files, ({ source: { path } }) => {
    const kind = kindOf(path);
    return kind === "colmap" || kind === "pose" ? `${kind} ${folderOf(tidyPath(path))}` : path;
  });
  return Array.from(groups.values(), (own) => ({
    files: own,
    scene: folderOf(tidyPath(own[0].source.path)).replace(OWN_FOLDERS, ""),
  }));
}

/** A file that the user named may be called anything. `folder` goes before the names in a cameras.json. */
export async function readCameraFiles({ files }: CameraFiles, notes: string[], folder = ""): Promise<CameraBook> {
  const [{ source }] = files;
  const kind = kindOf(source.path);
  if (kind === "colmap") return (await import("./colmap.ts")).readColmapModel(files);
  if (kind === "pose")
    return readPoseFiles(
      files.map((file) => file.source),
      notes,
    );
  if (kind === "odometry") return readOdometry(source);
  const text = await readText(source);
  // zod is slow to load, and most sets have no cameras.
  if (/"transform_matrix"/.test(text)) return (await import("./nerfstudio.ts")).readTransforms(source, notes);
  if (extensionOf(source.path) === "json" || /^\s*[{[]/.test(text))
    return (await import("./cameras-file.ts")).readCamerasFile(source, notes, folder);
  return (await readLensFile(source)) ?? trajectoryIn(source, kind);
}

function trajectoryIn(source: Source, kind?: Kind): Promise<CameraBook> {
  if (kind === "lens") throw fileError(source, "it is not a camera matrix of three rows of three numbers.");
  return readTrajectory(source);
}
