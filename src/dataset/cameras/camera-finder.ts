// Finds each frame's camera, in whichever files tell of it.
import type { Size } from "../../core/depth-map.ts";
import { readRealSenseMetadata } from "../../formats/realsense.ts";
import type { Camera } from "../../geometry/camera.ts";
import type { Frame } from "../frame.ts";
import { groupBy } from "../pairing/group-by.ts";
import type { Column, Item, Pairing } from "../pairing/items.ts";
import { fileName, folderOf, tidyPath, withoutExtension } from "../pairing/paths.ts";
import { fold, frameWords } from "../pairing/words.ts";
import { type CameraBook, type CameraClue, type Clues, type Lens, matchEntries } from "./book.ts";

export type Cameras = Pick<Frame, "camera" | "depthCamera" | "sparse" | "asStored">;

/** Where it has a `scene`, it tells only of the photos under that folder. */
export interface PlacedBook extends CameraBook {
  readonly scene?: string;
  /** It does so even where that folder has none. Otherwise it was dropped apart from its photos. */
  readonly staysInScene?: boolean;
}

const KEYS = [
  (name: string) => name,
  (name: string) => fold(withoutExtension(tidyPath(name))),
  (name: string) => frameWords(name).join(),
];
/** What holds only with the pose that it came with. */
const NO_WORLD = { scaleFree: undefined, sparse: undefined };
/** The Kinect's, which TUM recommends and 7-Scenes was filmed with, as a share of the longer side. */
const USUAL_FOCAL_LENGTH = 525 / 640;

/**
 * Finds a view's cameras: in the books, of which later ones win, in the container that holds its depth, or in its own
 * metadata. For a second view, `firstName` is its frame's name. `used` fills with the paths of the books that told.
 */
export async function cameraFinder(books: readonly PlacedBook[], columns: readonly Column[], pairing: Pairing) {
  const used = new Set<string>();
  const entries = books.flatMap(({ path, named = [] }) => Array.from(named, ([name, clue]) => ({ name, clue, path })));
  const indexes = KEYS.map((keyOf) => groupBy(entries, ({ name }) => keyOf(name)));
  const lookUp = (name: string, keys = KEYS) =>
    keys.map((keyOf, i) => indexes[i].get(keyOf(name))).find((found) => found?.length === 1)?.[0];

  const photos = columns.filter(({ role }, i) => role === "photo" || i === 0).flatMap(({ items }) => items);
  const told = new Map<Item, CameraClue>();
  const tell = (clues: Clues) => {
    for (const [item, clue] of clues) told.set(item, { ...told.get(item), ...(clue.pose && NO_WORLD), ...clue });
  };
  for (const item of photos) {
    if (books.length > 0 || item.recorded) item.size = (await pairing.probe.contentsOf(item.file)).size;
    const metadata = pairing.probe.metadataOf(item.file);
    const lens = metadata && (await readRealSenseMetadata(metadata)).camera;
    if (lens) told.set(item, { lens });
  }
  if (photos.some(({ file }) => file.source.topic))
    tell(await (await import("./bag-cameras.ts")).bagClues(photos, columns, pairing.notes));
  for (const column of columns) tell(column.items.flatMap((item) => (item.clue ? [[item, item.clue] as const] : [])));
  for (const { book, clues } of withoutRivals(books.map((book) => ({ book, clues: cluesOf(book, columns) })))) {
    tell(clues);
    if (clues.length > 0) used.add(book.path);
    if (clues.length > 0 && book.note) pairing.notes.push(book.note);
  }

  function find(items: readonly Item[], firstName?: string): Cameras {
    const [{ name, ref, recorded }] = items;
    // A second view may have its frame's own name, in another folder.
    const names =
      firstName === undefined
        ? [name]
        : [name, `${fileName(folderOf(ref.path).slice(0, -1))}/${name}`, `${firstName}-right`];
    const own = firstName === undefined ? undefined : lookUp(firstName);
    // A number alone does not say whether a recording's frames were counted from 0 or from 1.
    const keys = entries.length === 0 ? [] : KEYS.slice(0, recorded ? 2 : 3);
    const listed = names.map((one) => lookUp(one, keys)).find((found) => found && found !== own);
    if (listed) used.add(listed.path);
    const clue: CameraClue = Object.assign(
      {},
      ...items.toReversed().map((item) => told.get(item)),
      listed && { ...(listed.clue.pose && NO_WORLD), asStored: false },
      listed?.clue,
    );
    return camerasFrom(clue, items[0], pairing.notes);
  }
  return { find, used };
}

