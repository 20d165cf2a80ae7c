// The browser's decoders.
/// <reference path="./wasm-url.d.ts" />
import jpeg from "@jsquash/jpeg/codec/dec/mozjpeg_dec.wasm?url";
import webp from "@jsquash/webp/codec/dec/webp_dec.wasm?url";
import { zlibSync } from "fflate";
import { joinBytes } from "./bytes.ts";
import type { Codecs, Deflate } from "./codec-types.ts";
import { inflateSmall } from "./inflate-small.ts";

/** The browser's. */
export const codecs: Codecs = {
  async inflate(bytes, limit, format) {
    const small = format === "deflate" && inflateSmall(bytes, limit);
    if (small) return small;
    const { readable, writable } = new DecompressionStream(format);
    // The reader hears of any fault.
    writeInPieces(bytes, writable.getWriter()).catch(() => {});
    const reader = readable.getReader();
    const parts: Uint8Array<ArrayBuffer>[] = [];
    for (let size = 0; ; ) {
      const { done, value } = await reader.read();
      if (done) return parts.length === 1 ? parts[0] : joinBytes(parts);
      size += value.length;
      if (size > limit) {
        await reader.cancel();
        throw new RangeError("too much data");
      }
      parts.push(value);
    }
  },

  async compileWasm(codec) {
    const response = await fetch({ jpeg, webp }[codec]);
    return WebAssembly.compile(await response.arrayBuffer());
  },
};

export const deflate: Deflate = (bytes) => zlibSync(bytes, { level: 3 });

/** A browser inflates each piece whole before the limit can be checked, and a piece grows up to a thousandfold. */
async function writeInPieces(bytes: Uint8Array, writer: WritableStreamDefaultWriter<BufferSource>): Promise<void> {
  for (let offset = 0; offset < bytes.length; offset += 32_768) {
    await writer.write(bytes.subarray(offset, offset + 32_768) as BufferSource);
  }
  await writer.close();
}

export { crc32 } from "./crc32.ts";
