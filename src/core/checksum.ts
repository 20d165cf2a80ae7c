// Notices bytes that have rotted, in a tenth of the time that SHA-256 takes in a browser. It is no guard against forgery.
import type { FileBytes } from "./file-bytes.ts";
import { BLOCK, FIRST } from "./simd/layout.ts";
import { simd } from "./simd/simd.ts";

/** So many bytes are read at once. */
const PIECE = 16 * 4 * BLOCK;

export function checksumOf(file: FileBytes): number {
  const block = new Uint8Array(simd.memory.buffer, FIRST, 4 * BLOCK);
  let sum = file.length;
  for (let from = 0; from < file.length; from += PIECE) {
    const piece = file.subarray(from, Math.min(from + PIECE, file.length));
    for (let start = 0; start < piece.length; start += block.length) {
      const part = piece.subarray(start, start + block.length);
      block.fill(0, part.length).set(part);
      sum = (Math.imul(sum, 0x01000193) + simd.sumWords(BLOCK)) | 0;
    }
  }
  return sum;
}
