// An array in a file, before its values are read.
import { readExactly } from "./bytes.ts";
import type { Exif } from "./exif.ts";
import type { Source } from "./source.ts";
import type { Values, ValueType } from "./stored-map.ts";
import { bytesPerValue, valuesFromBytes, valuesInPlace } from "./values.ts";

/** One step along the slowest axis that is longer than 1. It is contiguous in the file. */
export interface Slab {
  readonly axis: number;
  readonly index: number;
}

/** An array as a file's header describes it. Every format's reader returns these, and decodes only on `read`. */
export interface StoredArray {
  /** Its name in a container. */
  readonly key?: string;
  readonly shape: readonly number[];
  readonly type: ValueType;
  /** The first axis varies fastest, as in MATLAB and Fortran. */
  readonly columnMajor?: boolean;
  /** What the axes are, where the format says: n for frames, then h, w and c for channels. Otherwise it is guessed. */
  readonly axes?: "hwc" | "nhwc";
  /** A photo's tags. Its orientation is not yet applied. */
  readonly exif?: Exif;
  readonly lossy?: boolean;
  /** The value that the file itself marks as no value. */
  readonly transparent?: number;
  /** The format's own convention says that this is the depth. */
  readonly preferred?: boolean;
  readonly recording?: Recording;
  /** Where its little-endian numbers start, if they lie in the file as they are. */
  readonly plainFrom?: number;
  /** Of an array that is compressed as one stream: its size in bytes, once inflated. */
  readonly streamBytes?: number;
  read(slab?: Slab): Promise<Values>;
}

/** What a video, or a topic of a bag, has beyond a stack. */
export interface Recording {
  /** A frame that stands for all, and is quick to reach. */
  readonly typical: number;
  /** The EXIF orientation that was applied to its frames. */
  readonly turned?: number;
  timeline(): Promise<Timeline>;
}

export interface Timeline {
  /** In seconds, for each frame. NaN where the frame is lost. */
  readonly times: readonly number[];
  /** In order, the frames that can be decoded without those before them. Left out, all can. */
  readonly keys?: readonly number[];
  /** Other recordings and files may be stamped by the same clock. Otherwise it counts from the first frame. */
  readonly isStamped?: boolean;
  /** Says where the recording is cut or damaged. */
  readonly fault?: string;
}

export function countValues(shape: readonly number[]): number {
  return shape.reduce((product, length) => product * length, 1);
}

/** An array that lies in the source as plain numbers. */
export function packedArray(
  source: Source,
  offset: number,
  header: Omit<StoredArray, "read">,
  littleEndian = true,
): StoredArray {
  const size = countValues(header.shape) * bytesPerValue(header.type);
  return {
    ...header,
    ...(source.isDeflated && { streamBytes: size }),
    async read(slab) {
      const length = slab ? size / header.shape[slab.axis] : size;
      const bytes = await readExactly(source, offset + (slab?.index ?? 0) * length, length);
      if (source.givesCopies && littleEndian) return valuesInPlace(bytes, header.type);
      return valuesFromBytes(bytes, header.type, littleEndian);
    },
  };
}

/** Rows of `length` values, in the opposite order. */
export function flipRows<T extends Values>(values: T, length: number): T {
  const flipped = values.slice() as T;
  for (let start = 0; start < values.length; start += length) {
    flipped.set(values.subarray(start, start + length), values.length - start - length);
  }
  return flipped;
}
