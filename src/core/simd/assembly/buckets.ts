// Sorts values into buckets of their ranks. A float32 that is not below 0 sorts as its bits do.
import { BUCKET_COUNTS, BUCKET_SUMS, BUCKETS, FIRST, SECOND, THIRD } from "../layout";

/** Leaves each rank's bucket in the third block. The buckets at the ends take all beyond them. */
function findBuckets(count: i32, origin: i32, shift: i32): void {
  for (let at = 0; at < 4 * count; at += 16) {
    const bucket = i32x4.shr_s(i32x4.sub(v128.load(at, FIRST), i32x4.splat(origin)), shift);
    v128.store(at, i32x4.min_s(i32x4.max_s(bucket, i32x4.splat(0)), i32x4.splat(BUCKETS - 1)), THIRD);
  }
}

function addTo(at: i32): void {
  const bucket = load<i32>(at, THIRD);
  store<i32>(bucket << 2, load<i32>(bucket << 2, BUCKET_COUNTS) + 1, BUCKET_COUNTS);
  store<f64>(bucket << 3, load<f64>(bucket << 3, BUCKET_SUMS) + <f64>load<f32>(at, SECOND), BUCKET_SUMS);
}

export function addToBuckets(count: i32, origin: i32, shift: i32): void {
  findBuckets(count, origin, shift);
  // Neighbours share a bucket, and each would wait for the one before, so four stretches take turns.
  const stretch = count & ~3;
  for (let at = 0; at < stretch; at += 4) {
    addTo(at);
    addTo(at + stretch);
    addTo(at + 2 * stretch);
    addTo(at + 3 * stretch);
  }
  for (let at = 4 * stretch; at < 4 * count; at += 4) addTo(at);
}

export function pickMarked(count: i32, origin: i32, shift: i32): i32 {
  findBuckets(count, origin, shift);
  let end = 0;
  for (let pixel = 0; pixel < count; pixel++) {
    if (load<i32>(load<i32>(pixel << 2, THIRD) << 2, BUCKET_COUNTS) >= 0) continue;
    store<i32>(end, pixel, SECOND);
    end += 4;
  }
  return end >> 2;
}
