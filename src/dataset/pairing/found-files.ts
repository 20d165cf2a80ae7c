// The files that pairing starts from, with ZIPs opened and litter left out.
import { InputError } from "../../core/input-error.ts";
import { MAX_FRAMES } from "../../formats/limits.ts";
import type { Source } from "../../formats/source.ts";
import { openZip } from "../../formats/zip.ts";
import type { FileProblem } from "../frame.ts";
import { extensionOf, tidyPath, withoutExtension } from "./paths.ts";

export interface FoundFile {
  readonly source: Source;
  /** The path of the ZIP or the bag that holds it. */
  readonly archive?: string;
  /** The validity mask beside it. */
  readonly mask?: Source;
}

const LITTER = /(^|\/)(\.[^./][^/]*|__MACOSX|@eaDir|Thumbs\.db|desktop\.ini|Icon\r)(\/|$)|:Zone\.Identifier$/i;
const TEXT = ["txt", "csv", "tsv", "json", "tum"];
const COLMAP_MODEL = /(^|\/)(cameras|images|points3D|rigs|frames)\.bin$/i;
const NO_IMAGE = "md rst pdf html xml yaml yml toml ini cfg log py ipynb sh m ply obj glb pcd avi db".split(" ");

/** What file managers leave behind, and hidden files. The path is relative to what the user chose. */
export function isLitter(relativePath: string): boolean {
  return LITTER.test(relativePath);
}

export function isText({ source }: FoundFile): boolean {
  return TEXT.includes(extensionOf(source.path));
}

/** Formats are told by content, so anything may be an image unless its name says what else it is. */
export function mayBeImage(file: FoundFile): boolean {
  const { path } = file.source;
  return (
    !isText(file) &&
    !COLMAP_MODEL.test(path) &&
    !NO_IMAGE.includes(extensionOf(path)) &&
    !/(^|\/)(README|LICEN[CS]E)$/i.test(path)
  );
}

export function isZip(source: Source): boolean {
  return extensionOf(source.path) === "zip";
}

export function isBag({ path }: Pick<Source, "path">): boolean {
  return /\.(mcap|bag|bag\.active)$/i.test(path);
}

/** By its name, since it is slow to open. */
export function isRecording({ source }: FoundFile): boolean {
  return source.topic !== undefined || isBag(source) || /\.(mp4|m4v|mov|webm|mkv)$/i.test(source.path);
}

/** A ZIP's files, or a bag's topics. */
export async function openArchive(source: Source): Promise<Source[]> {
  return isBag(source) ? (await import("../../formats/bag/topics.ts")).openTopics(source) : openZip(source);
}

/** The files with each ZIP replaced by its entries, and each bag by its topics. */
export async function unpack(sources: readonly Source[], problems: FileProblem[]): Promise<FoundFile[]> {
  const isArchive = (source: Source) => isZip(source) || isBag(source);
  const found: FoundFile[] = sources.filter((source) => !isArchive(source)).map((source) => ({ source }));
  for (const archive of sources.filter(isArchive)) {
    try {
      for (const source of await openArchive(archive)) {
        if (!isLitter(source.path.slice(archive.path.length + 1))) found.push({ source, archive: archive.path });
      }
    } catch (error) {
      problems.push(refusal(archive.path, error));
    }
  }
  return found;
}

/** The path that its frames are named after. A topic's is its bag's. */
export function namingPath({ source }: FoundFile): string {
  return source.topic?.bag.path.replace(/\.active$/, "") ?? source.path;
}

/** Photos or maps may have a video of them beside them, or the bag that they came from. */
export function withoutSpareRecordings<T>(
  all: readonly T[],
  fileOf: (one: T) => FoundFile,
  notes: string[],
): readonly T[] {
  const files = all.filter((one) => !isRecording(fileOf(one)));
  const spare = all.find((one) => isRecording(fileOf(one)));
  if (
    !spare ||
    files.length === 0 ||
    (files.length === 1 && !/\.(np[yz]|h5|hdf5|mat)$/i.test(fileOf(files[0]).source.path))
  )
    return all;
  notes.push(`Skipped ${namingPath(fileOf(spare))}: the files beside it are used in place of any recording.`);
  return files;
}

const MASK_WORDS = /(?:^|[-_.]|(?<=\/))(?:(?:valid(?:ity)?[-_]?)?masks?(?=\/|$)|valid$)/gi;
const DEPTH_WORDS = /(?:^|[-_.]|(?<=\/))(?:depths?|disp|disparity)(?=\/|$)/gi;

/** What is left of a path without the words for depth, which a map shares with its mask. */
function placeOf(name: string): string {
  return tidyPath(name.replace(DEPTH_WORDS, ""));
}

/**
 * The place of the map that this file would be the validity mask of: DIODE's NAME_depth_mask.npy goes with NAME_depth.npy,
 * MoGe's mask.png with the depth.exr beside it, and mask/NAME.png with depth/NAME.png.
 */
function maskedBy(path: string): string | undefined {
  const name = withoutExtension(path);
  // A folder further up may be called anything.
  const start = name.lastIndexOf("/", name.lastIndexOf("/") - 1) + 1;
  const end = name.slice(start).replace(MASK_WORDS, "");
  return end === name.slice(start) || /\.jpe?g$/i.test(path) ? undefined : placeOf(name.slice(0, start) + end);
}

export function isMaskOf(path: string, map: string): boolean {
  return maskedBy(path) === placeOf(withoutExtension(map));
}

/** The files, less the validity masks among them, each of which is put on its map. */
export function attachMasks(files: readonly FoundFile[]): FoundFile[] {
  const places = new Map(files.map(({ source }) => [source, source.topic ? undefined : maskedBy(source.path)]));
  const masks = new Map(Array.from(places, ([source, place]) => [place, source]));
  const masked = files.map((file) => {
    const isMap = masks.size > 1 && places.get(file.source) === undefined;
    const mask = isMap ? masks.get(placeOf(withoutExtension(file.source.path))) : undefined;
    return mask ? { ...file, mask } : file;
  });
  const used = new Set(masked.map(({ mask }) => mask));
  return masked.filter(({ source }) => !used.has(source));
}

export function refusal(path: string, error: unknown): FileProblem {
  return { kind: "refused", path, message: messageFor(path, error) };
}

/** Ours name the file already. A host's, such as a failed read, may not. */
export function messageFor(path: string, error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return error instanceof InputError || message.includes(path) ? message : `${path}: ${message}`;
}

export function checkFrameCount(count: number, where: string): void {
  if (count <= MAX_FRAMES) return;
  const [found, limit] = [count, MAX_FRAMES].map((number) => number.toLocaleString("en"));
  throw new InputError(`${where}: it has ${found} frames, past the limit of ${limit} a set. Split it into parts.`);
}
