// Notices bytes that have rotted, in a tenth of the time that SHA-256 takes in a browser. It is no guard against forgery.
import { BLOCK, FIRST } from "./simd/layout.ts";
import { simd } from "./simd/simd.ts";

export function checksumOf(bytes: Uint8Array): number {
  const block = new Uint8Array(simd.memory.buffer, FIRST, 4 * BLOCK);
  let sum = bytes.length;
  for (let start = 0; start < bytes.length; start += block.length) {
    const part = bytes.subarray(start, start + block.length);
    block.fill(0, part.length).set(part);
    sum = (Math.imul(sum, 0x01000193) + simd.sumWords(BLOCK)) | 0;
  }
  return sum;
}
