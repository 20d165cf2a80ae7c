// The inner loops of reading an EXR file.
import { FIRST, SECOND } from "../layout";
import { widenFour } from "./maths";

export function sumDifferences(count: i32, before: i32): void {
  const zero = i8x16.splat(0);
  let carried = i8x16.splat(before as i8);
  for (let at = 0; at < count; at += 16) {
    let sums = v128.xor(v128.load(FIRST + at), i8x16.splat(-128));
    sums = i8x16.add(sums, i8x16.shuffle(zero, sums, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30));
    sums = i8x16.add(sums, i8x16.shuffle(zero, sums, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29));
    sums = i8x16.add(sums, i8x16.shuffle(zero, sums, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27));
    sums = i8x16.add(sums, i8x16.shuffle(zero, sums, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23));
    sums = i8x16.add(sums, carried);
    v128.store(FIRST + at, sums);
    carried = i8x16.swizzle(sums, i8x16.splat(15));
  }
}

export function interleaveBytes(count: i32): void {
  for (let at = 0; at < count; at += 8) {
    const low = v128.load8x8_u(SECOND + at);
    v128.store(FIRST + 2 * at, v128.or(low, i16x8.shl(v128.load8x8_u(SECOND + count + at), 8)));
  }
}

export function widenHalves(count: i32): void {
  for (let i = 0; i < count; i += 4) v128.store(FIRST + 4 * i, widenFour(v128.load16x4_u(SECOND + 2 * i)));
}
