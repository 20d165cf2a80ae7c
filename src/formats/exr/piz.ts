// EXR's PIZ compression: the 16-bit words in use are numbered, put through a Haar wavelet, and Huffman coded.
import { viewOf } from "../bytes.ts";
import { bytesPerValue } from "../values.ts";
import { bytesBefore, type Chunk } from "./chunks.ts";
import type { Channel } from "./header.ts";
import { decodeHuffman } from "./huffman.ts";

const BITMAP_BYTES = 8192;
/** With fewer words in use, sums and differences fit in 16 signed bits. With more, they wrap. */
const MOST_UNWRAPPED = 2 ** 14;

/** Of the chunk being read, by their numbers. */
const words = new Uint16Array(8 * BITMAP_BYTES);

function restoreWords(numbers: Uint16Array): void {
  for (let i = 0; i < numbers.length; i++) numbers[i] = words[numbers[i]];
}

/** The wanted channels' bytes, or undefined for a chunk that is not valid. */
export function decodePiz(chunk: Chunk, channels: readonly Channel[], wanted: readonly Channel[]) {
  const { data, width, height, rawSize } = chunk;
  if (data.length < 4) return undefined;
  const [first, last] = [0, 2].map((offset) => viewOf(data).getUint16(offset, true));
  const bitmap = data.subarray(4, 4 + Math.max(last - first + 1, 0));
  const numbers = last < BITMAP_BYTES ? decodeHuffman(data.subarray(8 + bitmap.length), rawSize / 2) : undefined;
  if (!numbers) return undefined;

  // The word 0 is always in use, whatever its bit says.
  words.fill(0);
  let used = 1;
  for (let word = Math.max(8 * first, 1); word < 8 * (first + bitmap.length); word++) {
    if (bitmap[(word >> 3) - first] & (1 << (word & 7))) words[used++] = word;
  }
  return wanted.map((channel) => {
    const parts = bytesPerValue(channel.type) / 2;
    const start = (width * height * bytesBefore(channels, channel)) / 2;
    const plane = numbers.subarray(start, start + parts * width * height);
    for (let part = 0; part < parts; part++) undoWavelet(plane.subarray(part), chunk, parts, used > MOST_UNWRAPPED);
    restoreWords(plane);
    return new Uint8Array(plane.buffer, plane.byteOffset, plane.byteLength);
  });
}

/** In place, on every `stride`th word. Each level is undone down the columns and then along the rows. */
function undoWavelet(numbers: Uint16Array, { width, height }: Chunk, stride: number, wraps: boolean): void {
  const undo = wraps ? undoWrappedPairs : undoPairs;
  const row = stride * width;
  for (let apart = 2 ** (30 - Math.clz32(Math.min(width, height))); apart >= 1; apart >>= 1) {
    const across = apart * stride;
    // A last row or column with no partner is coded along the other axis alone.
    const [columns, rows] = [Math.floor(width / apart), Math.floor(height / apart)];
    for (let y = 0; y + 1 < rows; y += 2) undo(numbers, y * apart * row, columns, across, apart * row);
    for (let y = 0; y < rows; y++) undo(numbers, y * apart * row, columns >> 1, 2 * across, across);
  }
}

/** Turns `count` means, `step` apart, and the differences that lie `partner` after them back into pairs of values. */
function undoPairs(numbers: Uint16Array, start: number, count: number, step: number, partner: number): void {
  for (let i = start, end = start + count * step; i < end; i += step) {
    const difference = (numbers[i + partner] << 16) >> 16;
    const first = numbers[i] + (difference & 1) + (difference >> 1);
    numbers[i] = first;
    numbers[i + partner] = first - difference;
  }
}

function undoWrappedPairs(numbers: Uint16Array, start: number, count: number, step: number, partner: number): void {
  for (let i = start, end = start + count * step; i < end; i += step) {
    const difference = numbers[i + partner];
    const second = numbers[i] - (difference >> 1);
    numbers[i] = difference + second - 0x8000;
    numbers[i + partner] = second;
  }
}
