// Reads ZIP files.
import type { Entry } from "@zip.js/zip.js";
import { ascii, readAll, readExactly, sliceSource, viewOf } from "./bytes.ts";
import { crc32 } from "./crc32.ts";
import { damaged, fileError, viaLibrary } from "./file-error.ts";
import { inflateExactly } from "./inflate.ts";
import { inflatingSource } from "./inflating-source.ts";
import type { Source } from "./source.ts";

const STORED = 0;
const DEFLATED = 8;
const LOCAL_HEADER_BYTES = 30;

/** Each file of the ZIP as a source, under the ZIP's own path. Only the directory is read. */
export async function openZip(source: Source): Promise<Source[]> {
  const { ZipReader } = await import("@zip.js/zip.js/lib/zip-core-reader.js");
  const reader = {
    size: source.size,
    readUint8Array: async (start: number, length: number) => new Uint8Array(await source.read(start, start + length)),
  };
  const entries = await viaLibrary(source, () => new ZipReader(reader as never).getEntries());
  return entries.filter((entry) => !entry.directory).map((entry) => entrySource(source, entry));
}

function entrySource(zip: Source, entry: Entry): Source {
  const {
    offset,
    compressedSize,
    uncompressedSize: size,
    compressionMethod: method,
    encrypted,
    crc32: checksum,
  } = entry;
  const path = `${zip.path}/${entry.filename.replaceAll("\\", "/").replace(/^(\.?\/)+/, "")}`;
  const whole = { path, size: zip.size, read: (start: number, end: number) => zip.read(start, end) };
  let inflating: Source | undefined;

  async function storedBytes(): Promise<Source> {
    if (encrypted) throw fileError(whole, "the ZIP has a password. Unpack it first.");
    if (method !== STORED && method !== DEFLATED) {
      throw fileError(whole, `the ZIP uses compression method ${method}, not Deflate. Unpack it first.`);
    }
    const header = await readExactly(whole, offset, LOCAL_HEADER_BYTES);
    if (ascii(header, 0, 4) !== "PK\x03\x04") throw damaged(whole, "the ZIP's directory points at no file");
    const nameAndExtra = viewOf(header).getUint16(26, true) + viewOf(header).getUint16(28, true);
    return sliceSource(whole, offset + LOCAL_HEADER_BYTES + nameAndExtra, compressedSize);
  }

  async function read(start: number, end: number): Promise<Uint8Array> {
    const stored = await storedBytes();
    // Most of an entry is worth all of it: that is inflated faster, and can be checked.
    if (end - start < size * 0.9) {
      if (method === STORED) return stored.read(start, end);
      const part = inflating ?? inflatingSource(stored, size, "deflate-raw");
      // Only a stack is worth a kept position. Kept for every entry, they would add up.
      if (size > 2 ** 24) inflating = part;
      return part.read(start, end);
    }
    const packed = await readAll(stored);
    const bytes = method === STORED ? packed : await inflateExactly(whole, packed, size, "deflate-raw");
    if (crc32(bytes) !== checksum) throw damaged(whole, "its checksum in the ZIP does not match");
    return bytes.subarray(start, end);
  }

  return { path, size, read, ...(method === DEFLATED && { isDeflated: true }) };
}
