// Pairs files into frames where the user has named their roles.
import { InputError } from "../core/input-error.ts";
import type { Source } from "../formats/source.ts";
import { cameraFilesIn, isColmapFile } from "./cameras/camera-files.ts";
import { namesNoFrame } from "./cameras/camera-finder.ts";
import { namedBooks, recordersBooks } from "./cameras/given-cameras.ts";
import type { FileProblem, FrameSet, Role } from "./frame.ts";
import type { FrameOptions } from "./options.ts";
import { assemble } from "./pairing/assemble.ts";
import { dropCompanions } from "./pairing/companions.ts";
import { FileProbe } from "./pairing/contents.ts";
import {
  attachMasks,
  type FoundFile,
  isBag,
  isLitter,
  isMaskOf,
  isText,
  isZip,
  mayBeImage,
  namingPath,
  openArchive,
  unpack,
  withoutSpareRecordings,
} from "./pairing/found-files.ts";
import type { Column, NamedFile, Pairing } from "./pairing/items.ts";
import { commonFolder, folderOf, stemOf, tidyPath, withoutExtension } from "./pairing/paths.ts";
import { chooseTopics } from "./pairing/topics.ts";

/** A file, a ZIP or a folder that the user named. */
export interface GivenPath {
  /** As typed, without a closing slash. */
  readonly root: string;
  /** The one file whose path is `root`, or every file under the folder, with paths that start with it. */
  readonly files: readonly Source[];
  /** The topic to take from each bag. It starts with a slash. */
  readonly topic?: string;
  /** Some files in the folder that holds `root`: timestamps, poses, metadata and validity masks. */
  readonly beside?: readonly Source[];
}

export interface GivenInputs {
  readonly rgb?: GivenPath;
  readonly pred: readonly GivenPath[];
  /** One for each model, in place of those that their paths give. */
  readonly names?: readonly string[];
  /** One for each model. They tell apart those that have the same path. */
  readonly tags?: readonly (string | undefined)[];
  readonly truth?: GivenPath;
  readonly sensor?: GivenPath;
  readonly confidence?: GivenPath;
  readonly mask?: GivenPath;
  readonly secondRgb?: GivenPath;
  /** The first model's. */
  readonly secondPred?: GivenPath;
  /** One may give the poses, and another the lens. */
  readonly cameras?: readonly GivenPath[];
  readonly list?: Source;
  /** A frame that lacks one of these, or a prediction, is left out and listed. */
  readonly needs?: readonly Role[];
  /** A container's key decides how many frames it holds. */
  readonly options?: FrameOptions;
}

/** Pairs files whose roles the user gave. */
export async function pairGiven(given: GivenInputs): Promise<FrameSet> {
  const models = given.names ?? modelNames(given.pred, given.tags);
  const roles = [
    { role: "photo", input: given.rgb },
    ...given.pred.map((input, i) => ({ role: "prediction", model: models[i], input }) as const),
    { role: "truth", input: given.truth },
    { role: "sensor", input: given.sensor },
    { role: "confidence", input: given.confidence },
    { role: "mask", input: given.mask },
    { role: "photo", second: true, input: given.secondRgb },
    { role: "prediction", second: true, model: models[0], input: given.secondPred },
  ] as const;

  const problems: FileProblem[] = [];
  const notes: string[] = [];
  const texts = new Map<string, FoundFile>();
  const found: Column<NamedFile>[] = [];
  for (const { input, ...role } of roles) {
    if (!input) continue;
    // The mask that was named is not also a map's own.
    const beside = input.beside?.filter(({ path }) => tidyPath(path) !== tidyPath(given.mask?.root ?? ""));
    const { items, single, others } = await filesOf({ ...input, beside }, role.role, problems, notes);
    const ofColmap = new Set(cameraFilesIn(others).filter(({ source }) => isColmapFile(source.path)));
    for (const text of others.filter((file) => isText(file) && !ofColmap.has(file))) texts.set(text.source.path, text);
    found.push({ ...role, items, single });
  }
  const probe = new FileProbe(
    found.flatMap(({ items }) => items.map(({ file }) => file)),
    [...texts.values()],
  );
  const pairing: Pairing = { probe, texts: [...texts.values()], options: given.options ?? {}, problems, notes };
  const columns: Column<NamedFile>[] = [];
  for (const column of found) columns.push({ ...column, items: await dropCompanions(column, found, pairing) });

  const named = await namedBooks(given.cameras ?? [], pairing);
  const cameras = [...(await recordersBooks(pairing)), ...named];
  const needs: Role[] = ["prediction", ...(given.needs ?? []).filter((role) => role !== "prediction")];
  const { usedCameras, ...set } = await assemble(
    { columns, cameras, list: given.list, needs, keepIncomplete: false },
    pairing,
  );
  const [first] = set.frames;
  const photos = columns.find(({ role, single, second }) => role === "photo" && single && !second)?.items[0];
  // Every map would be listed as unpaired, and the cause would be lost among them.
  const { error } = !first && photos ? await probe.contentsOf(photos.file) : {};
  if (error) throw error;
  // A folder may hold several models, of which one is used.
  const isUsed = ({ root }: GivenPath) =>
    [...usedCameras].some((path) => tidyPath(path).startsWith(tidyPath(isColmapFile(root) ? folderOf(root) : root)));
  const unused = given.cameras?.find((input) => !isUsed(input));
  if (unused && first) throw new InputError(namesNoFrame(unused.root, first));
  return set;
}

