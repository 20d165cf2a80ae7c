// From one layout of a photo's pixels to another, four pixels at a time.
import { FIRST, SECOND } from "../layout";

export function dropAlpha(count: i32): void {
  for (let pixel = 0; pixel < count; pixel += 4) {
    const rgba = v128.load(4 * pixel, SECOND);
    v128.store(3 * pixel, i8x16.shuffle(rgba, rgba, 0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0), FIRST);
  }
}

export function addAlpha(count: i32): void {
  const opaque = i8x16.splat(-1);
  for (let pixel = 0; pixel < count; pixel += 4) {
    const rgb = v128.load(3 * pixel, SECOND);
    v128.store(4 * pixel, i8x16.shuffle(rgb, opaque, 0, 1, 2, 16, 3, 4, 5, 16, 6, 7, 8, 16, 9, 10, 11, 16), FIRST);
  }
}

export function greyPixels(rgb: usize, to: usize, pixels: i32): void {
  for (let pixel = 0; pixel < pixels; pixel += 4) {
    const from = rgb + 12 * pixel;
    const a = v128.load(from);
    const b = v128.load(from, 16);
    const c = v128.load(from, 32);
    const reds = v128.shuffle<f32>(v128.shuffle<f32>(a, b, 0, 3, 6, 0), c, 0, 1, 2, 5);
    const greens = v128.shuffle<f32>(v128.shuffle<f32>(a, b, 1, 4, 7, 0), c, 0, 1, 2, 6);
    const blues = v128.shuffle<f32>(v128.shuffle<f32>(a, b, 2, 5, 0, 0), c, 0, 1, 4, 7);
    const sums = f32x4.add(f32x4.add(reds, greens), blues);
    v128.store(to + 4 * pixel, f32x4.add(f32x4.div(sums, f32x4.splat(765)), f32x4.splat(-0.5)));
  }
}
