// Maps and verdicts painted as pictures, for files. `viewer/gpu/colours.ts` paints the same for the panes.
import type { Photo, Plane, Size } from "../core/depth-map.ts";
import type { PredictedErrors } from "../core/error-field.ts";
import { resizeBilinear, resizePhoto } from "../core/resample.ts";
import { OVERLAY_CLASSES, OVERLAY_PAINTS, OVERLAY_PHOTO, OVERLAY_RGB } from "../core/simd/layout.ts";
import { floatsAt, inBlocks, simd } from "../core/simd/simd.ts";
import { giveBack, spareFloats } from "../core/spare-floats.ts";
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
export function paintOverlay(photo: Photo, errors: PredictedErrors, size: Size = photo, opacity = MASK_OPACITY): Photo {
  const { width, height } = size;
  const [under, over] = [errors.under, errors.over].map((data) => resizeBilinear({ ...errors, data }, size).data);
  const { classes } = flaggedClasses({ ...errors, width, height, under, over });
  markStripes(classes, width);
  // A large frame has just given back a map of this length.
  const room = spareFloats(Math.max(errors.under.length, 3 * width * height));
  const [colours, rgb] = [resizePhoto(photo, size, room), new Uint8Array(3 * width * height)];
  const bytes = new Uint8Array(simd.memory.buffer);
  const paints = paintsAt(opacity);
  floatsAt(OVERLAY_PAINTS, paints.length).set(paints);
  inBlocks([under, over], (count, filling, start) => {
    const end = start + count - filling;
    floatsAt(OVERLAY_PHOTO, 3 * count).set(colours.subarray(3 * start, 3 * end));
    bytes.set(classes.subarray(start, end), OVERLAY_CLASSES);
    simd.paintClasses(end - start, opacity);
    rgb.set(bytes.subarray(OVERLAY_RGB, OVERLAY_RGB + 3 * (end - start)), 3 * start);
  });
  giveBack([room]);
  return { width, height, rgb };
}

/** The lighter stripes of missing pixels are painted as one more class. */
const LIGHT_STRIPE = CLASS_COLOURS.length;

/** `maskCover` is linear in the larger chance and in their sum, so three of its values give all of it. */
function paintsAt(opacity: number): number[] {
  const paintOf = (colour: Rgb, errorClass: number) => {
    const [none, one, both] = [0, 1, 2].map((n) => opacity * maskCover(errorClass, Number(n > 0), Number(n > 1)));
    return [...colour, none, 2 * one - both - none, both - one];
  };
  return [...CLASS_COLOURS.flatMap(paintOf), ...paintOf(MISSING[1], ErrorClass.missing)];
}

function markStripes(classes: Uint8Array, width: number): void {
  for (let i = classes.indexOf(ErrorClass.missing); i >= 0 && i < classes.length; i++) {
    if (classes[i] === ErrorClass.missing && stripe(i, width) === MISSING[1]) classes[i] = LIGHT_STRIPE;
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
