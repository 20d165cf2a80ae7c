// 16-bit integers to float32, in place.
import { BLOCK } from "../layout";

export function widenShorts(block: i32, count: i32): void {
  for (let at = 0; at < 2 * count; at += 16) {
    const shorts = v128.load(block + at, 2 * BLOCK);
    v128.store(block + 2 * at, f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_u(shorts)));
    v128.store(block + 2 * at, f32x4.convert_i32x4_s(i32x4.extend_high_i16x8_u(shorts)), 16);
  }
}
