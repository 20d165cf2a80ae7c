// Functions on four floats at once that only the kernels use.
import { exp, horner, multiplyAdd } from "../../../../core/simd/assembly/maths";

/** max(x, 0) − |x| · erfc(|x| / √2) / 2, with erfc from Abramowitz and Stegun, 7.1.26. */
export function gelu(x: v128): v128 {
  const size = f32x4.abs(x);
  const t = f32x4.div(f32x4.splat(1), horner(f32x4.splat(0.3275911 * Mathf.SQRT1_2), size, 1));
  let series = horner(horner(f32x4.splat(1.061405429), t, -1.453152027), t, 1.421413741);
  series = f32x4.mul(horner(horner(series, t, -0.284496736), t, 0.254829592), t);
  const erfc = f32x4.mul(series, exp(f32x4.mul(f32x4.mul(x, x), f32x4.splat(-0.5))));
  return multiplyAdd(f32x4.mul(size, f32x4.splat(-0.5)), erfc, f32x4.pmax(x, f32x4.splat(0)));
}

export function sumOfLanes(v: v128): f32 {
  return f32x4.extract_lane(v, 0) + f32x4.extract_lane(v, 1) + f32x4.extract_lane(v, 2) + f32x4.extract_lane(v, 3);
}

export function largestLane(v: v128): f32 {
  const first = max(f32x4.extract_lane(v, 0), f32x4.extract_lane(v, 1));
  return max(first, max(f32x4.extract_lane(v, 2), f32x4.extract_lane(v, 3)));
}
