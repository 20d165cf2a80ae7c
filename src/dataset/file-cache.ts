// Decodes files on demand, and keeps the latest ones up to a number of bytes.
import { LRUCache } from "lru-cache";
import type { Size } from "../core/depth-map.ts";
import { resizePhoto } from "../core/resample.ts";
import { readAll } from "../formats/bytes.ts";
import type { SparseCloud } from "../formats/colmap-model.ts";
import { type Colours, ColoursFound, chooseMap, KeyNeeded, mapsIn, masksIn, readMap } from "../formats/depth-file.ts";
import { fileError } from "../formats/file-error.ts";
import { type Haste, readLargeMap } from "../formats/large-map.ts";
import type { ImageArray } from "../formats/layout.ts";
import { openFile } from "../formats/open-file.ts";
import { choosePhoto, decodePhoto } from "../formats/photo.ts";
import type { Source } from "../formats/source.ts";
import type { StoredArray } from "../formats/stored-array.ts";
import type { StoredMap } from "../formats/stored-map.ts";
import { sizeWith } from "../geometry/detail.ts";
import { type Signature, signatureOf } from "../geometry/signature.ts";
import type { FileRef } from "./frame.ts";
import type { LoadedPhoto } from "./loaded-frame.ts";
import { openArchive } from "./pairing/found-files.ts";

export type FindSource = (path: string) => Source | undefined;

export interface DecodedMap {
  readonly stored: StoredMap;
  readonly key?: string;
  readonly keys?: readonly string[];
  /** The validity masks in the same container. */
  readonly masks: readonly (StoredMap & { readonly name: string })[];
}

interface MapRequest {
  readonly key?: string;
  /** Names the array that is taken where no `key` is given. */
  readonly usual?: RegExp;
  readonly colours?: Colours;
  readonly masked?: boolean;
  readonly haste?: Haste;
  /** Gives its size to a file of bare floats. */
  readonly photoSize?: Size;
}

/** A frame's own files stay while it is in use, however large. */
const ALWAYS_KEPT = 4;
const LARGE_PHOTO_BYTES = 2 ** 24;
const OPEN_FILES = 8;
/** About 1 MB each. */
const KEPT_GLANCES = 12;
/** About 5 MB. */
const KEPT_SIGNATURES = 1000;
/** Matching and sweeping read a partner at a smaller size still. */
const SMALL_PIXELS = 1024 * 768;
/** About 45 MB: the candidates of a frame, and of the next. */
const KEPT_SMALL_PHOTOS = 18;

