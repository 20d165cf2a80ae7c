// The per-pixel loops that a set spends its time in, as WebAssembly SIMD.
import { BINARY } from "./binary.js";
import { BLOCK, FIRST, type Mixed, SECOND, STEP, SUMS } from "./layout.ts";

interface Loops {
  readonly memory: WebAssembly.Memory;
  /** In the first block: divides what lies strictly between the two, and makes the rest NaN. */
  keepBetween(count: number, low: number, high: number, divisor: number): void;
  /** In the first block: clamps, and makes NaN what is NaN in the second. */
  clampKnown(count: number, low: number, high: number): void;
  /** In the first block: makes this value NaN. */
  dropEqual(count: number, code: number): void;
  /** In the first block: how many are not NaN. */
  countKnown(count: number): number;
  /** Of the first block's numbers and `soFar`. */
  least(count: number, soFar: number): number;
  greatest(count: number, soFar: number): number;
  /** For x and y, each less its origin: adds to the sums of x, y, x², x · y and y². */
  sumProducts(count: number, x0: number, y0: number): void;
  /** Moves the pairs whose first is a number and whose second is above 0 to the front, and counts them. */
  packPairs(count: number): number;
  /** For predictions, truth and a third block: leaves the relative error and the third's value where there is truth. */
  packErrors(count: number): number;
  /** As `packPairs`, for the first block's values from `low` to `high`. It adds the count of those below to the first sum. */
  packRange(count: number, low: number, high: number): number;
  /** The same for x and y that a line misses by at most `band` · y. Of those it passes above, and then below, it sums 1, 1 / y and x / y. */
  packBand(count: number, alpha: number, beta: number, band: number): number;
  /** Adds the relative errors of a new line at the points outside that band which it puts on their other side. */
  sumCrossings(count: number, alpha: number, beta: number, band: number, newAlpha: number, newBeta: number): void;
  /** For predictions, which it clamps, and truth strictly between the same limits: adds to the sums in the order that `clampedMetrics` names. */
  sumErrors(count: number, low: number, high: number): void;
  /** For the same from pixel `start` on, with the truth round them at `OTHER_ROWS` and `OWN_ROW`: adds to `PLACE_SUMS`. */
  sumByPlace(count: number, start: number, width: number, edgeRatio: number, low: number, high: number): void;
  /** For x and references: adds the relative and the squared errors of α · x + β, clamped and perhaps inverted. */
  scoreClamped(count: number, alpha: number, beta: number, low: number, high: number, inverse: boolean): void;
  /** For x and references: leaves the summed relative errors of each α · (x − centre) + β. Filling adds 1 a pixel. */
  scoreLines(count: number, lines: number, centre: number): void;
  /** With two rows of a source in the blocks: resizes both to the columns at `LOWS`, `HIGHS` and `FRACTIONS`. */
  stretchRows(columns: number): void;
  /** Leaves the row that lies this far from the first of those two to the second at `RESIZED`. */
  mixRows(columns: number, fraction: number): void;
  /** Adds the bytes at `SOURCE_ROW` to the float32 at two addresses, by a weight for each. */
  spreadBytes(count: number, upper: number, upperWeight: number, lower: number, lowerWeight: number): void;
  /** The same for float32. Gives 1 if it met a hole, or for logs a value that is not above 0. */
  spreadFloats(
    count: number,
    upper: number,
    upperWeight: number,
    lower: number,
    lowerWeight: number,
    mixed: Mixed,
  ): number;
  /** Leaves at `RESIZED` what `COLUMN_TAPS` make of the row at this address. */
  mixColumns(sums: number, columns: number, channels: number): void;
  /** At `PIXEL_ROWS`: fills `first` and `second`, for a row that lies so far between its cells and between its greys. */
  enlargeRow(columns: number, down: number, greyDown: number): void;
  /** Replaces centres, scales and depths in the three blocks by the chances of too near and too far, and the error. */
  predictErrors(count: number, threshold: number, inMetres: boolean): void;
  /** For the chances of too near and too far: leaves each pixel's `PixelClass` in the first block, as a byte. */
  classifyChances(count: number, flag: number, clear: number): void;
  /** The same for predictions and truth. */
  classifyErrors(count: number, threshold: number, inMetres: boolean): void;
  /** For ranks and values, with no filling: adds to `BUCKET_COUNTS` and `BUCKET_SUMS`. */
  addToBuckets(count: number, origin: number, shift: number): void;
  /** For ranks: lists in the second block, as int32, those whose bucket has a count below 0, and counts them. */
  pickMarked(count: number, origin: number, shift: number): number;
  /** At `STRIPE_DATA`: replaces filtered rows of 16-bit grey by their samples. Stripes come in order. */
  unfilterStripe(width: number, isFirst: boolean): void;
  /** For the chances of too near and too far, and the rest at `OVERLAY_PHOTO`: pales the photo, and paints on it. */
  paintClasses(count: number, opacity: number): void;
  /** A checksum of the first block's 32-bit words. */
  sumWords(count: number): number;
  /** Takes the second block's bytes from the first's. */
  subtractBytes(count: number): void;
  /** Leaves a row of float32 at `COVARIANCES` for each of the `SPOTS`, with one number for each of the `MEMBERS`. */
  covariances(spots: number, members: number, withTrend: boolean): void;
  /** In the first block: makes each byte the sum of those up to it, each less 128, and of `before`. */
  sumDifferences(count: number, before: number): void;
  /** Leaves in the first block the second's first `count` bytes, each followed by the one that lies `count` after it. */
  interleaveBytes(count: number): void;
  /** Leaves the second block's half floats in the first, as float32. */
  widenHalves(count: number): void;
  /** Fills the block at this address from the 16-bit integers in its second half. */
  widenShorts(block: number, count: number): void;
  /** Leaves the RGB of `CHANNEL_ROWS` in the first block. The steps are the bytes from four pixels to the next four. */
  mixColours(count: number, firstStep: number, otherStep: number): void;
  /** Leaves the second block's RGBA pixels in the first, as RGB. */
  dropAlpha(count: number): void;
  /** The other way round. */
  addAlpha(count: number): void;
  /** In the first block: adds the second, so many times. */
  addTimes(count: number, times: number): void;
  /** In the first block: x · factor + shift. */
  scaleAndShift(count: number, factor: number, shift: number): void;
  /** In the first block: |x − from| + least. */
  distances(count: number, from: number, least: number): void;
  /** In the first block: x · factor · (y / unit) to that power. */
  timesPower(count: number, factor: number, unit: number, power: number): void;
  /** In the first block: √(x² + by²). */
  widen(count: number, by: number): void;
  /** For a weak map's spreads and a good one's: leaves the verdict's, as `blended` tells. */
  blendSpreads(count: number, floor: number, weakRisk: number, doubt: number, support: number): void;
  /** Adds √(x² + (factor · y)²) to the first sum, where that is a number. */
  sumLengths(count: number, factor: number): void;
  /** In the first block: `toDepth`. */
  alignDepths(count: number, alpha: number, beta: number, inverse: boolean, near: number, far: number): void;
  /** At `DESCRIPTORS`: leaves one's distance from each of the first `count` in the first block, as int32. */
  differingBits(one: number, count: number): void;
}

