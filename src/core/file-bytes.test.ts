import fc from "fast-check";
import { expect, it } from "vitest";
import { checksumOf } from "./checksum.ts";
import { copyBytes, joinedBytes, readOnDemand } from "./file-bytes.ts";
import { noise } from "./random.ts";

const onDemand = (bytes: Uint8Array) =>
  readOnDemand(bytes.length, (start, target) => target.set(bytes.subarray(start, start + target.length)));

it("reads any range of joined parts as it would from the whole", () => {
  const check = (parts: Uint8Array[], ranges: [number, number][]) => {
    const whole = Uint8Array.from(parts.flatMap((part) => [...part]));
    const file = joinedBytes(parts.map((part, i) => (i % 2 ? part : onDemand(part))));
    expect(file.length).toBe(whole.length);
    for (const range of ranges) {
      const [start, end] = range.map((place) => place % (whole.length + 1)).sort((a, b) => a - b);
      expect(file.subarray(start, end)).toEqual(whole.subarray(start, end));
      const target = new Uint8Array(end - start);
      copyBytes(file, start, target);
      expect(target).toEqual(whole.subarray(start, end));
    }
  };
  const ranges = fc.array(fc.tuple(fc.nat(), fc.nat()), { minLength: 1 });
  fc.assert(fc.property(fc.array(fc.uint8Array()), ranges, check), { seed: 1 });
});

it("has the checksum of the same bytes in memory, which notices a change in any piece", () => {
  const bytes = new Uint8Array(noise(200_001, 1).buffer);
  const sum = checksumOf(bytes);
  expect(checksumOf(onDemand(bytes))).toBe(sum);
  for (const place of [0, 262_143, 262_144, 600_000, bytes.length - 1]) {
    expect(checksumOf(onDemand(bytes.with(place, bytes[place] ^ 1)))).not.toBe(sum);
  }
});