export class FileCache {
  readonly #find: FindSource;
  readonly #decoded: LRUCache<string, DecodedMap | LoadedPhoto>;
  /** A stack's header and its place in a compressed stream outlive one frame. */
  readonly #stacks = new LRUCache<Source, StoredArray[]>({ max: OPEN_FILES });
  readonly #glances = new LRUCache<string, StoredMap>({ max: KEPT_GLANCES });
  readonly #signatures = new LRUCache<string, Signature>({ max: KEPT_SIGNATURES });
  readonly #smallPhotos = new LRUCache<string, LoadedPhoto>({ max: KEPT_SMALL_PHOTOS });
  readonly #clouds = new LRUCache<Source, Promise<SparseCloud>>({
    max: 1,
    memoMethod: async (source) => (await import("../formats/colmap-model.ts")).readColmapPoints(source),
  });
  readonly #archives = new WeakMap<Source, Map<string, Source>>();
  /** A file that is dropped again under the same path is another source. */
  readonly #ids = new WeakMap<Source, number>();
  #nextId = 0;

  constructor(find: FindSource, bytes: number) {
    this.#find = find;
    const sizeCalculation = (item: DecodedMap | LoadedPhoto) =>
      Math.min(
        ("photo" in item ? item.photo.rgb : item.stored.values).byteLength + 1024,
        Math.ceil(bytes / ALWAYS_KEPT),
      );
    this.#decoded = new LRUCache({ maxSize: bytes, sizeCalculation });
  }

  map(ref: FileRef, wanted: MapRequest): Promise<DecodedMap> {
    const { key, usual, colours, masked, haste, photoSize } = wanted;
    const decode = async (source: Source, arrays: StoredArray[]) => {
      const image = chooseMap(source, arrays, key, usual);
      const large = haste && this.#inHaste(source, image, ref, haste);
      if (large) return { stored: large, masks: [] };
      const keys = mapsIn(arrays).flatMap(({ array }) => array.key ?? []);
      const stored = await readMap(source, image, ref.index, colours).catch((error) => {
        throw error instanceof ColoursFound && keys.length > 1 ? new KeyNeeded(source, keys, image.array.key) : error;
      });
      const masks: DecodedMap["masks"][number][] = [];
      for (const mask of masked ? masksIn(arrays, image) : []) {
        masks.push({ ...(await readMap(source, mask, ref.index)), name: `its array ${mask.array.key}` });
      }
      return { stored, masks, key: image.array.key, keys: keys.length > 1 ? keys : undefined };
    };
    return this.#cached(ref, `map ${key} ${usual} ${colours} ${masked}`, decode, {
      photoSize,
      keeps: haste !== "once",
    });
  }

  /** A review comes back to the same maps, to compare each with its neighbours. */
  #inHaste(source: Source, image: ImageArray, ref: FileRef, haste: Haste): StoredMap | undefined {
    const name = `${this.#nameOf(source, ref)} ${haste}`;
    const stored = this.#glances.get(name) ?? readLargeMap(source, image, ref.index, haste);
    if (haste === "glance" || haste === "skim") this.#glances.set(name, stored);
    return stored;
  }

  photo(ref: FileRef): Promise<LoadedPhoto> {
    return this.#cached(ref, "photo", async (source, arrays) => {
      this.#dropOlderLargePhotos();
      const upright = await decodePhoto(source, choosePhoto(source, arrays), ref.index);
      const { photo } = upright;
      const isWholeFile = arrays.length === 1 && ref.index === undefined && source.size < photo.rgb.length;
      const content = isWholeFile ? await readAll(source) : photo.rgb;
      // On demand, since a set with no photos should not wait for its library.
      const { sha256Hex } = await import("../formats/sha256.ts");
      const hex = (await sha256Hex(content)).slice(0, 32);
      return { ...upright, path: ref.path, key: `${photo.width}x${photo.height}-${hex}` };
    });
  }

  /** They would fill the places that are always kept, and only the latest can belong to the frame in hand. */
  #dropOlderLargePhotos(): void {
    const least = Math.max(this.#decoded.maxSize / ALWAYS_KEPT, LARGE_PHOTO_BYTES);
    const large = [...this.#decoded].filter(([, item]) => "photo" in item && item.photo.rgb.length > least);
    for (const [name] of large.slice(1)) this.#decoded.delete(name);
  }

  /** A large photo shrunk, so that a frame's partners take little memory and are not decoded again for the next. */
  async smallPhoto(ref: FileRef): Promise<LoadedPhoto> {
    const name = this.#nameOf(await this.#source(ref.path, ref.archive), ref);
    const small = this.#smallPhotos.get(name) ?? shrunk(await this.photo(ref));
    this.#smallPhotos.set(name, small);
    return small;
  }

  /** It outlives the decoded photo, so that a search for partners decodes each photo once. */
  async signature(ref: FileRef): Promise<Signature> {
    const name = this.#nameOf(await this.#source(ref.path, ref.archive), ref);
    const signature = this.#signatures.get(name) ?? signatureOf((await this.smallPhoto(ref)).photo);
    this.#signatures.set(name, signature);
    return signature;
  }

  async cloud({ path, archive }: FileRef): Promise<SparseCloud> {
    return this.#clouds.memo(await this.#source(path, archive));
  }

  #nameOf(source: Source, { index }: FileRef): string {
    if (!this.#ids.has(source)) this.#ids.set(source, this.#nextId++);
    return `${this.#ids.get(source)} ${index}`;
  }

  async #cached<T extends DecodedMap | LoadedPhoto>(
    ref: FileRef,
    what: string,
    decode: (source: Source, arrays: StoredArray[]) => Promise<T>,
    { photoSize, keeps = true }: { photoSize?: Size; keeps?: boolean } = {},
  ): Promise<T> {
    const source = await this.#source(ref.path, ref.archive);
    const name = `${this.#nameOf(source, ref)} ${what}`;
    const kept = keeps && this.#decoded.get(name);
    if (kept) return kept as T;
    const sidecar = ref.sidecar === undefined ? undefined : await this.#source(ref.sidecar, ref.archive);
    const arrays = this.#stacks.get(source) ?? (await openFile(source, sidecar, photoSize));
    if (ref.index !== undefined) this.#stacks.set(source, arrays);
    const item = await decode(source, arrays);
    // What was read in haste would not serve the next to ask.
    if (keeps && !("stored" in item && (item.stored.isSpare ?? item.stored.thinnedBy))) this.#decoded.set(name, item);
    return item;
  }

  async #source(path: string, archive?: string): Promise<Source> {
    const holder = this.#find(archive ?? path);
    if (holder && archive !== undefined && !this.#archives.has(holder)) {
      this.#archives.set(holder, new Map((await openArchive(holder)).map((entry) => [entry.path, entry])));
    }
    const source = holder && archive !== undefined ? this.#archives.get(holder)?.get(path) : holder;
    if (!source) throw fileError({ path }, "the file is no longer there.");
    return source;
  }
}

function shrunk(loaded: LoadedPhoto): LoadedPhoto {
  const { photo, key, focalLength } = loaded;
  if (photo.width * photo.height <= SMALL_PIXELS) return loaded;
  const size = sizeWith(photo, SMALL_PIXELS);
  const rgb = new Uint8Array(new Uint8ClampedArray(resizePhoto(photo, size)).buffer);
  const scale = size.width / photo.width;
  return { ...loaded, photo: { ...size, rgb }, key: `${key}-small`, focalLength: focalLength && scale * focalLength };
}