export const COMPILED = new WebAssembly.Module(BINARY);
export const simd = new WebAssembly.Instance(COMPILED).exports as unknown as Loops;

export function floatsAt(address: number, count: number): Float32Array {
  return new Float32Array(simd.memory.buffer, address, count);
}

const BLOCKS = [FIRST, SECOND].map((address) => floatsAt(address, BLOCK));
const SHORTS = new Uint16Array(simd.memory.buffer, FIRST, 4 * BLOCK);
const sums = new Float64Array(simd.memory.buffer, SUMS, 16);

interface Numbers extends ArrayLike<number> {
  subarray(start: number, end: number): ArrayLike<number>;
}

/**
 * Copies one or two arrays of one length to the blocks, a part at a time, and runs `loop` on each part. Its `count`
 * takes in a `filling` of NaN at the end. What the loop leaves in the first block goes to `output`.
 */
export function inBlocks(
  inputs: readonly Numbers[],
  loop: (count: number, filling: number, start: number) => void,
  output?: Float32Array,
): void {
  const { length } = inputs[0];
  for (let start = 0; start < length; start += BLOCK) {
    const size = Math.min(length - start, BLOCK);
    const count = Math.ceil(size / STEP) * STEP;
    for (let i = 0; i < inputs.length; i++) {
      fillBlock(BLOCKS[i], inputs[i].subarray(start, start + size));
      if (count > size) BLOCKS[i].fill(Number.NaN, size, count);
    }
    loop(count, count - size, start);
    output?.set(size === BLOCK ? BLOCKS[0] : BLOCKS[0].subarray(0, size), start);
  }
}

/** A browser's own `set` converts 16-bit numbers several times slower than this. */
function fillBlock(block: Float32Array, values: ArrayLike<number>): void {
  if (values instanceof Uint16Array) {
    SHORTS.set(values, (block.byteOffset - FIRST) / 2 + BLOCK);
    simd.widenShorts(block.byteOffset, values.length);
  } else block.set(values);
}

/** The same as `inBlocks`, into a new map. */
export function mapInBlocks(inputs: readonly Numbers[], loop: (count: number) => void): Float32Array {
  const output = new Float32Array(inputs[0].length);
  inBlocks(inputs, loop, output);
  return output;
}

/** The same as `inBlocks` for a loop that leaves a byte for each value. */
export function bytesInBlocks(inputs: readonly Numbers[], loop: (count: number) => void): Uint8Array {
  const [left, bytes] = [new Uint8Array(simd.memory.buffer, FIRST, BLOCK), new Uint8Array(inputs[0].length)];
  inBlocks(inputs, (count, filling, start) => {
    loop(count);
    bytes.set(left.subarray(0, count - filling), start);
  });
  return bytes;
}

/** How many of the values, as float32, lie from `low` to `high`. */
export function countBetween(values: Numbers, low: number, high: number): number {
  let found = 0;
  inBlocks([values], (count) => (found += simd.packRange(count, low, high)));
  return found;
}

/** A view of the start of a block, which holds until the next loop. */
export function leftInBlock(block: 0 | 1, count: number): Float32Array {
  return BLOCKS[block].subarray(0, count);
}

/** The sums that the loops add to while `work` runs. They hold until the next call. */
export function sumsOf(work: () => void): Float64Array {
  sums.fill(0);
  work();
  return sums;
}
