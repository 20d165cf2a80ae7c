// SHA-256 in Node, where it need not be awaited: of bytes, of a file, and of plain data.
import { type BinaryToTextEncoding, createHash } from "node:crypto";
import { open } from "node:fs/promises";
import { crc32 } from "node:zlib";
import type { Content } from "../formats/bytes.ts";

const PART_BYTES = 2 ** 20;

export function sha256(content: Content, encoding: BinaryToTextEncoding = "hex"): string {
  return [content]
    .flat()
    .reduce((hash, part) => hash.update(part), createHash("sha256"))
    .digest(encoding);
}

/** Undefined where there is no readable file. */
export function hashFile(path: string): Promise<string | undefined> {
  return hashInParts(path).catch(() => undefined);
}

/** Through one small buffer, since fresh memory for a whole file costs more than hashing it. */
async function hashInParts(path: string): Promise<string> {
  const [file, hash, part] = [await open(path), createHash("sha256"), Buffer.allocUnsafe(PART_BYTES)];
  try {
    for (;;) {
      const { bytesRead } = await file.read(part);
      if (bytesRead === 0) return hash.digest("hex");
      hash.update(part.subarray(0, bytesRead));
    }
  } finally {
    await file.close();
  }
}

/** Of plain data and all of its arrays. It tells a change, but is not proof against one that is made to deceive. */
export function hashData(value: unknown): string {
  return sha256(JSON.stringify(value, (_, part) => (ArrayBuffer.isView(part) ? checksumsOf(part) : part)));
}

/** Its length, and the CRC-32 of each part, which takes a quarter of SHA-256's time. */
function checksumsOf({ buffer, byteOffset, byteLength }: ArrayBufferView): number[] {
  const [bytes, sums] = [new Uint8Array(buffer, byteOffset, byteLength), [byteLength]];
  for (let at = 0; at < byteLength; at += PART_BYTES) sums.push(crc32(bytes.subarray(at, at + PART_BYTES)));
  return sums;
}
