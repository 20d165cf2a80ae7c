// The browser's decoders.
/// <reference path="./wasm-url.d.ts" />
import jpeg from "@jsquash/jpeg/codec/dec/mozjpeg_dec.wasm?url";
import webp from "@jsquash/webp/codec/dec/webp_dec.wasm?url";
import { zlibSync } from "fflate";
import { joinBytes } from "./bytes.ts";
import type { Codecs, Deflate } from "./codec-types.ts";

/** The browser's. */
export const codecs: Codecs = {
  async inflate(bytes, limit, format) {
    const parts: Uint8Array[] = [];
    let size = 0;
    const collect = new WritableStream<Uint8Array>({
      write(part) {
        size += part.length;
        if (size > limit) throw new RangeError("too much data");
        parts.push(part);
      },
    });
    await inPieces(bytes).pipeThrough(new DecompressionStream(format)).pipeTo(collect);
    return joinBytes(parts);
  },

  async compileWasm(codec) {
    const response = await fetch({ jpeg, webp }[codec]);
    return WebAssembly.compile(await response.arrayBuffer());
  },
};

export const deflate: Deflate = (bytes) => zlibSync(bytes, { level: 3 });

/** A browser inflates each piece whole before the limit can be checked, and a piece grows up to a thousandfold. */
function inPieces(bytes: Uint8Array): ReadableStream<BufferSource> {
  let offset = 0;
  return new ReadableStream({
    pull(controller) {
      if (offset >= bytes.length) return controller.close();
      controller.enqueue(bytes.subarray(offset, offset + 32_768) as BufferSource);
      offset += 32_768;
    },
  });
}

export { crc32 } from "./crc32.ts";
