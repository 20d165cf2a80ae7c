// The cameras of a set whose files the user named.
import { InputError } from "../../core/input-error.ts";
import type { GivenPath } from "../pair-given.ts";
import { isZip, messageFor, unpack } from "../pairing/found-files.ts";
import type { Pairing } from "../pairing/items.ts";
import { tidyPath } from "../pairing/paths.ts";
import {
  belongsToFrames,
  cameraFilesIn,
  groupCameraFiles,
  isColmapFile,
  isLensFile,
  readCameraFiles,
} from "./camera-files.ts";
import type { PlacedBook } from "./camera-finder.ts";

/** Each is a file, or a folder or a ZIP with such files. A lens that lies beside poses goes with them. */
export async function namedBooks(inputs: readonly GivenPath[], { notes, problems }: Pairing): Promise<PlacedBook[]> {
  const books: PlacedBook[] = [];
  for (const { root, files, beside = [] } of inputs) {
    const isFile = files[0]?.path === root && !isZip(files[0]);
    const found = isFile ? [{ source: files[0] }] : cameraFilesIn(await unpack(files, problems));
    if (found.length === 0) {
      const kinds = "COLMAP's model, transforms.json, cameras.json, a trajectory, or a pose file for each frame";
      throw new InputError(`${root}: it holds no cameras, such as ${kinds}.`);
    }
    const paths = new Set(found.map(({ source }) => tidyPath(source.path)));
    const needsLens =
      inputs.length === 1 && ![...paths].some((path) => /\.(json|bin)$/i.test(path) || isLensFile(path));
    const goesWith = isColmapFile(root) ? isColmapFile : (path: string) => needsLens && isLensFile(path);
    const companions = beside
      .filter(({ path }) => !paths.has(tidyPath(path)) && goesWith(path))
      .map((source) => ({ source }));
    const groups = groupCameraFiles([...companions, ...found]);
    const staysInScene = !isFile && new Set(groups.map(({ scene }) => scene)).size > 1;
    for (const group of groups) {
      books.push({
        ...(await readCameraFiles(group, notes)),
        ...(staysInScene && { scene: group.scene, staysInScene }),
      });
    }
  }
  return books;
}

/** What a recorder left with the frames. Nobody asked for it, so a fault in it is only a note. */
export async function recordersBooks({ texts, notes }: Pairing): Promise<PlacedBook[]> {
  const books: PlacedBook[] = [];
  for (const group of groupCameraFiles(texts.filter(({ source }) => belongsToFrames(source.path)))) {
    await readCameraFiles(group, notes).then(
      (book) => books.push({ ...book, scene: group.scene, staysInScene: true }),
      (error) => notes.push(`${messageFor(group.files[0].source.path, error)} Its cameras are not used.`),
    );
  }
  return books;
}
