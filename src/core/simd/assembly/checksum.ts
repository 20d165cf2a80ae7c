// A quick checksum.
import { FIRST } from "../layout";
import { sumOfIntegers } from "./lanes";

/** Each word counts an odd number of times, by its place, so that no change to one word goes unseen. */
export function sumWords(count: i32): i32 {
  let sums = i32x4.splat(0);
  let sumsOfSums = sums;
  for (let at = 0; at < 4 * count; at += 16) {
    sums = i32x4.add(sums, v128.load(at, FIRST));
    sumsOfSums = i32x4.add(sumsOfSums, sums);
  }
  return sumOfIntegers(i32x4.mul(i32x4.add(sums, i32x4.shl(sumsOfSums, 1)), i32x4(1, 3, 5, 7)));
}
