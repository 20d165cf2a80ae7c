// Which of an array's axes are frames, rows, columns and channels, and one image of it in a plain order.
import { withoutAlpha } from "../core/alpha.ts";
import type { Photo, Size } from "../core/depth-map.ts";
import { fileError } from "./file-error.ts";
import { checkBytes, checkPixels } from "./limits.ts";
import type { Source } from "./source.ts";
import { countValues, type StoredArray } from "./stored-array.ts";
import type { Values } from "./stored-map.ts";
import { bytesPerValue, emptyLike } from "./values.ts";

/** An array seen as a stack of images. */
export interface Layout extends Size {
  readonly frames: number;
  readonly channels: number;
  /** A letter for each axis: n, h, w, c, or 1 for one that only pads the shape. */
  readonly axes: string;
}

export interface ImageArray {
  readonly array: StoredArray;
  readonly layout: Layout;
}

export function imagesIn(arrays: readonly StoredArray[]): ImageArray[] {
  return arrays.flatMap((array) => {
    const layout = layoutOf(array);
    return layout ? [{ array, layout }] : [];
  });
}

export function isColourImage({ array, layout }: ImageArray): boolean {
  return array.type === "uint8" && layout.channels >= 3;
}

/** Undefined for a shape that is no image and no stack of them. */
function layoutOf(array: StoredArray): Layout | undefined {
  const axes = array.axes ?? guessAxes(array);
  if (!axes) return undefined;
  const length = (letter: string) => array.shape[axes.indexOf(letter)] ?? 1;
  return { axes, frames: length("n"), height: length("h"), width: length("w"), channels: length("c") };
}

function guessAxes({ shape, type, columnMajor }: StoredArray): string | undefined {
  let spare = shape.length - 2;
  const padding = shape.map((length) => length === 1 && spare-- > 0);
  const letters = nameAxes(
    shape.filter((_, axis) => !padding[axis]),
    type === "uint8",
    columnMajor ?? false,
  );
  let next = 0;
  return letters && padding.map((pads) => (pads ? "1" : letters[next++])).join("");
}

function nameAxes(shape: number[], bytes: boolean, columnMajor: boolean): string | undefined {
  const [first, second, third, fourth] = shape;
  const isColour = (length: number) => length === 3 || length === 4;
  if (shape.length === 2) return "hw";
  if (shape.length === 3) {
    if (isColour(third) && (bytes || Math.min(first, second) > 4)) return "hwc";
    if (first === 3 && bytes) return "chw";
    // MATLAB stacks along the last axis and NumPy along the first; a much shorter end is the stack in either.
    if (third * 8 <= Math.min(first, second)) return "hwn";
    return columnMajor && first * 8 > Math.min(second, third) ? "hwn" : "nhw";
  }
  if (shape.length !== 4) return undefined;
  if (columnMajor && isColour(third)) return "hwcn";
  return isColour(fourth) ? "nhwc" : isColour(second) ? "nchw" : undefined;
}

/** An array in another order is copied in strips of this many columns, whose sources stay in the cache from row to row. */
const STRIP = 256;

function copyEvery(
  source: Values,
  from: number,
  step: number,
  target: Values,
  to: number,
  apart: number,
  count: number,
) {
  for (let i = 0; i < count; i++) target[to + i * apart] = source[from + i * step];
}

/** One image of the stack, top row first, with its channels interleaved. */
export async function readImage(source: Source, array: StoredArray, layout: Layout, index: number): Promise<Values> {
  const { width, height, channels, frames, axes } = layout;
  checkPixels(source, layout);
  if (index >= frames) throw fileError(source, `it holds ${frames} frames, so there is no frame ${index + 1}.`);
  const stride = (letter: string) => {
    const axis = axes.indexOf(letter);
    return axis < 0 ? 0 : countValues(array.columnMajor ? array.shape.slice(0, axis) : array.shape.slice(axis + 1));
  };
  const [n, h, w, c] = [..."nhwc"].map(stride);
  const length = width * height * channels;
  const inParts = frames > 1 && n === length;
  checkBytes(source, (inParts ? length : length * frames) * bytesPerValue(array.type));
  const values = await array.read(inParts ? { axis: axes.indexOf("n"), index } : undefined);
  if (values.length === length && w === channels && h === width * channels) return values;

  const image = emptyLike(values, length);
  const start = inParts ? 0 : index * n;
  for (let left = 0; left < width; left += STRIP) {
    const count = Math.min(STRIP, width - left);
    for (let y = 0; y < height; y++) {
      for (let channel = 0; channel < channels; channel++) {
        copyEvery(
          values,
          start + y * h + left * w + channel * c,
          w,
          image,
          (y * width + left) * channels + channel,
          channels,
          count,
        );
      }
    }
  }
  return image;
}

/** One image of the stack as 8-bit RGB, as it is stored. Alpha is dropped. */
export async function readRgb(source: Source, { array, layout }: ImageArray, index = 0): Promise<Photo> {
  const image = await readImage(source, array, layout, index);
  const { width, height, channels } = layout;
  // A recording's frame is made for each read, and need not be copied.
  if (array.recording && image instanceof Uint8Array) return { width, height, rgb: image };
  if (channels === 4 && image instanceof Uint8Array) return { width, height, rgb: withoutAlpha(image) };
  const shift = array.type === "uint16" ? 8 : 0;
  const colour = channels >= 3 ? 1 : 0;
  const rgb = new Uint8Array(width * height * 3);
  for (let from = 0, to = 0; to < rgb.length; from += channels, to += 3) {
    rgb[to] = image[from] >> shift;
    rgb[to + 1] = image[from + colour] >> shift;
    rgb[to + 2] = image[from + 2 * colour] >> shift;
  }
  return { width, height, rgb };
}
