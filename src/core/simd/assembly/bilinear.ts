// Reads a map between its pixels, at four places at once.
import { multiplyAdd } from "./maths";

/** Between the pixels at four addresses and those to their right. */
function mixAcross(addresses: v128, fractions: v128): v128 {
  const first = v128.load64_lane(
    i32x4.extract_lane(addresses, 1),
    v128.load64_zero(i32x4.extract_lane(addresses, 0)),
    1,
  );
  const second = v128.load64_lane(
    i32x4.extract_lane(addresses, 3),
    v128.load64_zero(i32x4.extract_lane(addresses, 2)),
    1,
  );
  const left = v128.shuffle<f32>(first, second, 0, 2, 4, 6);
  return multiplyAdd(fractions, f32x4.sub(v128.shuffle<f32>(first, second, 1, 3, 5, 7), left), left);
}

/** `map` is its address and `row` a row's bytes, in every lane. The places lie inside, short of the last row and column. */
export function sampled(map: v128, row: v128, x: v128, y: v128): v128 {
  const left = f32x4.trunc(x);
  const top = f32x4.trunc(y);
  const corners = i32x4.add(
    i32x4.add(map, i32x4.mul(i32x4.trunc_sat_f32x4_s(top), row)),
    i32x4.shl(i32x4.trunc_sat_f32x4_s(left), 2),
  );
  const upper = mixAcross(corners, f32x4.sub(x, left));
  const lower = mixAcross(i32x4.add(corners, row), f32x4.sub(x, left));
  return multiplyAdd(f32x4.sub(y, top), f32x4.sub(lower, upper), upper);
}
