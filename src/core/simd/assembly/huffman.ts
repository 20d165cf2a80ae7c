// DEFLATE's prefix codes (RFC 1951, 3.2.2). A decoded entry is a symbol times 16 plus its length in bits, or 0 for none.

const QUICK_BITS = 10;
const LONGEST = 15;
/** A code is an entry for each pattern of `QUICK_BITS`, a count for each length, and the symbols in order, all of 16 bits. */
const COUNTS = 2 << QUICK_BITS;
const SYMBOLS = COUNTS + 2 * (LONGEST + 1);
export const CODE_BYTES = SYMBOLS + 2 * 288;

/** From a byte for each symbol's length. As for zlib, the codes must use up all patterns, but for a lone bit or none. */
export function buildCode(code: i32, lengths: i32, count: i32): bool {
  memory.fill(code, 0, SYMBOLS);
  let pattern = 0;
  let listed = code + SYMBOLS;
  for (let length = 1; length <= LONGEST; length++, pattern <<= 1) {
    const first = pattern;
    for (let start = 0; start < count; start += 16) {
      let found = i8x16.bitmask(i8x16.eq(v128.load(lengths + start), i8x16.splat(<i8>length)));
      for (; found !== 0 && start + ctz(found) < count; found &= found - 1, pattern++, listed += 2) {
        if (pattern >> length !== 0) return false;
        const symbol = start + ctz(found);
        store<u16>(listed, symbol);
        if (length > QUICK_BITS) continue;
        for (let at = reversed(pattern, length); at < 1 << QUICK_BITS; at += 1 << length) {
          store<u16>(code + 2 * at, 16 * symbol + length);
        }
      }
    }
    store<u16>(code + 2 * length, pattern - first, COUNTS);
  }
  const used = (listed - code - SYMBOLS) >> 1;
  return pattern === 2 << LONGEST || (used <= 1 && used === <i32>load<u16>(code + 2, COUNTS));
}

function reversed(pattern: i32, length: i32): i32 {
  let turned = 0;
  for (let bit = 0; bit < length; bit++) turned = (turned << 1) | ((pattern >> bit) & 1);
  return turned;
}

/** The entry that these bits start with, the lowest first. */
export function decode(code: i32, bits: u64): i32 {
  const entry = <i32>load<u16>(code + 2 * (<i32>bits & ((1 << QUICK_BITS) - 1)));
  return entry !== 0 ? entry : decodeLong(code, <i32>bits);
}

function decodeLong(code: i32, bits: i32): i32 {
  let place = 0;
  let shorter = 0;
  for (let length = 1; length <= LONGEST; length++, bits >>= 1) {
    place = (place << 1) | (bits & 1);
    const count = <i32>load<u16>(code + 2 * length, COUNTS);
    if (place < count) return 16 * <i32>load<u16>(code + 2 * (shorter + place), SYMBOLS) + length;
    place -= count;
    shorter += count;
  }
  return 0;
}
