// The quantiles of a sample.

/** The finite values at the nearest ranks, or NaN where there is none. It sorts, so give it a sample of a large map. */
export function quantiles(values: ArrayLike<number>, ...shares: number[]): number[] {
  const finite = new Float64Array(values.length);
  let count = 0;
  for (let i = 0; i < values.length; i++) if (Number.isFinite(values[i])) finite[count++] = values[i];
  const sorted = finite.subarray(0, count).sort();
  return shares.map((share) => sorted[Math.round(share * (sorted.length - 1))] ?? Number.NaN);
}
