// Inflates a zlib stream (RFC 1950 and 1951) that lies whole in memory. Places in the input are counted in bits.
import { buildCode, CODE_BYTES, decode } from "./huffman";
import { sumOfIntegers } from "./lanes";

const BROKEN = -1;
const END_OF_BLOCK = 256;
/** In the room: the two codes, and then their symbols' lengths. */
const DISTANCES = CODE_BYTES;
const LENGTHS = 2 * CODE_BYTES;

let place = 0;
let lastPlace = 0;

/** At least 57 bits. */
function bitsAt(at: i32): u64 {
  return load<u64>(at >> 3) >> <u64>(at & 7);
}

function take(count: i32): i32 {
  place += count;
  return <i32>bitsAt(place - count) & ((1 << count) - 1);
}

export function inflate(from: i32, length: i32, to: i32, limit: i32, room: i32): i32 {
  const header = <i32>bswap<u16>(load<u16>(from));
  if (length < 6 || (header & 0x8f20) !== 0x0800 || header % 31 !== 0) return BROKEN;
  place = 8 * (from + 2);
  lastPlace = 8 * (from + length - 4);
  let out = to;
  for (let isLast = false; !isLast; ) {
    isLast = take(1) === 1;
    const kind = take(2);
    if (kind === 0) out = copyStored(out, to + limit);
    else if (kind === 1 ? fixedCodes(room) : kind === 2 && readCodes(room)) out = expand(room, to, out, to + limit);
    else return BROKEN;
    if (out === BROKEN || place > lastPlace) return BROKEN;
  }
  return bswap<u32>(load<u32>((place + 7) >> 3)) === adler32(to, out) ? out - to : BROKEN;
}

function copyStored(out: i32, end: i32): i32 {
  place = (place + 7) & ~7;
  const count = take(16);
  if (take(16) !== (count ^ 0xffff) || place + 8 * count > lastPlace || out + count > end) return BROKEN;
  memory.copy(out, place >> 3, count);
  place += 8 * count;
  return out + count;
}

function fixedCodes(room: i32): bool {
  const lengths = room + LENGTHS;
  memory.fill(lengths, 8, 288);
  memory.fill(lengths + 144, 9, 112);
  memory.fill(lengths + 256, 7, 24);
  memory.fill(lengths + 288, 5, 32);
  return buildCode(room, lengths, 288) && buildCode(room + DISTANCES, lengths + 288, 32);
}

function readCodes(room: i32): bool {
  const lengths = room + LENGTHS;
  const literals = take(5) + 257;
  const count = literals + take(5) + 1;
  const given = take(4) + 4;
  if (literals > 286 || count - literals > 30) return false;
  memory.fill(lengths, 0, 19);
  for (let i = 0; i < given; i++) {
    // The order is 16, 17, 18, 0, and then 8, 7, 9, 6 and so on outwards.
    const symbol = i < 4 ? (16 + i) % 19 : i & 1 ? 9 - (i >> 1) : 6 + (i >> 1);
    store<u8>(lengths + symbol, take(3));
  }
  if (!buildCode(room, lengths, 19)) return false;
  for (let i = 0; i < count; ) {
    const entry = decode(room, bitsAt(place));
    const symbol = entry >> 4;
    place += entry & 15;
    const times = symbol < 16 ? 1 : symbol === 16 ? 3 + take(2) : symbol === 17 ? 3 + take(3) : 11 + take(7);
    if (entry === 0 || place > lastPlace || i + times > count || (symbol === 16 && i === 0)) return false;
    memory.fill(lengths + i, symbol < 16 ? <u8>symbol : symbol === 16 ? load<u8>(lengths + i - 1) : 0, times);
    i += times;
  }
  return buildCode(room, lengths, literals) && buildCode(room + DISTANCES, lengths + literals, count - literals);
}

/** One block's symbols. Gives where its output ends. */
function expand(room: i32, start: i32, out: i32, end: i32): i32 {
  const last = lastPlace;
  for (let at = place; at <= last && out <= end; ) {
    let bits = bitsAt(at);
    let entry = decode(room, bits);
    if (entry === 0) return BROKEN;
    at += entry & 15;
    bits >>= <u64>(entry & 15);
    const symbol = entry >> 4;
    if (symbol < END_OF_BLOCK) {
      store<u8>(out++, symbol);
      continue;
    }
    if (symbol === END_OF_BLOCK) {
      place = at;
      return out;
    }
    const rank = symbol - 257;
    const extra = rank === 28 ? 0 : max((rank >> 2) - 1, 0);
    const least = rank === 28 ? 255 : rank < 4 ? rank : (4 + (rank & 3)) << extra;
    const count = 3 + least + (<i32>bits & ((1 << extra) - 1));
    bits >>= <u64>extra;
    entry = decode(room + DISTANCES, bits);
    const far = entry >> 4;
    const farExtra = max((far >> 1) - 1, 0);
    const nearest = far < 2 ? far : (2 + (far & 1)) << farExtra;
    const distance = 1 + nearest + (<i32>(bits >> <u64>(entry & 15)) & ((1 << farExtra) - 1));
    at += extra + (entry & 15) + farExtra;
    if (entry === 0 || rank > 28 || far > 29 || distance > out - start || out + count > end) return BROKEN;
    let to = out;
    out += count;
    if (distance >= 16) for (; to < out; to += 16) v128.store(to, v128.load(to - distance));
    else for (; to < out; to++) store<u8>(to, load<u8>(to - distance));
  }
  return BROKEN;
}

function adler32(at: i32, end: i32): u32 {
  let sum: u64 = 1;
  let sumOfSums: u64 = 0;
  for (; at + 256 <= end; at += 256) {
    let sums = i32x4.splat(0);
    let weighted = sums;
    let weights = i16x8(256, 255, 254, 253, 252, 251, 250, 249);
    for (let i = 0; i < 256; i += 8) {
      const bytes = v128.load8x8_u(at + i);
      sums = i32x4.add(sums, i32x4.extadd_pairwise_i16x8_u(bytes));
      weighted = i32x4.add(weighted, i32x4.dot_i16x8_s(bytes, weights));
      weights = i16x8.sub(weights, i16x8.splat(8));
    }
    sumOfSums += 256 * sum + <u64>sumOfIntegers(weighted);
    sum += <u64>sumOfIntegers(sums);
  }
  for (; at < end; at++) {
    sum += <u64>load<u8>(at);
    sumOfSums += sum;
  }
  return <u32>(((sumOfSums % 65521) << 16) | (sum % 65521));
}
