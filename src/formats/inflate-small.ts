// Inflates a small stream with zlib in WASM. A browser's own stream takes fresh memory each time, which costs more than the inflating.
import { spareBytes } from "../core/spare-floats.ts";
import type { DeflateFormat } from "./codec-types.ts";

/** In bytes, packed or not. The module's memory is fixed, and holds a whole stream both ways. */
export const SMALL_STREAM = 2 ** 20;
const Z_STREAM_END = 1;
const Z_FINISH = 4;

/** The exports of zlib-streams.wasm, which is pinned since only its source describes them. */
export interface Zlib {
  readonly memory: WebAssembly.Memory;
  malloc(bytes: number): number;
  free(address: number): void;
  inflate_new(): number;
  inflate_init(stream: number): number;
  inflate_init_raw(stream: number): number;
  /** Gives zlib's status in the top byte, and the length of the output below it. */
  inflate_process(stream: number, from: number, length: number, to: number, limit: number, flush: number): number;
  inflate_end(stream: number): number;
}

/** Throws if the stream is damaged, or holds over `limit` bytes. */
export function inflateSmall(zlib: Zlib, bytes: Uint8Array, limit: number, format: DeflateFormat): Uint8Array {
  const [stream, from] = [zlib.inflate_new(), zlib.malloc(bytes.length + limit)];
  const to = from + bytes.length;
  try {
    zlib[format === "deflate" ? "inflate_init" : "inflate_init_raw"](stream);
    new Uint8Array(zlib.memory.buffer).set(bytes, from);
    const result = zlib.inflate_process(stream, from, bytes.length, to, limit, Z_FINISH);
    if (result >> 24 !== Z_STREAM_END) throw new RangeError("damaged, or too much data");
    const inflated = spareBytes(result & 0xffffff);
    inflated.set(new Uint8Array(zlib.memory.buffer, to, inflated.length));
    return inflated;
  } finally {
    zlib.inflate_end(stream);
    zlib.free(from);
  }
}
