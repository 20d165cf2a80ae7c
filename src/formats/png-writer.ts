import { encode } from "fast-png";
import type { Plane, Size } from "../depth/depth-map.ts";
import { InputError } from "../depth/input-error.ts";
import type { StoredMap } from "./stored-map.ts";

export interface Pixels8 extends Size {
  readonly data: Uint8Array | Uint8ClampedArray;
  readonly channels: 1 | 3 | 4;
}

export function encodePng8({ width, height, data, channels }: Pixels8): Uint8Array {
  return encode({ width, height, data, channels, depth: 8 });
}

/** 0 and 65535 both read back as missing. */
const LARGEST_DEPTH = 65_534;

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
          "Save it as NPY, or with another unit.",
      );
    }
    samples[i] = stored;
  }
  return encode({ width, height, data: samples, channels: 1, depth: 16 });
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
  return encode({ width, height, data: samples, channels: 1, depth: 16 });
}
