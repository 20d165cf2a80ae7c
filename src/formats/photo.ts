// A file's photo, as upright 8-bit RGB.
import type { Photo } from "../core/depth-map.ts";
import { depthPictureIn } from "./depth-file.ts";
import { cutOut } from "./depth-picture.ts";
import { focalLengthOf } from "./exif.ts";
import { fileError } from "./file-error.ts";
import { type ImageArray, imagesIn, isColourImage, readRgb } from "./layout.ts";
import { openFile } from "./open-file.ts";
import { orient, orientedSize } from "./orient.ts";
import type { Source } from "./source.ts";
import type { StoredArray } from "./stored-array.ts";

export interface UprightPhoto {
  readonly photo: Photo;
  /** The EXIF orientation that was applied: 1 for none. */
  readonly orientation: number;
  /** In pixels of the photo, from its EXIF. */
  readonly focalLength?: number;
}

export function choosePhoto(source: Source, arrays: readonly StoredArray[]): ImageArray {
  const images = imagesIn(arrays);
  const photo =
    images.find(isColourImage) ??
    images.find(({ array, layout }) => array.type === "uint8" || (array.type === "uint16" && layout.channels >= 3));
  if (!photo) throw fileError(source, "it holds depth or other numbers, not a photo.");
  return photo;
}

/** In pixels. A larger photo is not worth its memory. */
const LARGEST_PREVIEW_KEPT = 4e6;

let previewed: { read: Source["read"]; stored: Photo } | undefined;

/** The pixels as they are stored, to tell what a file is. The last file is often the next to be loaded, so they stay till then. */
export async function previewRgb(source: Source, image: ImageArray): Promise<Photo> {
  const { array, layout } = image;
  const stored = await readRgb(source, image, array.recording?.typical);
  const isOneImage = array.key === undefined && layout.frames === 1 && !array.recording;
  if (isOneImage && stored.width * stored.height <= LARGEST_PREVIEW_KEPT) previewed = { read: source.read, stored };
  return stored;
}

function takePreview({ read }: Source): Photo | undefined {
  if (previewed?.read !== read) return undefined;
  const { stored } = previewed;
  previewed = undefined;
  return stored;
}

/** Of a photo with its depth painted beside it, this is the photo alone. */
export async function decodePhoto(source: Source, image: ImageArray, index = 0): Promise<UprightPhoto> {
  const stored = takePreview(source) ?? (await readRgb(source, image, index));
  const panel = (await depthPictureIn(source, image, stored))?.photo;
  if (panel) return { photo: cutOut(stored, panel), orientation: 1 };
  const { exif = {}, recording } = image.array;
  if (recording) return { photo: stored, orientation: recording.turned ?? 1 };
  const orientation = exif.orientation && exif.orientation <= 8 ? exif.orientation : 1;
  const photo = { ...orientedSize(stored, orientation), rgb: orient(stored.rgb, stored, orientation) };
  return { photo, orientation, focalLength: focalLengthOf(exif, photo) };
}

export async function readPhoto(source: Source): Promise<UprightPhoto> {
  return decodePhoto(source, choosePhoto(source, await openFile(source)));
}
