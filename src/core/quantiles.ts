// The quantiles of a sample.

/** The finite values at the nearest ranks, or NaN where there is none. It sorts, so give it a sample of a large map. */
export function quantiles(values: ArrayLike<number>, ...shares: number[]): number[] {
  // NaN comes last.
  const all = new Float64Array(values).sort();
  const sorted = all.subarray(all.findIndex(Number.isFinite), all.findLastIndex(Number.isFinite) + 1);
  return shares.map((share) => sorted[Math.round(share * (sorted.length - 1))] ?? Number.NaN);
}
