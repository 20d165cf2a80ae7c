import fc from "fast-check";
import { expect, it } from "vitest";
import { withAlpha, withoutAlpha } from "./alpha.ts";
import { noise } from "./random.ts";

it("drops and adds each pixel's fourth byte, for any number of pixels", () => {
  const check = (pixels: number) => {
    const rgba = new Uint8Array(noise(pixels, pixels).buffer);
    const rgb = withoutAlpha(rgba);
    expect(Buffer.from(rgb).equals(rgba.filter((_, i) => i % 4 < 3))).toBe(true);
    expect(Buffer.from(withAlpha(rgb)).equals(rgba.map((byte, i) => (i % 4 < 3 ? byte : 255)))).toBe(true);
  };
  fc.assert(fc.property(fc.nat(10_000), check), { seed: 1, numRuns: 40, examples: [[1], [4096], [4097]] });
});
