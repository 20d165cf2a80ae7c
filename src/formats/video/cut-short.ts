// Whether a video's container promises more bytes than its file has. Mediabunny reads such a file without a word.
import { ascii, viewOf } from "../bytes.ts";
import type { Source } from "../source.ts";

export function isCutShort(source: Source, container: "mov" | "matroska"): Promise<boolean> {
  return container === "mov" ? boxesOverrun(source) : elementsOverrun(source);
}

/** A file with no `moov` box was never closed. */
async function boxesOverrun(source: Source): Promise<boolean> {
  let hasIndex = false;
  for (let offset = 0; offset + 8 <= source.size; ) {
    const header = await source.read(offset, offset + 16);
    const [short, type] = [viewOf(header).getUint32(0), ascii(header, 4, 8)];
    const size = short === 1 && header.length === 16 ? Number(viewOf(header).getBigUint64(8)) : short;
    hasIndex ||= type === "moov";
    if (size < 8) break;
    offset += size;
    // Phones append notes of their own, which are no boxes.
    if (offset > source.size) return !hasIndex || ["mdat", "moof", "moov"].includes(type);
  }
  return !hasIndex;
}

/** A recorder that streams leaves the size of an element open, and the walk then goes on inside it. */
async function elementsOverrun(source: Source): Promise<boolean> {
  const lengthOf = (first: number) => Math.clz32(first) - 23;
  for (let offset = 0; offset < source.size; ) {
    const header = await source.read(offset, offset + 12);
    const start = lengthOf(header[0]);
    const end = start + lengthOf(header[start]);
    if (start > 4 || end > header.length) return header.some(Boolean);
    const mask = 0xff >> (end - start);
    const digits = [header[start] & mask, ...header.subarray(start + 1, end)];
    const isOpen = digits.every((digit, i) => digit === (i === 0 ? mask : 0xff));
    offset += end + (isOpen ? 0 : digits.reduce((size, digit) => size * 256 + digit));
    if (offset > source.size) return true;
  }
  return false;
}