async function filesOf(
  { root, files, topic, beside = [] }: GivenPath,
  role: Role,
  problems: FileProblem[],
  notes: string[],
) {
  const besides: FoundFile[] = beside.map((source) => ({ source }));
  const isFile = files.length === 1 && files[0].path === root;
  if (isFile && isBag(files[0])) {
    const topics = (await openArchive(files[0])).map((source) => ({ source, archive: root }));
    const [file] = await chooseTopics(topics, role, root, topic);
    return { items: [{ file, name: stemOf(namingPath(file)) }], single: true, others: besides };
  }
  if (isFile && !isZip(files[0])) {
    const mask = beside.find((source) => mayBeImage({ source }) && isMaskOf(source.path, root));
    return { items: [{ file: { source: files[0], mask }, name: stemOf(root) }], single: true, others: besides };
  }
  const prefix = root.endsWith("/") ? root : `${root}/`;
  const known = problems.length;
  const listed = files.filter(({ path }) => isFile || !isLitter(path.slice(prefix.length)));
  const found = await unpack(
    listed.filter((source) => !isBag(source)),
    problems,
  );
  const bags = listed.filter(isBag).map((source) => ({ source }));
  const kept = withoutSpareRecordings([...attachMasks(found.filter(mayBeImage)), ...bags], (file) => file, notes);
  const isListedBag = ({ source, archive }: FoundFile) => isBag(source) && archive === undefined;
  const topics = await unpack(
    kept.filter(isListedBag).map(({ source }) => source),
    problems,
  );
  const images = [...kept.filter((file) => !isListedBag(file)), ...(await chooseTopics(topics, role, root, topic))];
  if (images.length === 0) {
    throw new InputError(problems[known]?.message ?? `${root}: it holds no photos or depth maps.`);
  }
  // Zipping a folder puts the folder itself in the ZIP.
  const top = isFile
    ? commonFolder(images.map(({ source }) => source.path))
        .slice(prefix.length)
        .split("/", 1)[0]
    : "";
  const start = prefix.length + (top ? top.length + 1 : 0);
  const items = images.map((file) => ({ file, name: withoutExtension(namingPath(file).slice(start)) }));
  return { items, single: false, others: [...found, ...besides] };
}

/** The fewest last parts of each path that tell them all apart. A path that is given again takes its tag, or a number. */
function modelNames(inputs: readonly GivenPath[], tags: GivenInputs["tags"] = []): string[] {
  const paths = inputs.map(({ root, files }) => tidyPath(files[0]?.path === root ? withoutExtension(root) : root));
  let names: string[] = [];
  for (let parts = 1; new Set(names).size < new Set(paths).size; parts++) {
    names = paths.map((path) => path.split("/").slice(-parts).join("/") || "prediction");
    if (paths.every((path) => path.split("/").length <= parts)) break;
  }
  const marked = (all: string[], markOf: (i: number) => string | number | undefined) =>
    all.map((name, i) => (all.indexOf(name) !== all.lastIndexOf(name) && markOf(i) ? `${name} (${markOf(i)})` : name));
  return marked(
    marked(names, (i) => tags[i]),
    (i) => i + 1,
  );
}
