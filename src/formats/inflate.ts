// Inflates zlib streams, never far past their declared size.
import { codecs } from "#codecs";
import type { DeflateFormat } from "./codec-types.ts";
import { damaged } from "./file-error.ts";
import type { Source } from "./source.ts";

/** Never allocates much more than the size that the file declared. */
export function inflateAtMost(source: Source, bytes: Uint8Array, limit: number, format: DeflateFormat = "deflate") {
  return codecs.inflate(bytes, limit, format).catch(() => {
    throw damaged(source, "its compressed data is broken, or larger than its header says");
  });
}

export async function inflateExactly(source: Source, bytes: Uint8Array, size: number, format?: DeflateFormat) {
  const inflated = await inflateAtMost(source, bytes, size, format);
  if (inflated.length < size) throw damaged(source, "it holds less data than its header says");
  return inflated;
}
