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

/** Of a photo with its depth painted beside it, this is the photo alone. */
export async function decodePhoto(source: Source, image: ImageArray, index = 0): Promise<UprightPhoto> {
  const stored = await readRgb(source, image, index);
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
