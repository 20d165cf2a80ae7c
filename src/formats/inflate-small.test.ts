import { constants, deflateSync, inflateSync } from "node:zlib";
import fc from "fast-check";
import { expect, it } from "vitest";
import { seededRandom } from "../core/random.ts";
import { inflateSmall } from "./inflate-small.ts";

/** Skewed bytes, which get codes of every length, among copies of every length and distance. */
function content(length: number, seed: number): Buffer {
  const [random, bytes] = [seededRandom(seed), Buffer.alloc(length)];
  const copying = random() ** 3;
  for (let at = 0; at < length; ) {
    if (at === 0 || random() > copying) bytes[at++] = -Math.log2(random()) * (1 + (seed % 20));
    else {
      const distance = Math.ceil(Math.min(at, 32_768) ** random());
      for (let left = 300 ** random(); left > 0 && at < length; left--, at++) bytes[at] = bytes[at - distance];
    }
  }
  return bytes;
}

const streams = (longest: number) =>
  fc
    .record({
      length: fc.nat(longest),
      seed: fc.nat(1000),
      level: fc.nat(9),
      memLevel: fc.integer({ min: 1, max: 9 }),
      strategy: fc.nat(constants.Z_FIXED),
    })
    .map(({ length, seed, ...settings }) => deflateSync(content(length, seed), settings));

const asBuffer = (bytes: Uint8Array | undefined) => bytes && Buffer.from(bytes);

it("inflates what zlib deflates, at every setting, up to the limit and no further", () => {
  const check = (stream: Buffer) => {
    const bytes = inflateSync(stream);
    expect(asBuffer(inflateSmall(stream, bytes.length))?.equals(bytes)).toBe(true);
    expect(inflateSmall(stream, bytes.length + 99)).toHaveLength(bytes.length);
    if (bytes.length > 0) expect(inflateSmall(stream, bytes.length - 1)).toBeUndefined();
  };
  fc.assert(fc.property(streams(150_000), check), { seed: 1, numRuns: 200 });
});

it("gives nothing for a stream that is cut short, and never other bytes than zlib for a changed one", () => {
  const check = (stream: Buffer, place: number, bit: number) => {
    expect(inflateSmall(stream.subarray(0, place % stream.length), 9999)).toBeUndefined();
    stream[place % stream.length] ^= 1 << bit;
    const found = asBuffer(inflateSmall(stream, 9999));
    if (found) expect(found.equals(inflateSync(stream))).toBe(true);
  };
  fc.assert(fc.property(streams(3000), fc.nat(), fc.nat(7), check), { seed: 1, numRuns: 2000 });
});
