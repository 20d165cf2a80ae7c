// One map's values as its file holds them.
import type { Size } from "../core/depth-map.ts";
import type { ColourMapName } from "./colour-tables.ts";

export type Values =
  Uint8Array | Int8Array | Uint16Array | Int16Array | Uint32Array | Int32Array | Float32Array | Float64Array;

/** What the file held. Half floats are widened to 32 bits in memory, and 64-bit integers to doubles. */
export type ValueType = `${"uint" | "int"}${8 | 16 | 32 | 64}` | `float${16 | 32 | 64}`;

/** In pixels of the map, where the centre of the top-left one is (0, 0). */
export type Lens = Readonly<Record<"fx" | "fy" | "cx" | "cy", number>>;

/** A file's own numbers, top row first, before anything is said about what they mean. */
export interface StoredMap extends Size {
  readonly type: ValueType;
  readonly values: Values;
  /** The value that the file itself marks as no value. */
  readonly transparent?: number;
  /** The values are the levels of an 8-bit picture. A lossy one has blurred them. */
  readonly picture?: { readonly colourMap: ColourMapName; readonly lossy: boolean; readonly isVideo?: boolean };
  /** Only every so many of the file's rows and columns were read. */
  readonly thinnedBy?: number;
  /** Nobody else holds the values, so they may be written over. */
  readonly isSpare?: boolean;
  /** The values are the z of a point map, whose x and y show this lens. */
  readonly lens?: Lens;
}
