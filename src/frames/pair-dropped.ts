import { fileError } from "../formats/file-error.ts";
import type { Source } from "../formats/source.ts";
import type { CameraBook } from "./cameras/camera-finder.ts";
import { readCamerasFile } from "./cameras/cameras-file.ts";
import type { Assignment, FileProblem, FrameSet } from "./frame.ts";
import type { FrameOptions } from "./options.ts";
import { assemble } from "./pairing/assemble.ts";
import { Inspector } from "./pairing/contents.ts";
import { type FoundFile, isLitter, isText, mayBeImage, refusal, unpack } from "./pairing/found-files.ts";
import { guessColumns } from "./pairing/guess-columns.ts";
import { guessRoles } from "./pairing/guess-roles.ts";
import type { Pairing } from "./pairing/items.ts";
import { commonFolder, extensionOf, folderOf, stemOf } from "./pairing/paths.ts";
import { mayListTimes } from "./pairing/timestamps.ts";
import { wordsOf } from "./pairing/words.ts";

/** Pairs a heap of files, guessing each one's role where `corrections`, by path, does not give it. */
export async function pairDropped(
  sources: readonly Source[],
  corrections: Readonly<Record<string, Assignment>> = {},
  options: FrameOptions = {},
): Promise<FrameSet> {
  const problems: FileProblem[] = [];
  const chosen = commonFolder(sources.map(({ path }) => path));
  const found = await unpack(
    sources.filter(({ path }) => !isLitter(path.slice(chosen.length))),
    problems,
  );
  const isUsed = ({ source }: FoundFile) => corrections[source.path]?.role !== "ignored";
  const images = found.filter(mayBeImage);
  const texts = found.filter(isText).filter(isUsed);
  const root = commonFolder(images.map(({ source }) => source.path));
  const inspector = new Inspector(images, texts);

  const guesses = await guessRoles(images, root, corrections, inspector, problems);
  const columns = guessColumns(guesses, root);
  const cameras: CameraBook[] = [];
  for (const { source } of texts.filter((text) => isCamerasFile(text.source))) {
    const folder = source.path.startsWith(root) ? folderOf(source.path.slice(root.length)) : "";
    await readCamerasFile(source, folder).then(
      (book) => cameras.push(book),
      (error) => problems.push(refusal(source.path, error)),
    );
  }
  const lists = texts.filter(({ source }) => isSplitList(source));
  const list = lists.length === 1 && columns.length > 0 ? lists[0].source : undefined;
  const isUnderstood = (file: FoundFile) =>
    mayBeImage(file) ||
    isCamerasFile(file.source) ||
    isSplitList(file.source) ||
    /_metadata/.test(file.source.path) ||
    (isText(file) && (mayListTimes(file.source, images) || /groundtruth/.test(file.source.path)));
  // In a folder, notes and scripts are to be expected. A file that was dropped by itself was meant.
  for (const { source } of found.filter(
    (file) => !isUnderstood(file) && (images.length === 0 || !folderOf(file.source.path)),
  )) {
    problems.push(refusal(source.path, fileError(source, "it is not a photo, a depth map, cameras or a split list.")));
  }

  const attempt = (usable: readonly FoundFile[], listed?: Source) => {
    const notes = listed ? [`The frames are those that ${listed.path} lists.`] : [];
    if (lists.length > 1) notes.push("There are several split lists, so none is used. Open the folder with just one.");
    const pairing: Pairing = { inspector, texts: usable, options, problems: [...problems], notes };
    return assemble({ columns, cameras, list: listed, needs: ["prediction"], keepIncomplete: true }, pairing);
  };
  const set = await attempt(texts, list).catch((error: Error) => {
    const broken = texts.find(({ source }) => error.message.startsWith(`${source.path}:`));
    if (!broken) throw error;
    problems.push(refusal(broken.source.path, error));
    return attempt(
      texts.filter((text) => text !== broken),
      list === broken.source ? undefined : list,
    );
  });

  const ignored = guesses
    .filter(({ role }) => role === "ignored")
    .map(({ file }) => ({ path: file.source.path, role: "ignored" as const }));
  const models = set.models.filter((model) =>
    set.frames.some(({ predictions }) => predictions.some((one) => one.model === model)),
  );
  return { ...set, models, files: [...set.files, ...ignored] };
}

function isCamerasFile({ path }: Source): boolean {
  return (
    extensionOf(path) === "json" && wordsOf(stemOf(path)).some((word) => /^(cameras?|poses|intrinsics)$/.test(word))
  );
}

function isSplitList({ path }: Source): boolean {
  const named = wordsOf(stemOf(path)).some((word) =>
    /^(list|splits?|pairs|files|filenames?|test|val|eval)$/.test(word),
  );
  return named && ["txt", "csv", "tsv"].includes(extensionOf(path));
}
