// Chooses the map among a file's arrays, and reads its numbers.

import type { Photo } from "../core/depth-map.ts";
import { InputError } from "../core/input-error.ts";
import { cutOut, type DepthPicture, findDepthPicture, isGrey, mayHaveGap, readLevels } from "./depth-picture.ts";
import { fileError } from "./file-error.ts";
import { type ImageArray, imagesIn, isColourImage, readImage, readRgb } from "./layout.ts";
import { openFile } from "./open-file.ts";
import { readPoints } from "./point-map.ts";
import type { Source } from "./source.ts";
import type { StoredArray } from "./stored-array.ts";
import type { StoredMap, Values } from "./stored-map.ts";
import { emptyLike } from "./values.ts";

/** A container holds several maps, and the user has to pick. `tried` is the one that turned out to hold colours. */
export class KeyNeeded extends InputError {
  readonly keys: readonly string[];

  constructor(source: Source, keys: readonly string[], tried?: string) {
    const cause = tried ? `${tried} holds colours, not depth` : "none is called depth";
    super(`${source.path}: it holds several arrays (${keys.join(", ")}), and ${cause}.`);
    this.keys = keys.filter((key) => key !== tried);
  }
}

/** An image's channels differ, so it is not one map. */
export class ColoursFound extends InputError {
  /** It has 8 bits a channel and is in no colour map, so the channels may be one number's bytes. */
  readonly mayBePacked: boolean;

  constructor(source: Source, cause: string, mayBePacked = false) {
    super(`${source.path}: ${cause}`);
    this.mayBePacked = mayBePacked;
  }
}

/** How 8-bit colours are read: back through their colour map, or as a number's three bytes. By default they are refused. */
export type Colours = "picture" | "packed";

const MASK_KEYS = /(^|[./])(depth_)?((in)?valid(ity)?(_masks?)?|masks?|mask_(valid|invalid|transp))$/i;
const CAMERA_KEYS = /intrinsic|extrinsic|pose|^(k|rt|w2c|c2w)$/i;

/** The arrays that could be the depth. MATLAB's numbers and vectors have two axes too, and are left out. */
export function mapsIn(arrays: readonly StoredArray[]): ImageArray[] {
  const images = imagesIn(arrays).filter(({ array }) => !CAMERA_KEYS.test(array.key ?? ""));
  const grey = images.filter((image) => !isColourImage(image) && !MASK_KEYS.test(image.array.key ?? ""));
  const wide = grey.filter(({ array, layout }) => array.key === "depth" || Math.min(layout.width, layout.height) > 1);
  return [wide, grey, images].find((found) => found.length > 0) ?? [];
}

/** The validity masks that go with one of a container's maps. */
export function masksIn(arrays: readonly StoredArray[], map: ImageArray): ImageArray[] {
  const fits = ({ layout }: ImageArray) => layout.frames === map.layout.frames && layout.channels === 1;
  return imagesIn(arrays).filter(
    (image) => image.array !== map.array && MASK_KEYS.test(image.array.key ?? "") && fits(image),
  );
}

