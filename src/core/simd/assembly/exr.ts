// The inner loops of reading an EXR file.
import { FIRST, SECOND } from "../layout";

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
  for (let i = 0; i < count; i += 4) {
    const codes = v128.load16x4_u(SECOND + 2 * i);
    const size = v128.and(codes, i32x4.splat(0x7fff));
    const shifted = i32x4.shl(size, 13);
    const normal = i32x4.add(shifted, i32x4.splat((127 - 15) << 23));
    const tiny = f32x4.mul(f32x4.convert_i32x4_s(size), f32x4.splat(1.0 / 16777216.0));
    const finite = v128.bitselect(tiny, normal, i32x4.lt_s(size, i32x4.splat(0x400)));
    const special = v128.or(shifted, i32x4.splat(0x7f800000));
    const value = v128.bitselect(finite, special, i32x4.lt_s(size, i32x4.splat(0x7c00)));
    v128.store(FIRST + 4 * i, v128.or(value, i32x4.shl(v128.xor(codes, size), 16)));
  }
}
