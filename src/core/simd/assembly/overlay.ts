// Paints classes over a photo. A pixel's channels lie in one vector, whose spare lane is written over by the next.
import { FIRST, OVERLAY_CLASSES, OVERLAY_PAINTS, OVERLAY_PHOTO, OVERLAY_RGB, SECOND } from "../layout";

export function paintClasses(count: i32, opacity: f32): void {
  const zero = f32x4.splat(0);
  let pixel = 0;
  do {
    const paint = OVERLAY_PAINTS + 24 * <i32>load<u8>(pixel, OVERLAY_CLASSES);
    // A missing pixel's chances are NaN.
    const under = f32x4.pmax(zero, v128.load32_splat(4 * pixel, FIRST));
    const over = f32x4.pmax(zero, v128.load32_splat(4 * pixel, SECOND));
    const byLarger = f32x4.mul(f32x4.pmax(under, over), v128.load32_splat(paint, 16));
    const byBoth = f32x4.mul(f32x4.add(under, over), v128.load32_splat(paint, 20));
    const cover = f32x4.add(v128.load32_splat(paint, 12), f32x4.add(byLarger, byBoth));
    const at = OVERLAY_PHOTO + 12 * pixel;
    const grey = <f32>0.299 * load<f32>(at) + <f32>0.587 * load<f32>(at, 4) + <f32>0.114 * load<f32>(at, 8);
    const pale = f32x4.add(f32x4.mul(v128.load(at), f32x4.splat(1 - opacity)), f32x4.splat(grey * opacity));
    const mixed = f32x4.add(pale, f32x4.mul(cover, f32x4.sub(v128.load(paint), pale)));
    // Adding 2²³ leaves the nearest whole number in the lowest byte.
    const rounded = f32x4.add(mixed, f32x4.splat(8388608));
    const bytes = v128.shuffle<u8>(rounded, rounded, 0, 4, 8, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    v128.store32_lane(3 * pixel, bytes, 0, OVERLAY_RGB);
  } while (++pixel < count);
}
