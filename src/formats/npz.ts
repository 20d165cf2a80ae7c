import { Zip, ZipPassThrough } from "fflate";
import type { Plane } from "../depth/depth-map.ts";
import { joinBytes } from "./bytes.ts";
import { fileError } from "./file-error.ts";
import { npyParts, readNpyHeader } from "./npy.ts";
import type { Source } from "./source.ts";
import type { StoredArray } from "./stored-array.ts";
import type { StoredMap } from "./stored-map.ts";
import { openZip } from "./zip.ts";

export async function openNpz(source: Source): Promise<StoredArray[]> {
  const entries = await openZip(source);
  if (entries.some(({ path }) => path.endsWith("/data.pkl"))) {
    throw fileError(source, "it is a PyTorch file. Save the tensor with numpy.save instead.");
  }
  if (!entries.every(({ path }) => path.endsWith(".npy"))) {
    throw fileError(source, "it is a ZIP of other files, not one photo or depth map.");
  }
  const arrays: StoredArray[] = [];
  for (const entry of entries) {
    const array = await readNpyHeader(entry, entry.path.slice(source.path.length + 1, -".npy".length));
    if (array) arrays.push(array);
  }
  return arrays;
}

/** Not compressed, like `numpy.savez`, and with its fixed date, so the same arrays give the same bytes. */
export function encodeNpz(arrays: Readonly<Record<string, Plane | StoredMap | number | string>>): Uint8Array {
  // The pieces are joined once, since a copy of each array in between would double a large file's cost.
  const pieces: Uint8Array[] = [];
  const zip = new Zip((error, piece) => {
    if (error) throw error;
    pieces.push(piece);
  });
  for (const [key, content] of Object.entries(arrays)) {
    const entry = Object.assign(new ZipPassThrough(`${key}.npy`), { mtime: new Date(1980, 0, 1) });
    zip.add(entry);
    const parts = npyParts(content);
    for (const part of parts) entry.push(part, part === parts.at(-1));
  }
  zip.end();
  return joinBytes(pieces);
}
