// OpenEXR's Huffman code, which PIZ and DWA use.
import { viewOf } from "../bytes.ts";

const HEADER_BYTES = 20;
const LONGEST_CODE = 58;
const LONG_ZERO_RUN = 63;
const SYMBOLS = 65_537;
/** Codes up to this long are found in one step. */
const TABLE_BITS = 16;
const SHORT_BITS = 11;
/** Reading may run this many bytes past the end before that is noticed. */
const PADDING = 16;

/** Codes of one length are consecutive numbers in the order of their symbols, and longer codes take the smaller ones. */
interface Code {
  /** By length: the first code, how many there are, and where their entries start. */
  readonly firsts: Float64Array;
  readonly counts: Int32Array;
  readonly offsets: Int32Array;
  /** Each is a symbol × 64 + the length of its code. */
  readonly sorted: Int32Array;
}

/** For the stream being read, by its next bits: the entry, or 0 where the code is longer or short. */
const table = new Int32Array(2 ** TABLE_BITS);
/** The same for the shortest codes. It fits in the fastest cache. */
const shortTable = new Int32Array(2 ** SHORT_BITS);

/** At least 25 bits from a position, at the top of the result. */
const peek = (view: DataView, bit: number) => view.getInt32(bit >>> 3) << (bit & 7);

/** Undefined unless the stream holds exactly `count` values. */
export function decodeHuffman(stream: Uint8Array, count: number): Uint16Array | undefined {
  if (stream.length < HEADER_BYTES) return undefined;
  const padded = new Uint8Array(stream.length + PADDING);
  padded.set(stream);
  const view = viewOf(padded);
  const [first, last, , dataBits] = [0, 4, 8, 12].map((offset) => view.getUint32(offset, true));
  if (last >= SYMBOLS) return undefined;
  const entries: number[] = [];
  let bit = 8 * HEADER_BYTES;
  for (let symbol = first; symbol <= last && bit < 8 * stream.length; symbol++) {
    const length = peek(view, bit) >>> 26;
    if (length === LONG_ZERO_RUN) symbol += (peek(view, bit + 6) >>> 24) + 5;
    else if (length > LONGEST_CODE) symbol += length - LONGEST_CODE;
    else if (length > 0) entries.push(64 * symbol + length);
    bit += length === LONG_ZERO_RUN ? 14 : 6;
  }
  const start = Math.ceil(bit / 8) * 8;
  if (start + dataBits > 8 * stream.length) return undefined;
  return decodeValues(view, start, start + dataBits, codeOf(entries), last, new Uint16Array(count));
}

/** Also fills the tables. */
function codeOf(entries: readonly number[]): Code {
  const [counts, offsets] = [new Int32Array(LONGEST_CODE + 1), new Int32Array(LONGEST_CODE + 1)];
  const firsts = new Float64Array(LONGEST_CODE + 1);
  for (const entry of entries) counts[entry & 63]++;
  for (let length = LONGEST_CODE; length > 1; length--) {
    firsts[length - 1] = Math.floor((firsts[length] + counts[length]) / 2);
    offsets[length - 1] = offsets[length] + counts[length];
  }
  const [sorted, placed] = [new Int32Array(entries.length), new Int32Array(LONGEST_CODE + 1)];
  table.fill(0);
  shortTable.fill(0);
  for (const entry of entries) {
    const length = entry & 63;
    const rank = placed[length]++;
    sorted[offsets[length] + rank] = entry;
    if (length > TABLE_BITS) continue;
    const [own, bits] = length > SHORT_BITS ? [table, TABLE_BITS] : [shortTable, SHORT_BITS];
    const span = 1 << (bits - length);
    const from = (firsts[length] + rank) * span;
    if (span === 1) own[from] = entry;
    else own.fill(entry, from, from + span);
  }
  return { firsts, counts, offsets, sorted };
}

/** The entry, or 0 for bits that are no code. */
function longCode(view: DataView, bit: number, { firsts, counts, offsets, sorted }: Code): number {
  let code = peek(view, bit) >>> (32 - TABLE_BITS);
  for (let length = TABLE_BITS + 1; length <= LONGEST_CODE; length++) {
    code = 2 * code + (peek(view, bit + length - 1) >>> 31);
    const rank = code - firsts[length];
    if (rank >= 0 && rank < counts[length]) return sorted[offsets[length] + rank];
  }
  return 0;
}

/** The symbol `repeat` is followed by a byte that says how often the value before it comes again. */
function decodeValues(view: DataView, start: number, end: number, code: Code, repeat: number, values: Uint16Array) {
  let bit = start;
  let written = 0;
  while (bit < end && written < values.length) {
    const next = peek(view, bit);
    const entry =
      shortTable[next >>> (32 - SHORT_BITS)] || table[next >>> (32 - TABLE_BITS)] || longCode(view, bit, code);
    if (entry === 0) return undefined;
    bit += entry & 63;
    if (entry >> 6 !== repeat) {
      values[written++] = entry >> 6;
      continue;
    }
    const times = peek(view, bit) >>> 24;
    values.fill(values[written - 1], written, written + times);
    written += times;
    bit += 8;
  }
  return bit === end && written === values.length ? values : undefined;
}
