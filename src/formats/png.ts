// Reads PNG files.
import { ascii, joinBytes, readAll, readExactly, viewOf } from "./bytes.ts";
import { crc32 } from "./crc32.ts";
import { readExif } from "./exif.ts";
import { cutShort, damaged } from "./file-error.ts";
import { inflateExactly } from "./inflate.ts";
import { checkPixels } from "./limits.ts";
import { type PngHeader, pngDataSize, unpackPng } from "./png-pixels.ts";
import type { Source } from "./source.ts";
import type { StoredArray } from "./stored-array.ts";

// fast-png, which the tests check our PNGs with, inflates without a bound.

const PALETTE = 3;
/** By colour type. */
const CHANNELS: Readonly<Record<number, number>> = { 0: 1, 2: 3, [PALETTE]: 1, 4: 2, 6: 4 };

/** Gamma and colour profiles are not applied: the numbers are the stored ones. */
export async function openPng(source: Source, head: Uint8Array): Promise<StoredArray[]> {
  const start = await readExactly(source, 0, 33);
  const [width, height] = [16, 20].map((offset) => viewOf(start).getUint32(offset));
  const [bits, colourType, , , interlace] = start.subarray(24);
  checkPixels(source, { width, height });
  const channels = CHANNELS[colourType];
  const depths = colourType === 0 ? [1, 2, 4, 8, 16] : colourType === PALETTE ? [1, 2, 4, 8] : [8, 16];
  if (ascii(start, 12, 16) !== "IHDR" || !channels || !depths.includes(bits) || interlace > 1) {
    throw damaged(source, "its PNG header is not valid");
  }
  const header: PngHeader = { width, height, bits, channels, interlaced: interlace === 1 };
  const [exif, clear] = ["eXIf", "tRNS"].map((name) => [...chunksOf(head)].find(({ type }) => type === name));
  const transparent = bits === 16 && clear?.data.length === 2 ? viewOf(clear.data).getUint16(0) : undefined;

  async function read() {
    const chunks = [...chunksOf(head.length === source.size ? head : await readAll(source))];
    if (chunks.at(-1)?.type !== "IEND") throw cutShort(source);
    // zlib checks the pixels; nothing but these sums checks how they are to be read.
    if (chunks.some(({ type, intact }) => (type === "IHDR" || type === "PLTE") && !intact())) {
      throw damaged(source, "a checksum does not match");
    }
    const named = (name: string) => {
      const parts = chunks.filter(({ type }) => type === name).map(({ data }) => data);
      return parts.length === 1 ? parts[0] : joinBytes(parts);
    };
    const samples = unpackPng(await inflateExactly(source, named("IDAT"), pngDataSize(header)), header);
    if (!samples) throw damaged(source, "a row has an unknown filter");
    return colourType === PALETTE ? applyPalette(samples, named("PLTE")) : samples;
  }

  const shape = [height, width, colourType === PALETTE ? 3 : channels];
  const type = bits === 16 ? "uint16" : "uint8";
  return [{ shape, axes: "hwc", type, exif: exif && readExif(exif.data), transparent, read }];
}

function* chunksOf(bytes: Uint8Array) {
  const view = viewOf(bytes);
  for (let offset = 8; offset + 12 <= bytes.length; ) {
    const start = offset;
    const end = start + 8 + view.getUint32(start);
    if (end + 4 > bytes.length) return;
    const type = ascii(bytes, start + 4, start + 8);
    const intact = () => crc32(bytes.subarray(start + 4, end)) === view.getUint32(end);
    yield { type, data: bytes.subarray(start + 8, end), intact };
    if (type === "IEND") return;
    offset = end + 4;
  }
}

function applyPalette(indices: Uint8Array | Uint16Array, palette: Uint8Array): Uint8Array {
  const rgb = new Uint8Array(indices.length * 3);
  for (let i = 0; i < indices.length; i++) {
    for (let channel = 0; channel < 3; channel++) rgb[i * 3 + channel] = palette[indices[i] * 3 + channel];
  }
  return rgb;
}
