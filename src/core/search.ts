// Binary search.

/** The place of the last item whose key is at most `value`, or -1. */
export function lastUpTo<T>(sorted: readonly T[], value: number, keyOf: (item: T) => number = Number): number {
  let [low, high] = [-1, sorted.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (keyOf(sorted[middle]) <= value) low = middle;
    else high = middle;
  }
  return low;
}
