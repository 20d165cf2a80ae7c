// The probabilities and the median error that follow from a logistic distribution, as error-field.ts defines them.
import { FIRST, SECOND, THIRD } from "../layout";
import { boundedExp, log, sigmoid } from "./maths";

export function predictErrors(count: i32, threshold: f32, inMetres: bool): void {
  const ones = f32x4.splat(1);
  let at = 0;
  do {
    const centre = v128.load(at, FIRST);
    const scale = v128.load(at, SECOND);
    const depth = v128.load(at, THIRD);
    const unit = inMetres ? depth : f32x4.splat(100);
    const relative = f32x4.div(f32x4.splat(threshold), unit);
    const under = sigmoid(f32x4.div(f32x4.sub(centre, log(f32x4.add(ones, relative))), scale));
    const over = sigmoid(f32x4.div(f32x4.sub(log(f32x4.sub(ones, relative)), centre), scale));
    const known = f32x4.gt(depth, f32x4.splat(0));
    const missing = f32x4.splat(f32.NaN);
    v128.store(at, v128.bitselect(under, missing, known), FIRST);
    v128.store(at, v128.bitselect(v128.and(over, f32x4.lt(relative, ones)), missing, known), SECOND);
    v128.store(at, v128.bitselect(f32x4.mul(f32x4.sub(ones, boundedExp(centre)), unit), missing, known), THIRD);
    at += 16;
  } while (at < 4 * count);
}
