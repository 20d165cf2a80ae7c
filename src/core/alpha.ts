// Between a photo's RGB and the RGBA of decoders and canvases.
import { BLOCK, FIRST, SECOND } from "./simd/layout.ts";
import { simd } from "./simd/simd.ts";

export const withoutAlpha = (rgba: Uint8Array) => repacked(rgba, 4, 3, simd.dropAlpha);

/** Opaque. */
export const withAlpha = (rgb: Uint8Array) => repacked(rgb, 3, 4, simd.addAlpha);

function repacked(pixels: Uint8Array, from: number, to: number, loop: (count: number) => void) {
  const bytes = new Uint8Array(simd.memory.buffer);
  const result = new Uint8Array((pixels.length / from) * to);
  for (let start = 0; start * from < pixels.length; start += BLOCK) {
    const count = Math.min(pixels.length / from - start, BLOCK);
    bytes.set(pixels.subarray(start * from, (start + count) * from), SECOND);
    loop(count);
    result.set(bytes.subarray(FIRST, FIRST + count * to), start * to);
  }
  return result;
}
