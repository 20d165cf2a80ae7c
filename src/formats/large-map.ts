// Quick ways to read a large map of plain floats, for which fresh memory would cost more than all the arithmetic.
import type { Size } from "../core/depth-map.ts";
import { median } from "../core/median.ts";
import { countBetween, inBlocks, simd } from "../core/simd/simd.ts";
import { spareFloats } from "../core/spare-floats.ts";
import { cutShort } from "./file-error.ts";
import type { ImageArray } from "./layout.ts";
import { checkPixels } from "./limits.ts";
import type { Source } from "./source.ts";
import type { StoredMap } from "./stored-map.ts";

/**
 * A "glance" takes some of its rows and columns. A "skim" takes the same, if no other pixel comes down near 0 or below,
 * which would show that the values are no distances. A "peek" takes fewer, for a caller that goes on to `wholeOf`.
 * "once" takes all of it, into spare memory that nobody else holds.
 */
export type Haste = "glance" | "skim" | "peek" | "once";

/** A map that stays in its file. */
export interface UnreadMap extends Size {
  /** Fills the array with the values from this pixel on, and gives it. */
  read(start: number, values: Float32Array): Float32Array;
}

const LARGE_PIXELS = 2 ** 20;
const GLANCE_PIXELS = 2 ** 18;
const PEEK_PIXELS = 2 ** 12;
/** A glance could miss most of what a sparser map holds, and the ends of a map that is stretched from 0 to 1. */
const LEAST_SHARE_OVER_ONE = 0.1;
/** Of the median. It is a little more than the share that the review takes for near 0. */
const NEAR_ZERO = 0.04;
/** So many pixels stay in the processor's cache, and fill the SIMD loops' blocks. */
const PART_PIXELS = 2 ** 16;

const wholes = new WeakMap<StoredMap, UnreadMap>();

/** All of a map that was peeked at. One that has been turned or cut since has none. */
export function wholeOf(peeked: StoredMap): UnreadMap | undefined {
  return wholes.get(peeked);
}

/** The map's values in order. Each part takes the memory of the one before. */
export function* partsOf(map: UnreadMap): Generator<Float32Array, undefined> {
  const [part, count] = [new Float32Array(PART_PIXELS), map.width * map.height];
  for (let start = 0; start < count; start += PART_PIXELS) yield map.read(start, part.subarray(0, count - start));
}

/** Undefined for any other map, which is then read in the usual way. */
export function readLargeMap(source: Source, image: ImageArray, index: number | undefined, haste: Haste) {
  const map = unreadMap(source, image, index);
  if (!map) return undefined;
  const { width, height } = map;
  const { type } = image.array;
  if (haste === "once") {
    return { width, height, type, values: map.read(0, spareFloats(width * height)), isSpare: true } satisfies StoredMap;
  }
  const stored = { ...thinned(map, haste === "peek" ? PEEK_PIXELS : GLANCE_PIXELS), type } satisfies StoredMap;
  if (haste === "peek") wholes.set(stored, map);
  else if (countOverOne(stored.values) < LEAST_SHARE_OVER_ONE * stored.values.length) return undefined;
  return haste === "skim" && goesBelow(map, NEAR_ZERO * medianAboveZero(stored.values)) ? undefined : stored;
}

function unreadMap(source: Source, { array, layout }: ImageArray, index: number | undefined): UnreadMap | undefined {
  const { width, height, frames, axes } = layout;
  const { type, plainFrom, columnMajor } = array;
  const size = type === "float32" ? 4 : type === "float64" ? 8 : undefined;
  const isPlain = plainFrom !== undefined && !columnMajor && /^n?hw$/.test(axes.replaceAll("1", ""));
  const isChosen = index === undefined ? frames === 1 : index < frames;
  if (!size || !isPlain || !isChosen || !source.readInto || width * height < LARGE_PIXELS) return undefined;
  checkPixels(source, layout);
  const first = plainFrom + (index ?? 0) * height * width * size;
  if (first + height * width * size > source.size) throw cutShort(source);
  const fill = <Floats extends Float32Array | Float64Array>(start: number, floats: Floats) => {
    const bytes = new Uint8Array(floats.buffer, floats.byteOffset, floats.byteLength);
    if (source.readInto?.(first + start * size, bytes) !== bytes.length) throw cutShort(source);
    return floats;
  };
  if (type === "float32") return { width, height, read: fill };
  const doubles = new Float64Array(PART_PIXELS);
  function read(start: number, values: Float32Array): Float32Array {
    for (let done = 0; done < values.length; done += PART_PIXELS) {
      values.set(fill(start + done, doubles.subarray(0, values.length - done)), done);
    }
    return values;
  }
  return { width, height, read };
}

function thinned({ width, height, read }: UnreadMap, pixels: number) {
  const step = Math.sqrt((width * height) / pixels);
  const [columns, rows] = [width, height].map((length) => {
    const count = Math.ceil(length / step);
    return new Int32Array(count).map((_, k) => ((k + 0.5) * length) / count);
  });
  const [row, values] = [new Float32Array(width), new Float32Array(columns.length * rows.length)];
  for (let y = 0; y < rows.length; y++) pick(read(rows[y] * width, row), columns, values, y * columns.length);
  return { width: columns.length, height: rows.length, values, thinnedBy: step };
}

function pick(row: Float32Array, columns: Int32Array, values: Float32Array, start: number): void {
  for (let x = 0; x < columns.length; x++) values[start + x] = row[columns[x]];
}

function countOverOne(values: Float32Array): number {
  return countBetween(values, 1 + 2 ** -23, Number.POSITIVE_INFINITY);
}

function medianAboveZero(values: Float32Array): number {
  const positive = new Float32Array(values.length);
  let count = 0;
  for (let i = 0; i < values.length; i++) if (values[i] > 0) positive[count++] = values[i];
  return median(positive.subarray(0, count));
}

/** Zeros do not count, since they are holes. */
function goesBelow(map: UnreadMap, limit: number): boolean {
  let found = 0;
  for (const part of partsOf(map)) {
    inBlocks([part], (count) => {
      simd.dropEqual(count, 0);
      found += simd.packRange(count, Number.NEGATIVE_INFINITY, limit);
    });
    if (found > 0) return true;
  }
  return false;
}
