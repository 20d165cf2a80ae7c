// What pairing works on: each photo or map, also of a stack, in its column.
import type { Size } from "../../core/depth-map.ts";
import { lastUpTo } from "../../core/search.ts";
import type { CameraClue } from "../cameras/book.ts";
import { readStackCameras } from "../cameras/stack-cameras.ts";
import { type FileProblem, type FileRef, isMapRole, type Role } from "../frame.ts";
import { type FrameOptions, optionsFor } from "../options.ts";
import type { Contents, FileProbe } from "./contents.ts";
import { checkFrameCount, type FoundFile } from "./found-files.ts";
import { extensionOf } from "./paths.ts";

export interface Named {
  /** A relative path without its extension. */
  readonly name: string;
  /** In seconds, or in the unit of the clock that stamped it. */
  time?: number;
}

/** What a frame is known by: its photo, its first prediction, or a row of a split list. */
export interface Anchor extends Named {
  readonly ref?: FileRef;
  /** For a frame of a video or a bag. Its time is in seconds, on the recording's own clock. */
  readonly recorded?: { readonly time: number; readonly isCut: boolean };
  /** Why its container does not open, and so could not be counted. */
  readonly error?: unknown;
}

export interface NamedFile extends Named {
  readonly file: FoundFile;
  /** The user has attached it to the frame of this name. */
  readonly frame?: string;
}

/** One photo or map: a file, or one image of a stack. */
export interface Item extends NamedFile, Anchor {
  ref: FileRef;
  /** The file holds this frame's photo too. */
  readonly hasPhoto?: boolean;
  /** What its own container says of its camera. */
  readonly clue?: CameraClue;
  /** As it is stored. It is filled in only where a camera may need it. */
  size?: Size;
}

/** The files of one role, and for predictions of one model. */
export interface Column<T extends NamedFile = Item> {
  readonly role: Role;
  readonly model?: string;
  readonly second?: boolean;
  readonly items: readonly T[];
  /** One file was named, so its name need not match. */
  readonly single: boolean;
}

/** What pairing works with, and where it reports. */
export interface Pairing {
  readonly probe: FileProbe;
  readonly texts: readonly FoundFile[];
  readonly options: FrameOptions;
  readonly problems: FileProblem[];
  readonly notes: string[];
}

/** So much of a compressed stack counts as near its start, and never fewer frames. */
const NEAR_START = { bytes: 2 ** 25, frames: 48 };

const NEVER_STACKED = ["png", "jpg", "jpeg", "webp", "heic", "pfm", "pgm", "exr", "raw"];

/** The column with each stack opened into its frames. */
export async function itemise(column: Column<NamedFile>, { probe, options, problems }: Pairing): Promise<Column> {
  const { role, model } = column;
  const key = isMapRole(role) ? optionsFor(options, { role, model }).key : undefined;
  const items: Item[] = [];
  for (const named of column.items) {
    const { source, archive, mask } = named.file;
    const sidecar = probe.sidecarOf(named.file)?.path;
    const ref: FileRef = {
      path: source.path,
      ...(archive && { archive }),
      ...(sidecar && { sidecar }),
      ...(mask && { mask: mask.path }),
    };
    if (NEVER_STACKED.includes(extensionOf(source.path))) {
      const isPicture = role === "prediction" && (await probe.contentsOf(named.file)).kind === "colour";
      items.push({ ...named, ref, hasPhoto: isPicture && (await probe.lookOf(named.file)) === "photo and depth" });
      continue;
    }
    const contents = await probe.contentsOf(named.file);
    const count = role === "photo" ? Math.max(contents.photos, 1) : countMaps(contents, key);
    checkFrameCount(items.length + count, source.path);
    const { recording } = contents;
    const isBesidePhoto = recording && role === "prediction" && (await probe.lookOf(named.file)) === "photo and depth";
    const hasPhoto = isBesidePhoto || (contents.kind !== "colour" && contents.photos === count);
    const { times, keys, isStamped, fault } = (await recording?.timeline()) ?? {};
    const { path } = source.topic?.bag ?? source;
    const cut = `${path}: ${fault}`;
    if (fault && !problems.some(({ message }) => message === cut))
      problems.push({ kind: "cut", path, message: cut, isOfFrames: true });
    const clues = contents.hasCameras ? await readStackCameras(source, count) : [];
    const near = Math.max((count * NEAR_START.bytes) / (contents.streamBytes ?? 0), NEAR_START.frames);
    for (let index = 0; index < count; index++) {
      const time = times?.[index];
      if (Number.isNaN(time)) continue;
      const name = `${named.name}/${String(index).padStart(4, "0")}`;
      items.push({
        ...named,
        ref,
        hasPhoto,
        error: contents.error,
        clue: clues[index],
        ...((count > 1 || recording) && {
          name,
          ref: {
            ...ref,
            index,
            ...(keys && { sinceKey: index - keys[lastUpTo(keys, index)] }),
            ...(index >= near && { isRemote: true }),
          },
        }),
        // The user places a file in one frame, and that says nothing of a stack's frames.
        ...(count > 1 && { frame: undefined }),
        ...(time !== undefined && {
          recorded: { time, isCut: fault !== undefined },
          time: isStamped ? time : undefined,
        }),
      });
    }
  }
  checkFrameCount(items.length, items[0]?.ref.path ?? "");
  return { ...column, items, single: column.single && items.length === 1 };
}

function countMaps({ maps }: Contents, key?: string): number {
  return (key === undefined ? undefined : maps.get(key)) ?? maps.get("depth") ?? Math.max(1, ...maps.values());
}
