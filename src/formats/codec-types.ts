// The codecs that the browser and Node each supply in their own way.

export type DeflateFormat = "deflate" | "deflate-raw";

/** What each host supplies as `#codecs`: package.json's `imports` picks the browser's or Node's. */
export interface Codecs {
  /** Rejects if the stream is damaged or holds more than `limit` bytes. */
  inflate(bytes: Uint8Array, limit: number, format: DeflateFormat): Promise<Uint8Array>;
  compileWasm(codec: "jpeg" | "webp"): Promise<WebAssembly.Module>;
}

/** A PNG's filtered rows to a zlib stream. It is exported apart from the rest, so that a bundle that only reads leaves it out. */
export type Deflate = (bytes: Uint8Array) => Uint8Array;
