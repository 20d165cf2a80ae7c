// Node's side of `#codecs`: zlib, and the image decoders' WASM from disk.
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { constants, deflateSync, inflateRawSync, inflateSync } from "node:zlib";
import type { Codecs, Deflate } from "../formats/codec-types.ts";

const WASM = {
  jpeg: "@jsquash/jpeg/codec/dec/mozjpeg_dec.wasm",
  webp: "@jsquash/webp/codec/dec/webp_dec.wasm",
};

export const codecs: Codecs = {
  async inflate(bytes, limit, format) {
    // One chunk for the whole of a usual map saves joining many.
    const chunkSize = Math.min(limit + 64, 2 ** 24);
    return (format === "deflate" ? inflateSync : inflateRawSync)(bytes, { maxOutputLength: limit || 1, chunkSize });
  },

  async compileWasm(codec) {
    return WebAssembly.compile(await readFile(createRequire(import.meta.url).resolve(WASM[codec])));
  },
};

/** On filtered rows, looking only for runs is three times as fast as a search, and as good. */
export const deflate: Deflate = (bytes) => deflateSync(bytes, { strategy: constants.Z_RLE });

export { crc32 } from "node:zlib";
