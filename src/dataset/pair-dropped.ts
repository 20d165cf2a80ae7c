// Pairs a heap of files into frames, guessing each one's role.
import { fileError } from "../formats/file-error.ts";
import type { Source } from "../formats/source.ts";
import {
  cameraFilesIn,
  groupCameraFiles,
  holdsCameras,
  isColmapFile,
  readCameraFiles,
} from "./cameras/camera-files.ts";
import { namesNoFrame, type PlacedBook } from "./cameras/camera-finder.ts";
import type { Assignments, FileProblem, FrameSet } from "./frame.ts";
import type { FrameOptions } from "./options.ts";
import { type Assembled, type Assembly, assemble } from "./pairing/assemble.ts";
import { FileProbe } from "./pairing/contents.ts";
import {
  attachMasks,
  type FoundFile,
  isLitter,
  isText,
  mayBeImage,
  namingPath,
  refusal,
  unpack,
  withoutSpareRecordings,
} from "./pairing/found-files.ts";
import { guessColumns } from "./pairing/guess-columns.ts";
import { guessRoles } from "./pairing/guess-roles.ts";
import type { Pairing } from "./pairing/items.ts";
import { commonFolder, extensionOf, folderOf, stemOf } from "./pairing/paths.ts";
import { mayListTimes } from "./pairing/timestamps.ts";
import { listTopics } from "./pairing/topics.ts";
import { wordsOf } from "./pairing/words.ts";

/** Pairs a heap of files, guessing each one's role where `corrections`, by path, does not give it. */
export async function pairDropped(
  sources: readonly Source[],
  corrections: Assignments = {},
  options: FrameOptions = {},
): Promise<FrameSet> {
  const problems: FileProblem[] = [];
  const chosen = commonFolder(sources.map(({ path }) => path));
  const unpacked = await unpack(
    sources.filter(({ path }) => !isLitter(path.slice(chosen.length))),
    problems,
  );
  const images = attachMasks(unpacked.filter(mayBeImage));
  const others = unpacked.filter((file) => !mayBeImage(file) && corrections[file.source.path]?.role !== "ignored");
  const cameraFiles = cameraFilesIn(others);
  const ofColmap = new Set(cameraFiles.filter(({ source }) => isColmapFile(source.path)));
  const texts = others.filter((file) => isText(file) && !ofColmap.has(file));
  const root = commonFolder(images.map(namingPath));
  const probe = new FileProbe(images, texts);

  const guesses = await guessRoles(images, root, corrections, probe, problems);
  const notes: string[] = [];
  const cameras = await readBooks(cameraFiles, root, problems, notes);
  problems.push(...refuseStrays(others, images));
  const columns = guessColumns(guesses, root).map((column) => {
    const items = withoutSpareRecordings(column.items, ({ file }) => file, notes);
    return { ...column, items };
  });
  const { usedCameras, ...set } = await assembleAround(
    { columns, cameras, needs: ["prediction"], keepIncomplete: true },
    { probe, texts, options, problems, notes },
  );

  const [first] = set.frames;
  const strayCameras = first && usedCameras.size === 0 ? cameras.map(({ path }) => path) : [];
  const unmatched = strayCameras.map(
    (path): FileProblem => ({ kind: "unpaired", path, message: namesNoFrame(path, first) }),
  );
  const ignored = guesses.flatMap(({ file, role }) => (role === "ignored" ? [{ path: file.source.path, role }] : []));
  const used = new Set(set.frames.flatMap(({ predictions }) => predictions.map(({ model }) => model)));
  return {
    ...set,
    models: set.models.filter((model) => used.has(model)),
    files: [...set.files, ...ignored],
    topics: await listTopics(images, probe),
    problems: [...set.problems, ...unmatched],
  };
}

/** Nobody said what the text files are for, so one that is broken, or lists none of the frames, costs only itself. */
async function assembleAround(assembly: Assembly, pairing: Pairing): Promise<Assembled> {
  const lists = assembly.columns.length > 0 ? pairing.texts.filter(({ source }) => isSplitList(source)) : [];
  const list = lists.length === 1 ? lists[0].source : undefined;
  const notes = [...pairing.notes, ...(list ? [`The frames are those that ${list.path} lists.`] : [])];
  if (lists.length > 1) notes.push("There are several split lists, so none is used. Open the folder with just one.");
  try {
    const set = await assemble({ ...assembly, list }, { ...pairing, problems: [...pairing.problems], notes });
    if (list && set.frames.length === 0) throw fileError(list, "it lists none of the files, so it is not used.");
    return set;
  } catch (error) {
    const broken = pairing.texts.find(({ source }) => (error as Error).message.startsWith(`${source.path}:`));
    if (!broken) throw error;
    const problems = [...pairing.problems, refusal(broken.source.path, error)];
    return assembleAround(assembly, { ...pairing, texts: pairing.texts.filter((text) => text !== broken), problems });
  }
}

async function readBooks(
  files: readonly FoundFile[],
  root: string,
  problems: FileProblem[],
  notes: string[],
): Promise<PlacedBook[]> {
  const groups = groupCameraFiles(files);
  const staysInScene = new Set(groups.map(({ scene }) => scene)).size > 1;
  const books: PlacedBook[] = [];
  for (const group of groups) {
    const { path } = group.files[0].source;
    await readCameraFiles(group, notes, path.startsWith(root) ? folderOf(path.slice(root.length)) : "").then(
      (book) => books.push({ ...book, scene: group.scene, staysInScene }),
      (error) => problems.push(refusal(path, error)),
    );
  }
  return books;
}

/** In a folder, notes and scripts are to be expected. A file that was dropped by itself was meant. */
function refuseStrays(others: readonly FoundFile[], images: readonly FoundFile[]): FileProblem[] {
  const isUnderstood = (source: Source) =>
    describesFrames(source) ||
    mayListTimes(source, images) ||
    /_metadata|^(imu\.csv|database\.db|project\.ini|(in|ex)trinsic_\w+\.txt)$/.test(source.path);
  return others
    .filter(({ source }) => images.length === 0 || (!folderOf(source.path) && !isUnderstood(source)))
    .map(({ source }) => {
      const cause = isUnderstood(source)
        ? "it describes frames, so it needs their photos and depth maps with it."
        : "it is not a photo, a depth map, cameras or a split list.";
      return refusal(source.path, fileError(source, cause));
    });
}

/** Cameras, or a split list. */
export function describesFrames(file: Pick<Source, "path">): boolean {
  return holdsCameras(file.path) || isSplitList(file);
}

function isSplitList({ path }: Pick<Source, "path">): boolean {
  const named = wordsOf(stemOf(path)).some((word) =>
    /^(list|splits?|pairs|files|filenames?|test|val|eval)$/.test(word),
  );
  return named && ["txt", "csv", "tsv"].includes(extensionOf(path));
}
