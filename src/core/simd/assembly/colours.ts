// A video's samples to red, green and blue.
import { CHANNEL_BYTES, CHANNEL_PICKS, CHANNEL_ROWS, COLOUR_MATRIX, FIRST } from "../layout";

export function mixColours(count: i32, firstStep: i32, otherStep: i32): void {
  const firstPicks = v128.load(CHANNEL_PICKS);
  const otherPicks = v128.load(CHANNEL_PICKS + 16);
  let first = CHANNEL_ROWS;
  let other = CHANNEL_ROWS + CHANNEL_BYTES;
  for (let out = FIRST; out < FIRST + 3 * count; out += 12, first += firstStep, other += otherStep) {
    const a = v128.swizzle(v128.load(first), firstPicks);
    const b = v128.swizzle(v128.load(other), otherPicks);
    const c = v128.swizzle(v128.load(other + CHANNEL_BYTES), otherPicks);
    const blue = colourOf(32, a, b, c);
    const redAndGreen = i16x8.narrow_i32x4_s(colourOf(0, a, b, c), colourOf(16, a, b, c));
    const bytes = i8x16.narrow_i16x8_u(redAndGreen, i16x8.narrow_i32x4_s(blue, blue));
    v128.store(out, v128.shuffle<u8>(bytes, bytes, 0, 4, 8, 1, 5, 9, 2, 6, 10, 3, 7, 11, 0, 0, 0, 0));
  }
}

function colourOf(row: i32, a: v128, b: v128, c: v128): v128 {
  const ofFirst = i32x4.add(
    i32x4.mul(a, v128.load32_splat(row, COLOUR_MATRIX)),
    v128.load32_splat(row + 12, COLOUR_MATRIX),
  );
  const ofOthers = i32x4.add(
    i32x4.mul(b, v128.load32_splat(row + 4, COLOUR_MATRIX)),
    i32x4.mul(c, v128.load32_splat(row + 8, COLOUR_MATRIX)),
  );
  return i32x4.shr_s(i32x4.add(ofFirst, ofOthers), 16);
}
