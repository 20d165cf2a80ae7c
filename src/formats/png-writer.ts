// Written here, and not by a library, so that Node's own zlib can do the slow part.
import { crc32, deflate } from "#codecs";
import type { Plane, Size } from "../core/depth-map.ts";
import { InputError } from "../core/input-error.ts";
import { BLOCK, FIRST, SECOND } from "../core/simd/layout.ts";
import { simd } from "../core/simd/simd.ts";
import { joinBytes, viewOf } from "./bytes.ts";
import type { StoredMap } from "./stored-map.ts";
import { reverseEach } from "./values.ts";

export interface Pixels8 extends Size {
  readonly data: Uint8Array | Uint8ClampedArray;
  readonly channels: 1 | 3 | 4;
}

const SIGNATURE = Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 13, 10, 26, 10);
/** By the number of channels. */
const COLOUR_TYPES = { 1: 0, 3: 2, 4: 6 };
const INDEXED = 3;
const UP_FILTER = 2;
const [OWN, ABOVE] = [FIRST, SECOND].map((address) => new Uint8Array(simd.memory.buffer, address, 4 * BLOCK));

/** With a palette of red, green and blue bytes, the one channel holds indices into it. */
export function encodePng8({ data, channels, ...size }: Pixels8, palette?: readonly number[]): Uint8Array {
  return encodePng(
    size,
    data,
    8,
    palette ? INDEXED : COLOUR_TYPES[channels],
    palette && chunk("PLTE", Uint8Array.from(palette)),
  );
}

function encodePng16(size: Size, samples: Uint16Array, extraChunk?: Uint8Array[]): Uint8Array {
  const bytes = new Uint8Array(samples.buffer);
  reverseEach(bytes, 2);
  return encodePng(size, bytes, 16, COLOUR_TYPES[1], extraChunk);
}

function encodePng(
  { width, height }: Size,
  bytes: Pixels8["data"],
  bits: number,
  colourType: number,
  extraChunk: Uint8Array[] = [],
) {
  const rowBytes = bytes.length / height;
  const rows = new Uint8Array(bytes.length + height);
  rows.set(bytes.subarray(0, rowBytes), 1);
  for (let y = 1; y < height; y++) {
    rows[y * (rowBytes + 1)] = UP_FILTER;
    for (let start = y * rowBytes; start < (y + 1) * rowBytes; start += OWN.length) {
      const count = Math.min(OWN.length, (y + 1) * rowBytes - start);
      OWN.set(bytes.subarray(start, start + count));
      ABOVE.set(bytes.subarray(start - rowBytes, start - rowBytes + count));
      simd.subtractBytes(count);
      rows.set(OWN.subarray(0, count), start + y + 1);
    }
  }
  return joinBytes([
    SIGNATURE,
    ...chunk("IHDR", joinBytes([uint32(width), uint32(height), Uint8Array.of(bits, colourType, 0, 0, 0)])),
    ...extraChunk,
    ...chunk("IDAT", deflate(rows)),
    ...chunk("IEND", new Uint8Array()),
  ]);
}

function chunk(type: string, data: Uint8Array): Uint8Array[] {
  const checked = joinBytes([new TextEncoder().encode(type), data]);
  return [uint32(data.length), checked, uint32(crc32(checked))];
}

function uint32(value: number): Uint8Array {
  const bytes = new Uint8Array(4);
  viewOf(bytes).setUint32(0, value);
  return bytes;
}

/** 0 and 65535 both read back as missing. */
export const LARGEST_DEPTH = 65_534;

/** 16-bit grey at `unit` stored values a metre, with 0 for missing. Refuses a value that would not read back. */
export function encodeDepthPng({ width, height, data }: Plane, unit = 1000): Uint8Array {
  const samples = new Uint16Array(data.length);
  for (let i = 0; i < data.length; i++) {
    if (Number.isNaN(data[i])) continue;
    const stored = Math.round(data[i] * unit);
    if (stored < 1 || stored > LARGEST_DEPTH) {
      const [value, least, most] = [data[i], 1 / unit, LARGEST_DEPTH / unit].map((x) => Number(x.toPrecision(5)));
      throw new InputError(
        `The value ${value} does not fit a 16-bit PNG at ${unit} units a metre, which holds ${least} to ${most}. ` +
          "Save it as NPY, EXR or TIFF, or with another unit, as --out-unit 256 does.",
      );
    }
    samples[i] = stored;
  }
  return encodePng16({ width, height }, samples);
}

/** value = offset + stored / unit. */
export interface PngCoding {
  readonly unit: number;
  readonly offset: number;
  /** The stored value that stands for missing, if one does. */
  readonly missing?: number;
}

const WHITE = 65_535;

/** 16-bit grey from black at `low` to white at `high`. In a map with holes those take 0, which is marked transparent. */
export function encodeStretchedPng({ width, height, data }: Plane, [low, high]: readonly [number, number]) {
  const hasHoles = data.includes(Number.NaN);
  const black = hasHoles ? 1 : 0;
  const unit = high > low ? (WHITE - black) / (high - low) : 1;
  const samples = new Uint16Array(data.length);
  for (let i = 0; i < data.length; i++) {
    if (!Number.isNaN(data[i])) samples[i] = Math.min(black + Math.max(Math.round((data[i] - low) * unit), 0), WHITE);
  }
  const png: PngCoding = { unit, offset: low - black / unit, missing: hasHoles ? 0 : undefined };
  return { bytes: encodePng16({ width, height }, samples, hasHoles ? chunk("tRNS", new Uint8Array(2)) : []), png };
}

/** The stored numbers themselves, which must be whole and fit. */
export function encodeStoredPng({ width, height, values }: StoredMap): Uint8Array {
  const samples = Uint16Array.from(values);
  const misfit = samples.findIndex((sample, i) => sample !== values[i]);
  if (misfit >= 0) {
    throw new InputError(
      `The stored value ${values[misfit]} does not fit a 16-bit PNG, which holds whole numbers from 0 to 65535. ` +
        "Save it as NPY.",
    );
  }
  return encodePng16({ width, height }, samples);
}
