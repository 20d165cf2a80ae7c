// Functions on four floats at once, for these loops and for the network's kernels.
// Call them in `do` loops: V8 makes their constants anew on every round of a `for`.

/** a · b + c */
export function multiplyAdd(a: v128, b: v128, c: v128): v128 {
  return ASC_FEATURE_RELAXED_SIMD ? f32x4.relaxed_madd(a, b, c) : f32x4.add(f32x4.mul(a, b), c);
}

export function horner(sum: v128, x: v128, coefficient: f32): v128 {
  return multiplyAdd(sum, x, f32x4.splat(coefficient));
}

/** For x ≤ 88. It stops at e⁻⁶⁰, as products with subnormal numbers are slow. */
export function exp(x: v128): v128 {
  const power = f32x4.mul(f32x4.pmax(x, f32x4.splat(-60)), f32x4.splat(Mathf.LOG2E));
  const whole = f32x4.nearest(power);
  const rest = f32x4.mul(f32x4.sub(power, whole), f32x4.splat(Mathf.LN2));
  let series = horner(f32x4.splat(1.0 / 720), rest, 1.0 / 120);
  series = horner(horner(horner(series, rest, 1.0 / 24), rest, 1.0 / 6), rest, 0.5);
  series = horner(horner(series, rest, 1), rest, 1);
  // Adding 2²³ + 127 leaves the biased exponent in the lowest bits.
  return f32x4.mul(series, i32x4.shl(f32x4.add(whole, f32x4.splat(8388735)), 23));
}

/** For any x. It stops at e⁸⁰. */
export function boundedExp(x: v128): v128 {
  return exp(f32x4.pmin(x, f32x4.splat(80)));
}

export function sigmoid(x: v128): v128 {
  return f32x4.div(f32x4.splat(1), f32x4.add(f32x4.splat(1), boundedExp(f32x4.neg(x))));
}

/** NaN unless x is above 0. The series is that of 2 · artanh((m − 1) / (m + 1)), for a mantissa m within √2 of 1. */
export function log(x: v128): v128 {
  const exponent = i32x4.shr_s(i32x4.sub(x, f32x4.splat(Mathf.SQRT1_2)), 23);
  const mantissa = i32x4.sub(x, i32x4.shl(exponent, 23));
  const s = f32x4.div(f32x4.sub(mantissa, f32x4.splat(1)), f32x4.add(mantissa, f32x4.splat(1)));
  const square = f32x4.mul(s, s);
  const series = horner(horner(horner(f32x4.splat(2.0 / 7), square, 2.0 / 5), square, 2.0 / 3), square, 2);
  const result = multiplyAdd(f32x4.convert_i32x4_s(exponent), f32x4.splat(Mathf.LN2), f32x4.mul(series, s));
  // A lane with every bit set is a NaN.
  return v128.or(result, v128.not(f32x4.gt(x, f32x4.splat(0))));
}

/** Half floats, one to a lane, as float32. */
export function widenFour(codes: v128): v128 {
  const size = v128.and(codes, i32x4.splat(0x7fff));
  const shifted = i32x4.shl(size, 13);
  // A half below the least normal one comes out as a float32 below its own, and the product mends both kinds.
  const finite = f32x4.mul(shifted, i32x4.splat((127 + 112) << 23));
  const special = v128.and(i32x4.gt_s(size, i32x4.splat(0x7bff)), i32x4.splat(0x7f800000));
  return v128.or(v128.or(finite, special), i32x4.shl(v128.xor(codes, size), 16));
}
