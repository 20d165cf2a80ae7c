import { readFileSync } from "node:fs";
import { deflateRawSync, deflateSync } from "node:zlib";
import fc from "fast-check";
import { expect, it } from "vitest";
import { inflateSmall, SMALL_STREAM } from "./inflate-small.ts";

const zlib = new WebAssembly.Instance(
  new WebAssembly.Module(readFileSync("node_modules/zlib-streams/dist/zlib-streams.wasm")),
).exports;
const contents = fc.uint8Array({ max: 5, minLength: 1, maxLength: 100_000, size: "max" });

it.each([
  ["deflate", deflateSync],
  ["deflate-raw", deflateRawSync],
] as const)("inflates %s up to the limit, and no further", (format, deflate) => {
  const check = (bytes) => {
    for (const room of [0, 99])
      expect(Buffer.compare(inflateSmall(zlib, deflate(bytes), bytes.length + room, format), bytes)).toBe(0);
    expect(() => inflateSmall(zlib, deflate(bytes), bytes.length - 1, format)).toThrow("too much");
  };
  fc.assert(fc.property(contents, check), { seed: 1, numRuns: 10 });
});

it("refuses a stream that is cut short, or whose checksum is wrong", () => {
  const stream = deflateSync(Buffer.from("near and far, ".repeat(20)));
  for (let length = 0; length < stream.length; length++)
    expect(() => inflateSmall(zlib, stream.subarray(0, length), 999, "deflate")).toThrow();
  stream[stream.length - 1] ^= 1;
  expect(() => inflateSmall(zlib, stream, 999, "deflate")).toThrow();
});

it("has room for the largest small stream, time after time", () => {
  const bytes = Buffer.alloc(SMALL_STREAM - 999, "depth");
  const stored = deflateSync(bytes, { level: 0 });
  for (let k = 0; k < 50; k++)
    expect(Buffer.compare(inflateSmall(zlib, stored, SMALL_STREAM, "deflate"), bytes)).toBe(0);
});
