/** As NumPy's: the mean of the two middle values where the count is even. The values hold no NaN, and are not changed. */
export function median(values: Float32Array): number {
  if (values.length === 0) return Number.NaN;
  const work = values.slice();
  const middle = work.length >> 1;
  partitionAt(work, middle);
  if (work.length % 2 === 1) return work[middle];
  let lower = work[0];
  for (let i = 1; i < middle; i++) if (work[i] > lower) lower = work[i];
  return (lower + work[middle]) / 2;
}

/** Hoare's selection: puts the value of that rank in its place, with none larger before it. */
function partitionAt(values: Float32Array, rank: number): void {
  let low = 0;
  let high = values.length - 1;
  while (low < high) {
    const pivot = values[rank];
    let i = low;
    let j = high;
    while (i <= j) {
      while (values[i] < pivot) i++;
      while (values[j] > pivot) j--;
      if (i > j) break;
      const swapped = values[i];
      values[i++] = values[j];
      values[j--] = swapped;
    }
    if (j < rank) low = i;
    if (rank < i) high = j;
  }
}