/** The array called `key`, or else the one that is plainly meant. */
export function chooseMap(
  source: Source,
  arrays: readonly StoredArray[],
  key?: string,
  usual = /(^|\.)depth$/i,
): ImageArray {
  if (key !== undefined && arrays.some((array) => array.key !== undefined)) {
    const named = arrays.find((array) => array.key === key.replace(/^\//, ""));
    if (!named)
      throw fileError(source, `it has no array called ${key}, only ${arrays.map((array) => array.key).join(", ")}.`);
    const [image] = imagesIn([named]);
    if (!image) throw noMap(source, [named]);
    return image;
  }
  const maps = mapsIn(arrays);
  if (maps.length === 0) throw noMap(source, arrays);
  const named = maps.filter(({ array }) => usual.test(array.key ?? ""));
  const plain = maps.find(({ array }) => array.preferred) ?? (named.length === 1 ? named[0] : undefined);
  if (plain || maps.length === 1) return plain ?? maps[0];
  throw new KeyNeeded(
    source,
    maps.map(({ array }) => array.key ?? ""),
  );
}

function noMap(source: Source, arrays: readonly StoredArray[]): InputError {
  const shapes = arrays.map(({ key, shape }) => `${key ?? "its array"} has the shape (${shape.join(", ")})`);
  return fileError(
    source,
    `it holds no map of height × width numbers${shapes.length ? `: ${shapes.join("; ")}` : ""}.`,
  );
}

export async function readMap(
  source: Source,
  image: ImageArray,
  index?: number,
  colours?: Colours,
): Promise<StoredMap> {
  const { array, layout } = image;
  const { width, height, channels, frames } = layout;
  if (index === undefined && frames > 1)
    throw fileError(source, `it is a stack of ${frames} maps. Pick one with --frame.`);
  const isBytes = array.type === "uint8";
  if (!isBytes || !colours) {
    const samples = await readImage(source, array, layout, index ?? 0);
    const values = channels === 1 ? samples : soleChannel(samples, channels, !isBytes);
    if (values) return { width, height, type: array.type, values, transparent: array.transparent };
    const points = isBytes ? undefined : readPoints(samples, layout, channels);
    if (points) return { width, height, type: array.type, ...points };
    if (!isBytes) {
      const what = "colours, normals, or points that are not in the camera's frame";
      throw new ColoursFound(source, `its channels differ, so it holds ${what}, and not depth.`);
    }
  }

  const lossy = array.lossy ?? false;
  // Most pictures have one channel, and searching those for colours would take longer than scoring them.
  if (colours === "picture" && channels === 1) {
    const values = await readImage(source, array, layout, index ?? 0);
    if (!mayHaveGap(values, width, height))
      return { width, height, type: "uint8", values, picture: { colourMap: "grey", lossy } };
  }

  const whole = await readRgb(source, image, index);
  if (colours === "packed") {
    const { rgb } = whole;
    const values = new Uint32Array(width * height).map(
      (_, i) => rgb[3 * i] | (rgb[3 * i + 1] << 8) | (rgb[3 * i + 2] << 16),
    );
    return { width, height, type: "uint32", values };
  }
  const found = await depthPictureIn(source, image, whole);
  if (!colours || !(found || isGrey(whole))) {
    const what = colours ? "in no colour map that is known" : "not depth values";
    throw new ColoursFound(source, `it is a colour picture, ${what}. ${rawFileFor(source.path)}`, !found && !lossy);
  }
  const panel = found?.photo ? cutOut(whole, found.map) : whole;
  const colourMap = found?.table.name ?? "grey";
  const values =
    found && colourMap !== "grey"
      ? readLevels(panel, found.table)
      : new Uint8Array(panel.width * panel.height).map((_, i) => panel.rgb[3 * i + 1]);
  const picture = { colourMap, lossy, ...(array.recording && { isVideo: true }) };
  return { width: panel.width, height: panel.height, type: "uint8", values, picture };
}

const ofRecordings = new WeakMap<StoredArray, Promise<DepthPicture | undefined>>();

/** All frames of a recording are read as its typical one is, or a dark frame might be taken for another colour map. */
export function depthPictureIn(source: Source, image: ImageArray, frame: Photo): Promise<DepthPicture | undefined> {
  const { array } = image;
  if (!array.recording) return findDepthPicture(frame);
  const found =
    ofRecordings.get(array) ??
    readRgb(source, image, array.recording.typical).then(findDepthPicture, () => findDepthPicture(frame));
  ofRecordings.set(array, found);
  return found;
}

/** The first channel, if the other colours repeat it or, where `mayBeEmpty`, hold nothing. Alpha is not looked at. */
function soleChannel(image: Values, channels: number, mayBeEmpty: boolean): Values | undefined {
  const values = emptyLike(image, image.length / channels);
  let [same, empty] = [true, mayBeEmpty];
  for (let i = 0; i < values.length && (same || empty); i++) {
    values[i] = image[i * channels];
    for (let channel = 1; channels > 2 && channel < 3; channel++) {
      const other = image[i * channels + channel];
      same &&= other === values[i] || Object.is(other, values[i]);
      empty &&= other === 0;
    }
  }
  return same || empty ? values : undefined;
}

export async function readStoredMap(
  source: Source,
  { key, index, sidecar, colours }: { key?: string; index?: number; sidecar?: Source; colours?: Colours } = {},
): Promise<StoredMap> {
  return readMap(source, chooseMap(source, await openFile(source, sidecar), key), index, colours);
}

/** Where the tool that drew this picture keeps the numbers. */
function rawFileFor(path: string): string {
  const stem = (path.split("/").at(-1) ?? "").replace(/\.[^.]*$/, "");
  const known: [RegExp, string][] = [
    [/^(.*)_colou?red$/, "Marigold's depth_npy/$1.npy"],
    [/^(.*_disp)$/, "monodepth2's $1.npy"],
    [/^(.*-(dpt|midas)_.*)$/, "MiDaS's $1.pfm"],
  ];
  const [pattern, file] = known.find(([name]) => name.test(stem)) ?? [/^(.*)$/, ""];
  if (file) return `Use the raw file, ${stem.replace(pattern, file)}.`;
  return `Use the model's raw file instead, such as ${stem}.npy, .npz, .pfm, .exr or a 16-bit PNG.`;
}
