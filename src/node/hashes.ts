// SHA-256 in Node, where it need not be awaited: of bytes, of a file, and of plain data.
import { type BinaryToTextEncoding, createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import type { Content } from "../formats/bytes.ts";

export function sha256(content: Content, encoding: BinaryToTextEncoding = "hex"): string {
  return [content]
    .flat()
    .reduce((hash, part) => hash.update(part), createHash("sha256"))
    .digest(encoding);
}

/** Undefined where there is no readable file. */
export function hashFile(path: string): Promise<string | undefined> {
  return readFile(path).then(sha256, () => undefined);
}

/** Of plain data and all of its arrays. */
export function hashData(value: unknown): string {
  const withoutArrays = (_: string, part: unknown) =>
    ArrayBuffer.isView(part) ? sha256(new Uint8Array(part.buffer, part.byteOffset, part.byteLength)) : part;
  return sha256(JSON.stringify(value, withoutArrays));
}
