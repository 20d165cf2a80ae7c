// A depth map as a file in any of the formats. Every command, the page and the API write their maps through this.
import type { Plane } from "../core/depth-map.ts";
import { extentOf } from "../core/fit/pairs.ts";
import { encodeExr } from "../formats/exr/writer.ts";
import { encodeNpy } from "../formats/npy.ts";
import { encodeDepthPng, encodeStretchedPng, type PngCoding } from "../formats/png-writer.ts";
import { encodeTiff } from "../formats/tiff-writer.ts";
import type { MapFormat } from "./map-formats.ts";

export const MILLIMETRES = 1000;

export interface MapFileOptions {
  /** By default it is NPY. */
  readonly format?: MapFormat;
  readonly inMetres: boolean;
  /** A PNG's stored values for each 1 of the map. Without it, metres become millimetres and other values fill the range. */
  readonly unit?: number;
  /** The values at the two ends of that range, in place of the map's own. The frames of a sequence must share them. */
  readonly range?: readonly [number, number];
}

export interface MapFile {
  readonly bytes: Uint8Array;
  /** How a PNG's whole numbers stand for the values. The other formats hold them as float32, with NaN for missing. */
  readonly png?: PngCoding;
}

const FLOAT_WRITERS = { npy: encodeNpy, exr: encodeExr, tiff: encodeTiff };

export function mapFile(map: Plane, { format = "npy", inMetres, unit, range }: MapFileOptions): MapFile {
  if (format !== "png") return { bytes: FLOAT_WRITERS[format](map) };
  if (!inMetres && unit === undefined) return encodeStretchedPng(map, range ?? extentOf(map.data));
  const png = { unit: unit ?? MILLIMETRES, offset: 0, missing: 0 };
  return { bytes: encodeDepthPng(map, png.unit), png };
}

/** Such as "value = 0.25 + stored / 13107, and 0 is missing". */
export function describePng({ unit, offset, missing }: PngCoding, inMetres: boolean): string {
  const short = (value: number) => Number(value.toPrecision(7));
  const formula = `${inMetres ? "metres" : "value"} = ${offset === 0 ? "" : `${short(offset)} + `}stored / ${short(unit)}`;
  return missing === undefined ? formula : `${formula}, and ${missing} is missing`;
}
