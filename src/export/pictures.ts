// Maps and verdicts painted as pictures, for files. `viewer/gpu/colours.ts` paints the same for the panes.
import type { Photo, Plane, Size } from "../core/depth-map.ts";
import type { PredictedErrors } from "../core/error-field.ts";
import { resizeBilinear, resizePhoto } from "../core/resample.ts";
import { encodePng8 } from "../formats/png-writer.ts";
import { type ClassMap, ErrorClass, FLAG_PROBABILITY, flaggedClasses } from "../verdict/classes.ts";
import {
  CLASS_COLOURS,
  COLOUR_STEPS,
  type ColourScale,
  colourTable,
  FAINTEST_MASK,
  LIKELY_RIGHT,
  LIKELY_RIGHT_COVER,
  MASK_OPACITY,
  MISSING,
  type Rgb,
} from "./colour-maps.ts";

/** A copy, so it may be painted on. */
export function photoAt(photo: Photo, size: Size): Photo {
  return { ...size, rgb: new Uint8Array(new Uint8ClampedArray(resizePhoto(photo, size)).buffer) };
}

export function paintPlane({ width, height, data }: Plane, { map, min, max }: ColourScale): Photo {
  const table = colourTable(map);
  const rgb = new Uint8Array(data.length * 3);
  for (let i = 0; i < data.length; i++) {
    const position = max > min ? Math.min(Math.max((data[i] - min) / (max - min), 0), 1) : 0.5;
    const entry = Math.round(position * (COLOUR_STEPS - 1)) * 4;
    rgb.set(Number.isNaN(data[i]) ? stripe(i, width) : table.subarray(entry, entry + 3), i * 3);
  }
  return { width, height, rgb };
}

/** How much of the photo a pixel's class covers at full opacity. Flags fade with their probability. */
export function maskCover(errorClass: number, under: number, over: number): number {
  if (errorClass === ErrorClass.missing) return 1;
  if (errorClass === ErrorClass.cannotTell) return 0;
  if (errorClass === ErrorClass.right) return LIKELY_RIGHT_COVER;
  const probability = errorClass === ErrorClass.doubtful ? under + over : Math.max(under, over);
  return FAINTEST_MASK + ((1 - FAINTEST_MASK) * (probability - FLAG_PROBABILITY)) / (1 - FLAG_PROBABILITY);
}

/** The classes over the photo, which pales so that an orange chair does not pass for a mask. */
export function paintOverlay(photo: Photo, errors: PredictedErrors, size: Size = photo): Photo {
  const { width, height } = size;
  const [under, over] = [errors.under, errors.over].map((data) => resizeBilinear({ ...errors, data }, size).data);
  const { classes } = flaggedClasses({ ...errors, width, height, under, over });
  const layers = { photo: resizePhoto(photo, size), classes, under, over, width };
  const rgb = new Uint8Array(3 * width * height);
  for (let y = 0; y < height; y++) paintRow(rgb, layers, y);
  return { width, height, rgb };
}

type Layers = Readonly<Record<"photo" | "under" | "over", Float32Array> & { classes: Uint8Array; width: number }>;

function paintRow(rgb: Uint8Array, { photo, classes, under, over, width }: Layers, y: number): void {
  for (let i = y * width, at = 3 * i; i < (y + 1) * width; i++, at += 3) {
    const colour = classes[i] === ErrorClass.missing ? stripe(i, width) : CLASS_COLOURS[classes[i]];
    const cover = MASK_OPACITY * maskCover(classes[i], under[i], over[i]);
    const grey = 0.299 * photo[at] + 0.587 * photo[at + 1] + 0.114 * photo[at + 2];
    const own = (1 - MASK_OPACITY) * (1 - cover);
    // With a half, since a byte is cut off and not rounded.
    const shared = grey * MASK_OPACITY * (1 - cover) + 0.5;
    rgb[at] = (own * photo[at] + shared + cover * colour[0]) | 0;
    rgb[at + 1] = (own * photo[at + 1] + shared + cover * colour[1]) | 0;
    rgb[at + 2] = (own * photo[at + 2] + shared + cover * colour[2]) | 0;
  }
}

function stripe(pixel: number, width: number): Rgb {
  return MISSING[(((pixel % width) + Math.floor(pixel / width)) >> 2) & 1];
}

export function picturePng({ width, height, rgb }: Photo): Uint8Array {
  return encodePng8({ width, height, data: rgb, channels: 3 });
}

/** An indexed PNG that stores each pixel's `ErrorClass`, and shows its colour. The truth's masks pass `CORRECT`. */
export function masksPng({ width, height, classes }: ClassMap, right: Rgb = LIKELY_RIGHT): Uint8Array {
  return encodePng8({ width, height, data: classes, channels: 1 }, CLASS_COLOURS.with(ErrorClass.right, right).flat());
}
