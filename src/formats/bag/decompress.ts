// The compressions of a bag's chunks. Each decoder is plain JavaScript, and so the same in both hosts.
/// <reference path="./bz2.d.ts" />
import bz2 from "bz2";
import { decompress as unzstd } from "fzstd";
import lz4 from "lz4js";

const LARGEST_CHUNK = 2 ** 30;

export function decompress(compression: string, bytes: Uint8Array, size: number): Uint8Array {
  if (size > LARGEST_CHUNK) throw new RangeError("a chunk is larger than 1 GiB");
  if (compression === "zstd") return unzstd(bytes, new Uint8Array(size));
  if (compression === "lz4") return lz4.decompress(bytes, size);
  if (compression === "bz2") return bz2.decompress(bytes, true);
  throw new Error(`its compression, ${compression}, is not known`);
}
