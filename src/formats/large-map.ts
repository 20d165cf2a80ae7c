// Two quick ways to read a large map of plain floats, for which fresh memory would cost more than all the arithmetic.
import { spareFloats } from "../core/spare-floats.ts";
import { cutShort } from "./file-error.ts";
import type { ImageArray } from "./layout.ts";
import { checkPixels } from "./limits.ts";
import type { Source } from "./source.ts";
import type { StoredMap } from "./stored-map.ts";

/** A "glance" takes some of its rows and columns. "once" takes all of it, into spare memory that nobody else holds. */
export type Haste = "glance" | "once";

const LARGE_PIXELS = 2 ** 20;
const GLANCE_PIXELS = 2 ** 18;
/** A glance could miss most of what a sparser map holds, and the ends of a map that is stretched from 0 to 1. */
const LEAST_SHARE_OVER_ONE = 0.1;
const ROWS_A_READ = 64;

/** Undefined for any other map, which is then read in the usual way. */
export function readLargeMap(source: Source, { array, layout }: ImageArray, index: number | undefined, haste: Haste) {
  const { width, height, frames, axes } = layout;
  const { type, plainFrom, columnMajor } = array;
  const Floats = type === "float32" ? Float32Array : type === "float64" ? Float64Array : undefined;
  const isPlain = plainFrom !== undefined && !columnMajor && /^n?hw$/.test(axes.replaceAll("1", ""));
  const isChosen = index === undefined ? frames === 1 : index < frames;
  if (!Floats || !isPlain || !isChosen || !source.readInto || width * height < LARGE_PIXELS) return undefined;
  checkPixels(source, layout);
  const rowBytes = width * Floats.BYTES_PER_ELEMENT;
  const first = plainFrom + (index ?? 0) * height * rowBytes;
  if (first + height * rowBytes > source.size) throw cutShort(source);
  const readRows = <Rows extends Float32Array | Float64Array>(y: number, rows: Rows) => {
    const bytes = new Uint8Array(rows.buffer, rows.byteOffset, rows.byteLength);
    if (source.readInto?.(first + y * rowBytes, bytes) !== bytes.length) throw cutShort(source);
    return rows;
  };

  if (haste === "once") {
    const values = spareFloats(width * height);
    const doubles = type === "float64" && new Float64Array(ROWS_A_READ * width);
    if (!doubles) readRows(0, values);
    for (let y = 0; doubles && y < height; y += ROWS_A_READ) {
      values.set(readRows(y, doubles.subarray(0, (height - y) * width)), y * width);
    }
    return { width, height, type, values, isSpare: true } satisfies StoredMap;
  }

  const step = Math.sqrt((width * height) / GLANCE_PIXELS);
  const [columns, rows] = [width, height].map((length) => {
    const count = Math.ceil(length / step);
    return new Int32Array(count).map((_, k) => ((k + 0.5) * length) / count);
  });
  const [row, values] = [new Floats(width), new Float32Array(columns.length * rows.length)];
  let overOne = 0;
  for (let y = 0, i = 0; y < rows.length; y++) {
    readRows(rows[y], row);
    for (let x = 0; x < columns.length; x++, i++) {
      values[i] = row[columns[x]];
      if (values[i] > 1) overOne++;
    }
  }
  if (overOne < LEAST_SHARE_OVER_ONE * values.length) return undefined;
  return { width: columns.length, height: rows.length, type, values, thinnedBy: step } satisfies StoredMap;
}
