// A sparse model of COLMAP's as the frames' cameras.
import { readColmapCameras, readColmapImages } from "../../formats/colmap-model.ts";
import { damaged, fileError } from "../../formats/file-error.ts";
import type { FoundFile } from "../pairing/found-files.ts";
import { extensionOf, stemOf, tidyPath, withoutExtension } from "../pairing/paths.ts";
import { type CameraBook, matchEntries } from "./book.ts";

/** `files` are those of one folder. Where it has both forms, the binary one is read, as COLMAP does. */
export async function readColmapModel(files: readonly FoundFile[]): Promise<CameraBook> {
  const [lenses, poses, points] = ["cameras", "images", "points3d"].map((stem) => {
    const forms = files.filter(({ source }) => stemOf(source.path).toLowerCase() === stem);
    return forms.find(({ source }) => extensionOf(source.path) === "bin") ?? forms.at(0);
  });
  if (!lenses || !poses)
    throw fileError(files[0].source, `COLMAP's model needs its ${lenses ? "images" : "cameras"} file too.`);
  const cameras = await readColmapCameras(lenses.source);
  const entries = (await readColmapImages(poses.source)).map(({ id, name, camera, pose }) => {
    const lens = cameras.get(camera);
    if (!lens) throw damaged(lenses.source, `it lacks camera ${camera}, which ${name} has`);
    const sparse = points && { path: points.source.path, archive: points.archive, index: id };
    return { name: withoutExtension(tidyPath(name)), clue: { lens, pose, sparse, scaleFree: true, asStored: true } };
  });
  if (entries.length === 0) throw fileError(poses.source, "it lists no images.");
  return {
    path: poses.source.path,
    note: `Poses come from ${poses.source.path}. COLMAP's have no scale, so they speak of the shape alone.`,
    cluesFor: (photos) => matchEntries(photos, entries),
  };
}
