import { deflateRawSync, deflateSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { inflatingSource } from "./inflating-source.ts";
import { sourceFromBytes } from "./source.ts";

const MEGABYTE = 2 ** 20;

/** It shrinks by a few times, with matches that reach across marks. */
function noisy(length: number): Buffer {
  const bytes = Buffer.alloc(length);
  for (let i = 0, state = 1; i < length; i += 16) {
    state = (Math.imul(state, 1103515245) + 12345) | 0;
    bytes.writeUInt16LE(state >>> 16, i);
  }
  return bytes;
}

test.each(["deflate", "deflate-raw"] as const)("reads of %s in any order give the stream's bytes", async (format) => {
  const bytes = noisy(7 * MEGABYTE);
  const packed = (format === "deflate" ? deflateSync : deflateRawSync)(bytes, { level: 1 });
  const source = inflatingSource(sourceFromBytes("a", packed), bytes.length, format);
  const holds = fc.asyncProperty(fc.nat(70), fc.nat(300_000), async (place, length) => {
    const start = Math.floor((place * bytes.length) / 70);
    expect(bytes.subarray(start, start + length).equals(await source.read(start, start + length))).toBe(true);
  });
  await fc.assert(holds, { seed: 1, numRuns: 25 });
});

test("steps back through a long stream do not start it again", async () => {
  const bytes = noisy(64 * MEGABYTE);
  const packed = sourceFromBytes("a", deflateRawSync(bytes, { level: 1 }));
  let taken = 0;
  const read = (start: number, end: number) => {
    taken += end - start;
    return packed.read(start, end);
  };
  const source = inflatingSource({ ...packed, read }, bytes.length, "deflate-raw");
  for (let step = 7; step < 64; step += 8) {
    for (const start of [step * MEGABYTE, (step - 4) * MEGABYTE]) {
      expect(bytes.subarray(start, start + 100).equals(await source.read(start, start + 100))).toBe(true);
    }
  }
  expect(taken).toBeLessThan(2 * packed.size);
});
