// Reads, slices and joins bytes.
import { joinArrays } from "../core/join-arrays.ts";
import { cutShort } from "./file-error.ts";
import type { Source } from "./source.ts";

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** One character a byte, so that offsets in the text are offsets in the file. For headers only. */
export function ascii(bytes: Uint8Array, start = 0, end = bytes.length): string {
  let text = "";
  for (let i = start; i < Math.min(end, bytes.length); i++) text += String.fromCharCode(bytes[i]);
  return text;
}

export function joinBytes(parts: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  return joinArrays(Uint8Array, parts);
}

export async function readExactly(source: Source, start: number, length: number): Promise<Uint8Array> {
  if (start + length > source.size) throw cutShort(source);
  const bytes = await source.read(start, start + length);
  if (bytes.length < length) throw cutShort(source);
  return bytes;
}

export function readAll(source: Source): Promise<Uint8Array> {
  return readExactly(source, 0, source.size);
}

export function sliceSource(source: Source, offset: number, size: number): Source {
  if (offset + size > source.size) throw cutShort(source);
  return {
    path: source.path,
    size,
    givesCopies: source.givesCopies,
    read: (start, end) => source.read(offset + Math.min(start, size), offset + Math.min(end, size)),
  };
}

/** What a file is to hold. A large one comes in pieces, since joining them would double its memory. */
export type Content = Uint8Array | string | readonly Uint8Array[];
