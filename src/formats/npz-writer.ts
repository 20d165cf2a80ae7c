// Writes NumPy's NPZ files.
import { Zip, type ZipInputFile } from "fflate";
import { crc32 } from "#codecs";
import type { Plane } from "../core/depth-map.ts";
import { joinBytes } from "./bytes.ts";
import { npyParts } from "./npy.ts";
import type { StoredMap } from "./stored-map.ts";

type Arrays = Readonly<Record<string, Plane | StoredMap | number | string>>;

/** Not compressed, like `numpy.savez`, and with its fixed date, so the same arrays give the same bytes. */
export function encodeNpz(arrays: Arrays): Uint8Array {
  return joinBytes(npzParts(arrays));
}

/** The same file in pieces, which share the arrays' memory. */
export function npzParts(arrays: Arrays): Uint8Array[] {
  const pieces: Uint8Array[] = [];
  const zip = new Zip((error, piece) => {
    if (error) throw error;
    pieces.push(piece);
  });
  for (const [key, content] of Object.entries(arrays)) {
    const parts = npyParts(content);
    // fflate's own entries would take three times as long over the checksum.
    const entry: ZipInputFile = {
      filename: `${key}.npy`,
      mtime: new Date(1980, 0, 1),
      compression: 0,
      size: parts.reduce((size, part) => size + part.length, 0),
      crc: parts.reduce((soFar, part) => crc32(part, soFar), 0),
    };
    zip.add(entry);
    for (const part of parts) entry.ondata?.(null, part as Uint8Array<ArrayBuffer>, part === parts.at(-1));
  }
  zip.end();
  return pieces;
}
