import { ascii, viewOf } from "./bytes.ts";

const ORIENTATION_TAG = 0x112;

/** Viewers show a photo with broken EXIF as it is stored, so that gives 1. */
export function exifOrientation(exif: Uint8Array): number {
  const tiff = ascii(exif, 0, 4) === "Exif" ? exif.subarray(6) : exif;
  if (tiff.length < 8) return 1;
  const view = viewOf(tiff);
  const littleEndian = tiff[0] === 0x49;
  const directory = view.getUint32(4, littleEndian);
  if (directory + 2 > tiff.length) return 1;
  const end = Math.min(directory + 2 + 12 * view.getUint16(directory, littleEndian), tiff.length - 11);
  for (let entry = directory + 2; entry < end; entry += 12) {
    if (view.getUint16(entry, littleEndian) !== ORIENTATION_TAG) continue;
    return view.getUint16(entry + 8, littleEndian);
  }
  return 1;
}
