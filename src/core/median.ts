// The exact median of a large array, with no sort.
import { joinArrays } from "./join-arrays.ts";
import { inBlocks, leftInBlock, simd, sumsOf } from "./simd/simd.ts";

/** Fewer values than this are not worth a sample. */
const FEW = 8192;

/** As NumPy's: the mean of the two middle values where the count is even. The values hold no NaN, and are not changed. */
export function median(values: Float32Array): number {
  return medianOfParts([values]);
}

/** The same for the values of several arrays together. */
export function medianOfParts(parts: readonly Float32Array[]): number {
  const count = parts.reduce((sum, { length }) => sum + length, 0);
  if (count === 0) return Number.NaN;
  const { work, middle } = nearMiddle(parts, count) ?? { work: joinArrays(Float32Array, parts), middle: count >> 1 };
  partitionAt(work, middle);
  if (count % 2 === 1) return work[middle];
  let lower = work[0];
  for (let i = 1; i < middle; i++) if (work[i] > lower) lower = work[i];
  return (lower + work[middle]) / 2;
}

/** The few values that a sample puts near the median, and its rank among them. Undefined where the sample misleads. */
function nearMiddle(parts: readonly Float32Array[], count: number) {
  if (count < FEW) return undefined;
  const half = Math.max(Math.ceil(Math.sqrt(count)), 256);
  const sample = new Float32Array(2 * half);
  for (let i = 0, part = 0, start = 0; i < sample.length; i++) {
    // Steps that vary by the golden ratio, unlike even ones, never keep to a few of a map's columns.
    const place = Math.floor(((i + (Math.imul(i, 0x9e3779b9) >>> 0) / 2 ** 32) * count) / sample.length);
    while (place >= start + parts[part].length) start += parts[part++].length;
    sample[i] = parts[part][place - start];
  }
  // In ranks of the sample: three standard deviations of its median's.
  const margin = Math.ceil(1.5 * Math.sqrt(sample.length));
  const high = partitionAt(sample, half + margin);
  const low = partitionAt(sample.subarray(0, half + margin), half - margin);
  const work = new Float32Array(count >> 2);
  let found = 0;
  const [below] = sumsOf(() => {
    for (const values of parts) {
      inBlocks([values], (size) => {
        const near = leftInBlock(0, simd.packRange(size, low, high));
        if (found + near.length <= work.length) work.set(near, found);
        found += near.length;
      });
    }
  });
  const middle = (count >> 1) - below;
  return found <= work.length && middle >= 1 && middle < found ? { work: work.subarray(0, found), middle } : undefined;
}

/** Hoare's selection: puts the value of that rank in its place, with none larger before it, and returns it. */
function partitionAt(values: Float32Array, rank: number): number {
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
  return values[rank];
}
