// What a file of cameras tells of the frames, and how its entries find them.
import type { Size } from "../../core/depth-map.ts";
import type { Camera } from "../../geometry/camera.ts";
import type { Frame } from "../frame.ts";
import type { Column, Item, Named } from "../pairing/items.ts";
import { matchNames } from "../pairing/match-names.ts";
import { commonFolder, tidyPath, withoutExtension } from "../pairing/paths.ts";

/** With no size, it is for the photo's own. */
export type Lens = Omit<Camera, keyof Size | "pose" | "scaleFree"> & Partial<Size>;

/** One file may give a frame's lens, and another its pose. */
export interface CameraClue
  extends Pick<Camera, "pose" | "scaleFree">,
    Pick<Frame, "depthCamera" | "sparse" | "asStored"> {
  readonly lens?: Lens;
  /** For where no file gives a lens. */
  readonly usualLens?: { readonly lens: Lens; readonly name: string };
}

export type Clues = Iterable<readonly [Item, CameraClue]>;

export interface CameraBook {
  readonly path: string;
  /** By the frame's name, as cameras.json has them. */
  readonly named?: ReadonlyMap<string, CameraClue>;
  /** `photos` are the frames' photos, or else their first maps, in order. */
  cluesFor?(photos: readonly Item[], columns: readonly Column[]): Clues;
  /** A sentence for the user, if the book is used. */
  readonly note?: string;
}

/** Its name is a relative path without its extension. */
export interface Entry extends Named {
  readonly clue: CameraClue;
}

/** By the ends of the photos' paths, or else as files pair by name. A recording's frames go by the entries' numbers. */
export function matchEntries(photos: readonly Item[], entries: readonly Entry[]): Clues {
  if (photos.some(({ recorded }) => recorded)) return byNumber(photos, entries);
  const byPath = new Map(entries.map(({ name, clue }) => [name, clue]));
  const found = photos.flatMap((photo) => {
    const parts = withoutExtension(tidyPath(photo.ref.path)).split("/");
    const clue = parts.map((_, start) => byPath.get(parts.slice(start).join("/"))).find(Boolean);
    return clue ? [[photo, clue] as const] : [];
  });
  const areDistinct = new Set(found.map(([, clue]) => clue)).size === found.length;
  if (found.length > 0 && areDistinct) return found;
  const { length } = commonFolder(entries.map(({ name }) => name));
  const { pairs } = matchNames(
    photos,
    entries.map(({ name, clue }) => ({ name: name.slice(length), clue })),
  );
  return Array.from(pairs, ([photo, { clue }]) => [photo, clue]);
}

/** A reconstruction may lose this share of a clip's frames at its end. Fewer frames than that were picked from the clip. */
const LOST_AT_END = 0.1;

function byNumber(frames: readonly Item[], entries: readonly Entry[]): Clues {
  const numbered = new Map(entries.map(({ name, clue }) => [Number(/(\d+)\D*$/.exec(name)?.[1]), clue]));
  // ffmpeg numbers the frames that it writes from 1.
  const base = numbered.has(0) ? 0 : 1;
  const count = [...numbered.keys()].reduce((most, number) => Math.max(most, number)) + 1 - base;
  const isOneClip = frames.every(({ ref }) => ref.path === frames[0].ref.path);
  const fits = count >= (1 - LOST_AT_END) * frames.length && (count <= frames.length || frames[0].recorded?.isCut);
  if (!isOneClip || !fits || numbered.size < entries.length) return [];
  return frames.flatMap((frame) => {
    const clue = numbered.get((frame.ref.index ?? 0) + base);
    return clue ? [[frame, clue] as const] : [];
  });
}

export function noteLostPoses(path: string, lost: readonly string[], notes: string[]): void {
  const named = lost.slice(0, 5).join(", ") + (lost.length > 5 ? ` and ${lost.length - 5} more` : "");
  if (lost.length > 0) notes.push(`${path}: the pose is lost for ${named}, which will go without one.`);
}
