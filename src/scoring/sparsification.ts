// How well the detector ranks a frame's pixels by their error: AUSE and AURG.
import { BLOCK, BUCKET_COUNTS, BUCKET_SUMS, BUCKETS, SECOND } from "../core/simd/layout.ts";
import { inBlocks, simd } from "../core/simd/simd.ts";

/** The curves have a point for 0, 2, … 98 % of the pixels removed, and a last one of 0 at 100 %. */
const STEPS = 50;

/** The shares of pixels removed: the curves' x axis. */
export const REMOVED_SHARES = Array.from({ length: STEPS + 1 }, (_, step) => step / STEPS);

/** AbsRel on what is left after the pixels ranked worst are removed, as mono-uncertainty scores a ranking. */
export interface Sparsification {
  readonly method: readonly number[];
  /** The same when ranked by the true error. */
  readonly oracle: readonly number[];
}

export interface RankingScores {
  readonly ause: number;
  readonly aurg: number;
  /** AURG / (AURG + AUSE); null where there is no error to rank. */
  readonly oracleShare: number | null;
}

/** Both hold one value of 0 or more for each of at least one pixel. Higher ranks are removed first. */
export function sparsify(errors: Float32Array, ranks: Float32Array): Sparsification {
  return { method: curve(errors, ranks), oracle: curve(errors, errors) };
}

const SAMPLE = 509;
const counts = new Int32Array(simd.memory.buffer, BUCKET_COUNTS, BUCKETS);
const sums = new Float64Array(simd.memory.buffer, BUCKET_SUMS, BUCKETS);
const picked = new Int32Array(simd.memory.buffer, SECOND, BLOCK);

/**
 * The mean of the values with the lowest ranks, at each step. Equal ranks keep their order. The values are summed in
 * buckets of ranks, and only the few buckets in which a step ends are sorted.
 */
function curve(values: Float32Array, ranks: Float32Array): number[] {
  // A non-negative float's bits sort as it does.
  const keys = new Uint32Array(ranks.buffer, ranks.byteOffset, ranks.length);
  const { origin, shift } = bucketsFor(keys);
  counts.fill(0);
  sums.fill(0);
  inBlocks([ranks, values], (count, filling) => simd.addToBuckets(count - filling, origin, shift));
  let [bucket, before, sum] = [0, 0, 0];
  const cuts = Array.from({ length: STEPS }, (_, step) => {
    const end = Math.ceil((values.length * (step + 1)) / STEPS);
    for (; before + counts[bucket] < end; before += counts[bucket++]) sum += sums[bucket];
    return { bucket, end, sum, taken: end - before };
  });

  // Where each such bucket's pairs of index and rank start. The native sort orders them, packed in 64 bits.
  const starts = new Int32Array(BUCKETS);
  let total = 0;
  for (const cut of new Set(cuts.map((cut) => cut.bucket))) {
    [starts[cut], total, counts[cut]] = [total, total + counts[cut], -1];
  }
  const pairs = new BigUint64Array(total);
  const words = new Uint32Array(pairs.buffer);
  let next = 0;
  inBlocks([ranks], (count, filling, start) => {
    for (let k = 0, found = simd.pickMarked(count - filling, origin, shift); k < found; k++) {
      words[next++] = start + picked[k];
      words[next++] = keys[start + picked[k]];
    }
  });
  pairs.sort();
  const means = cuts.map((cut) => {
    let kept = cut.sum;
    for (let k = starts[cut.bucket], end = k + cut.taken; k < end; k++) kept += values[words[2 * k]];
    return kept / cut.end;
  });
  return [...means.reverse(), 0];
}

/** The buckets span a sample of the keys but for its very least, since one error of 0 would widen them all. */
function bucketsFor(keys: Uint32Array) {
  const sample = new Uint32Array(SAMPLE).map((_, i) => keys[Math.floor(((i + 0.5) * keys.length) / SAMPLE)]).sort();
  const origin = sample[SAMPLE >> 7];
  return { origin, shift: Math.max(Math.clz32(BUCKETS - 1) - Math.clz32(sample[SAMPLE - 1] - origin), 0) };
}

export function rankingScores({ method, oracle }: Sparsification): RankingScores {
  const area = (points: readonly number[]) => (points.reduce((sum, point) => sum + point) - points[0] / 2) / STEPS;
  return withOracleShare(area(method) - area(oracle), method[0] - area(method));
}

export function withOracleShare(ause: number, aurg: number): RankingScores {
  return { ause, aurg, oracleShare: ause + aurg > 0 ? aurg / (ause + aurg) : null };
}
