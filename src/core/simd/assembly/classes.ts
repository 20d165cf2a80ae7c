// The classes of verdict/classes.ts, a byte a pixel. They are found in float64, as they are there.
import { FIRST, PixelClass, SECOND } from "../layout";

function pairAt(block: i32, pixel: i32): v128 {
  return f64x2.promote_low_f32x4(v128.load64_zero(block + 4 * pixel));
}

function choose(condition: v128, chosen: PixelClass, otherwise: v128): v128 {
  return v128.bitselect(i8x16.splat(<i8>chosen), otherwise, condition);
}

function storePair(pixel: i32, classes: v128): void {
  v128.store8_lane(pixel, classes, 0, FIRST);
  v128.store8_lane(pixel, classes, 8, FIRST + 1);
}

export function classifyChances(count: i32, flag: f64, clear: f64): void {
  const flags = f64x2.splat(flag);
  for (let pixel = 0; pixel < count; pixel += 2) {
    const under = pairAt(FIRST, pixel);
    const over = pairAt(SECOND, pixel);
    const wrong = f64x2.add(under, over);
    let classes = choose(f64x2.gt(wrong, flags), PixelClass.doubtful, i8x16.splat(<i8>PixelClass.cannotTell));
    classes = choose(f64x2.lt(wrong, f64x2.splat(clear)), PixelClass.right, classes);
    classes = choose(f64x2.gt(over, flags), PixelClass.over, classes);
    classes = choose(f64x2.gt(under, flags), PixelClass.under, classes);
    storePair(pixel, choose(f64x2.ne(under, under), PixelClass.missing, classes));
  }
}

export function classifyErrors(count: i32, threshold: f64, inMetres: bool): void {
  for (let pixel = 0; pixel < count; pixel += 2) {
    const prediction = pairAt(FIRST, pixel);
    const metres = f64x2.sub(prediction, pairAt(SECOND, pixel));
    const exact = inMetres ? metres : f64x2.div(f64x2.mul(metres, f64x2.splat(100)), prediction);
    const error = f64x2.promote_low_f32x4(f32x4.demote_f64x2_zero(exact));
    let classes = choose(f64x2.gt(error, f64x2.splat(threshold)), PixelClass.over, i8x16.splat(<i8>PixelClass.right));
    classes = choose(f64x2.lt(error, f64x2.splat(-threshold)), PixelClass.under, classes);
    storePair(pixel, choose(f64x2.ne(error, error), PixelClass.missing, classes));
  }
}
