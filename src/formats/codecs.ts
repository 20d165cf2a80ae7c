// The browser's decoders.
/// <reference path="./wasm-url.d.ts" />
import jpeg from "@jsquash/jpeg/codec/dec/mozjpeg_dec.wasm?url";
import webp from "@jsquash/webp/codec/dec/webp_dec.wasm?url";
import { zlibSync } from "fflate";
import zlib from "zlib-streams/zlib-streams.wasm?url";
import { joinBytes } from "./bytes.ts";
import type { Codecs, Deflate, DeflateFormat } from "./codec-types.ts";
import { inflateSmall, SMALL_STREAM, type Zlib } from "./inflate-small.ts";

async function compiled(url: string): Promise<WebAssembly.Module> {
  return WebAssembly.compile(await (await fetch(url)).arrayBuffer());
}

/** Compiling zlib costs as much as this many of the browser's own streams. */
const STREAMS_BEFORE_ZLIB = 16;

let streams = 0;
let started: Promise<Zlib> | undefined;

function loadZlib(): Promise<Zlib> {
  started ??= compiled(zlib).then(async (module) => (await WebAssembly.instantiate(module)).exports as unknown as Zlib);
  // A fetch that failed is tried again by the next file.
  started.catch(() => (started = undefined));
  return started;
}

/** The browser's. */
export const codecs: Codecs = {
  async inflate(bytes, limit, format) {
    if (Math.max(bytes.length, limit) > SMALL_STREAM) return inflateInStream(bytes, limit, format);
    const withZlib = async () => inflateSmall(await loadZlib(), bytes, limit, format);
    // A browser's stream refuses bytes after the end, which zlib lets pass. A file's place in the queue must not matter.
    return ++streams > STREAMS_BEFORE_ZLIB ? withZlib() : inflateInStream(bytes, limit, format).catch(withZlib);
  },

  compileWasm: (codec) => compiled({ jpeg, webp }[codec]),
};

export const deflate: Deflate = (bytes) => zlibSync(bytes, { level: 3 });

async function inflateInStream(bytes: Uint8Array, limit: number, format: DeflateFormat): Promise<Uint8Array> {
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
}

/** A browser inflates each piece whole before the limit can be checked, and a piece grows up to a thousandfold. */
async function writeInPieces(bytes: Uint8Array, writer: WritableStreamDefaultWriter<BufferSource>): Promise<void> {
  for (let offset = 0; offset < bytes.length; offset += 32_768) {
    await writer.write(bytes.subarray(offset, offset + 32_768) as BufferSource);
  }
  await writer.close();
}

export { crc32 } from "./crc32.ts";
