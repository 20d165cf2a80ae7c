// What files hold, and what lies beside them, found by opening as few as it can.
import type { Size } from "../../core/depth-map.ts";
import { mapsIn } from "../../formats/depth-file.ts";
import { findDepthPicture, isGrey, isSmooth, isSmoothVideo } from "../../formats/depth-picture.ts";
import { imagesIn, isColourImage } from "../../formats/layout.ts";
import { checkPixels } from "../../formats/limits.ts";
import { openFile } from "../../formats/open-file.ts";
import { previewRgb } from "../../formats/photo.ts";
import type { Source } from "../../formats/source.ts";
import type { Recording, StoredArray } from "../../formats/stored-array.ts";
import { isFloat } from "../../formats/values.ts";
import type { FoundFile } from "./found-files.ts";
import { groupBy } from "./group-by.ts";
import { folderOf, tidyPath, withoutExtension } from "./paths.ts";
import { seriesOf } from "./words.ts";

/** What a file's header says. */
export interface Contents {
  readonly kind: "colour" | "grey bytes" | "integers" | "floats" | "refused";
  readonly error?: unknown;
  /** How many frames each array that could be the depth holds, by its key. */
  readonly maps: ReadonlyMap<string | undefined, number>;
  readonly photos: number;
  readonly hasCameras: boolean;
  /** Of its photos, or else of its maps. */
  readonly size?: Size;
  readonly recording?: Recording;
  /** Of its largest array that is compressed as one stream. */
  readonly streamBytes?: number;
}

/** What an 8-bit image shows. A smooth grey one is likely a map, and a rough one a photo. */
export type Appearance = "photo" | "rough grey" | "smooth grey" | "depth picture" | "photo and depth";

const SMALL_SERIES = 24;
/** Up to this many like files in a folder are each decoded to see what they show. */
const FEW = 6;

// The page pairs the same sources again after each drop and each correction.
const known = new WeakMap<Source, Contents>();
const looks = new WeakMap<Source, Promise<Appearance>>();

/** Where some of a long series are single images of one kind, all are taken to be. */
export class FileProbe {
  readonly #series = new Map<FoundFile, FoundFile[]>();
  readonly #typical = new Map<FoundFile[], Contents | undefined>();
  readonly #folders = new Map<readonly FoundFile[], Map<string, FoundFile[]>>();
  readonly #texts: ReadonlyMap<string, Source>;

  constructor(files: readonly FoundFile[], texts: readonly FoundFile[]) {
    this.#texts = new Map(texts.map(({ source }) => [tidyPath(source.path), source]));
    const byName = new Map<string, FoundFile[]>();
    for (const file of files) {
      const name = seriesOf(file.source.path);
      const series = byName.get(name) ?? [];
      byName.set(name, series);
      series.push(file);
      this.#series.set(file, series);
    }
  }

  /** A long series goes by its first file in the same folder, or by its first of all where each frame has a folder. */
  lookOf(file: FoundFile): Promise<Appearance> {
    const series = this.#series.get(file) ?? [file];
    const folders = this.#folders.get(series) ?? groupBy(series, ({ source }) => folderOf(source.path));
    this.#folders.set(series, folders);
    const alike = (folders.size <= SMALL_SERIES && folders.get(folderOf(file.source.path))) || series;
    const { source } = alike.length <= FEW ? file : alike[0];
    // One that does not decode is left for loading to report.
    const look = looks.get(source) ?? lookAt(source).catch(() => "photo" as const);
    looks.set(source, look);
    return look;
  }

  metadataOf({ source }: FoundFile): Source | undefined {
    if (this.#texts.size === 0) return undefined;
    return metadataPaths(source.path).flatMap((path) => this.#texts.get(tidyPath(path)) ?? [])[0];
  }

  /** Whether a recorder's layout says that it is a sensor's depth. */
  isSensed({ source }: FoundFile): boolean {
    return this.#texts.has(tidyPath(source.path).replace(/(?<=^|\/)depth\/[^/]+$/, "odometry.csv"));
  }

  sidecarOf(file: FoundFile): Source | undefined {
    return /\.raw$/i.test(file.source.path) ? this.metadataOf(file) : undefined;
  }

  async contentsOf(file: FoundFile): Promise<Contents> {
    const series = this.#series.get(file);
    if (!series || series.length <= SMALL_SERIES) return this.#open(file);
    if (!this.#typical.has(series)) this.#typical.set(series, await this.#sample(series));
    return this.#typical.get(series) ?? this.#open(file);
  }

  async #sample(series: readonly FoundFile[]): Promise<Contents | undefined> {
    // Neighbours too, since two tools may write the same names in turn.
    const picks = [0, 1, series.length >> 1, series.length - 2, series.length - 1];
    const samples = (await Promise.all(picks.map((i) => this.#open(series[i])))).filter(
      ({ kind }) => kind !== "refused",
    );
    const alike = ({ kind, maps, photos, hasCameras, recording }: Contents) =>
      kind === samples[0].kind && Math.max(photos, ...maps.values()) <= 1 && !hasCameras && !recording;
    return samples.every(alike) ? samples[0] : undefined;
  }

  async #open(file: FoundFile): Promise<Contents> {
    try {
      const contents =
        known.get(file.source) ?? describe(file.source, await openFile(file.source, this.sidecarOf(file)));
      known.set(file.source, contents);
      return contents;
    } catch (error) {
      return { kind: "refused", error, maps: new Map(), photos: 0, hasCameras: false };
    }
  }
}

function describe(source: Source, arrays: readonly StoredArray[]): Contents {
  const maps = mapsIn(arrays);
  const [first] = maps;
  if (maps.length === 1) checkPixels(source, first.layout);
  const type = first?.array.type ?? "float32";
  const bytes = first && isColourImage(first) ? "colour" : "grey bytes";
  return {
    kind: type === "uint8" ? bytes : isFloat(type) ? "floats" : "integers",
    maps: new Map(maps.map(({ array, layout }) => [array.key, layout.frames])),
    photos: imagesIn(arrays).find(isColourImage)?.layout.frames ?? 0,
    hasCameras: arrays.some(({ key }) => key === "intrinsics"),
    size: (imagesIn(arrays).find(isColourImage) ?? first)?.layout,
    recording: first?.array.recording,
    streamBytes: Math.max(0, ...maps.map(({ array }) => array.streamBytes ?? 0)),
  };
}

async function lookAt(source: Source): Promise<Appearance> {
  const images = imagesIn(await openFile(source));
  const chosen = images.find(isColourImage) ?? images[0];
  // A camera wrote it, and a camera's photos are the slowest to decode.
  if (chosen.array.exif?.millimetres) return "photo";
  const image = await previewRgb(source, chosen);
  const picture = await findDepthPicture(image);
  if (picture) return picture.photo ? "photo and depth" : "depth picture";
  if (!isGrey(image)) return "photo";
  const whole = { left: 0, top: 0, width: image.width, height: image.height };
  return (chosen.array.recording && chosen.array.lossy ? isSmoothVideo(image) : isSmooth(image, whole))
    ? "smooth grey"
    : "rough grey";
}

/** RealSense's Viewer writes NAME_metadata.csv, and rs-convert puts "metadata" before the frame's number. */
export function metadataPaths(path: string): string[] {
  const stem = withoutExtension(path);
  const names = [`${stem}_metadata`, stem.replace(/_[\d.]+$/, "_metadata$&")].filter((name) => name !== stem);
  return names.flatMap((name) => [`${name}.csv`, `${name}.txt`]);
}