/** A second view may have its frame's name or time, and must not get its pose by that. */
function cluesOf(book: PlacedBook, columns: readonly Column[]): (readonly [Item, CameraClue])[] {
  const [first, second] = [false, true].map((isSecond) => {
    const own = columns.filter((column) => (column.second ?? false) === isSecond);
    return [...cluesOfView(book, own[0]?.items ?? [], own)];
  });
  const taken = new Set(second.length > 0 ? first.map(([, { pose }]) => String(pose)) : []);
  return [...first, ...second.filter(([, { pose }]) => !pose || !taken.has(String(pose)))];
}

function cluesOfView(book: PlacedBook, photos: readonly Item[], columns: readonly Column[]): Clues {
  const { scene = "", staysInScene, named, cluesFor } = book;
  const inScene = photos.filter(({ ref }) => tidyPath(ref.path).startsWith(scene));
  const own = inScene.length > 0 || staysInScene ? inScene : photos;
  if (own.length === 0) return [];
  if (cluesFor) return cluesFor(own, columns);
  const entries = Array.from(named ?? [], ([name, clue]) => ({ name: withoutExtension(name), clue }));
  return own[0].recorded && entries.length > 0 ? matchEntries(own, entries) : [];
}

/** Two files of poses have two worlds, so a scene takes its poses from the one that has most. */
function withoutRivals<T extends { book: PlacedBook; clues: (readonly [Item, CameraClue])[] }>(all: readonly T[]): T[] {
  const poses = new Map(all.map((one) => [one, one.clues.filter(([, { pose }]) => pose).length]));
  const best = new Map<string | undefined, T>();
  for (const [one, count] of poses) {
    const rival = best.get(one.book.scene);
    if (!rival || count >= (poses.get(rival) ?? 0)) best.set(one.book.scene, one);
  }
  // A lens that comes with the poses is the surer.
  const [lenses, winners] = [all.filter((one) => poses.get(one) === 0), [...best.values()]];
  return [...lenses, ...all.filter((one) => poses.get(one) !== 0 && winners.includes(one))];
}

function camerasFrom(clue: CameraClue, { size, recorded }: Item, notes: string[]): Cameras {
  const { pose, scaleFree, usualLens, depthCamera, sparse } = clue;
  const guess = () => {
    if (usualLens)
      notes.push(`The lens is taken to have ${usualLens.name} (focal length ${usualLens.lens.fx} pixels).`);
    if (usualLens || !pose || !size) return usualLens?.lens;
    const focal = USUAL_FOCAL_LENGTH * Math.max(size.width, size.height);
    notes.push(
      `No file gives the lens for the poses, so a focal length of ${Math.round(focal)} pixels is assumed. Give the lens too.`,
    );
    return { fx: focal, fy: focal, cx: (size.width - 1) / 2, cy: (size.height - 1) / 2 };
  };
  const lens = clue.lens ?? guess();
  const { width, height } = (lens?.width ? lens : lens && size && sizeFor(lens, size)) ?? {};
  if (!lens || !width || !height) return {};
  const camera: Camera = { ...lens, width, height, ...(pose && { pose }), ...(pose && scaleFree && { scaleFree }) };
  // Tools read a photo as it is stored, but the frames that they take from a video stand upright.
  const asStored = (clue.asStored || (!clue.lens && !usualLens)) && !recorded;
  return { camera, depthCamera, sparse, asStored };
}

/** The size that a lens was calibrated at. Where the image has been shrunk or turned since, the principal point tells. */
function sizeFor({ cx, cy }: Lens, { width, height }: Size): Size {
  const isCentred = (across: number, down: number) =>
    Math.max(Math.abs(cx / across - 0.5), Math.abs(cy / down - 0.5)) < 0.1;
  if (isCentred(width, height)) return { width, height };
  const [across, down] = cx > cy === width > height ? [width, height] : [height, width];
  const scale = isCentred(across, down) ? 1 : (2 * cx + 1) / across;
  return { width: Math.round(scale * across), height: Math.round(scale * down) };
}

export function namesNoFrame(path: string, example: Frame): string {
  const hint =
    example.time === undefined ? "" : " Its times, or the numbers in its names, must be those of the frames.";
  return `${path}: it names none of the frames, such as "${example.name}".${hint}`;
}
