import fc from "fast-check";
import { expect, it } from "vitest";
import { checksumOf } from "./checksum.ts";
import { noise } from "./random.ts";

it("changes with any one byte, and not with where the bytes lie or with what was summed before", () => {
  const all = new Uint8Array(noise(12_000, 1).buffer);
  const check = (start: number, length: number, place: number, flips: number) => {
    const bytes = all.subarray(start, start + length);
    const sum = checksumOf(bytes);
    const changed = bytes.slice();
    changed[place % length] ^= flips;
    expect(checksumOf(changed)).not.toBe(sum);
    checksumOf(all);
    expect(checksumOf(bytes.slice())).toBe(sum);
  };
  const from1 = (max: number) => fc.integer({ min: 1, max });
  fc.assert(fc.property(fc.nat(7), from1(40_000), fc.nat(), from1(255), check), { seed: 1 });
});
