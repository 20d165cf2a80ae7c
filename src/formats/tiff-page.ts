// Decodes one page of a TIFF file. geotiff.js only finds its blocks: it copies sample by sample, and inflates without a bound.
import type { GeoTIFFImage } from "geotiff";
import { readExactly } from "./bytes.ts";
import { damaged, fileError } from "./file-error.ts";
import { inflateAtMost } from "./inflate.ts";
import { checkPixels } from "./limits.ts";
import { decodeRuns } from "./run-lengths.ts";
import type { Source } from "./source.ts";
import type { Values, ValueType } from "./stored-map.ts";
import { decodeLzw } from "./tiff-lzw.ts";
import { bytesPerValue, reverseEach, valuesInPlace } from "./values.ts";

type Unpack = (source: Source, block: Uint8Array, limit: number) => Uint8Array | Promise<Uint8Array>;

/** By the tag's value. */
const UNPACKERS: Readonly<Record<number, Unpack>> = {
  1: (_, block) => block,
  5: (_, block, limit) => decodeLzw(block, limit),
  8: inflateAtMost,
  32773: (_, block, limit) => decodeRuns(block, limit, "packbits"),
  32946: inflateAtMost,
};
const DIFFERENCES = 2;
const FLOAT_DIFFERENCES = 3;
const SEPARATE_PLANES = 2;

/** Top row first, with the samples of each pixel together. */
export async function readPage(source: Source, page: GeoTIFFImage, type: ValueType): Promise<Values> {
  const { fileDirectory: tags, littleEndian } = page;
  const compression = tags.getValue("Compression") ?? 1;
  const unpack = UNPACKERS[compression];
  if (!unpack) throw fileError(source, `it uses TIFF compression ${compression}. Save it with Deflate, LZW or none.`);
  const [width, height, samples, size] = [
    page.getWidth(),
    page.getHeight(),
    page.getSamplesPerPixel(),
    bytesPerValue(type),
  ];
  const block = { width: page.getTileWidth(), height: page.getTileHeight() };
  checkPixels(source, block);
  const planes = page.planarConfiguration === SEPARATE_PLANES ? samples : 1;
  const [columns, rows] = [Math.ceil(width / block.width), Math.ceil(height / block.height)];
  const blocks = await readBlocks(source, page, planes * rows * columns);
  const predictor = await tags.loadValue("Predictor");

  const [together, pixelBytes] = [samples / planes, (samples / planes) * size];
  const rowBytes = block.width * pixelBytes;
  const row = new Uint8Array(rowBytes);
  const image = new Uint8Array(width * height * samples * size);
  for (const [i, packed] of blocks.entries()) {
    // A block that holds nothing is all zeros.
    if (packed.length === 0) continue;
    const [left, top] = [(i % columns) * block.width, (Math.floor(i / columns) % rows) * block.height];
    const [plane, count] = [Math.floor(i / (rows * columns)), Math.min(block.height, height - top)];
    const bytes = await unpack(source, packed, rowBytes * block.height);
    if (bytes.length < rowBytes * count) throw damaged(source, "it holds less data than its header says");
    for (let y = 0; y < count; y++) {
      const stored = bytes.subarray(y * rowBytes, (y + 1) * rowBytes);
      if (predictor === FLOAT_DIFFERENCES) undoFloatDifferences(stored, row, together, size);
      else {
        row.set(stored);
        if (!littleEndian) reverseEach(row, size);
        if (predictor === DIFFERENCES) undoDifferences(row, together, size);
      }
      const inside = row.subarray(0, Math.min(block.width, width - left) * pixelBytes);
      const start = (((top + y) * width + left) * samples + plane) * size;
      if (planes === 1) image.set(inside, start);
      else
        for (let at = 0; at < inside.length; at++)
          image[start + (at - (at % size)) * planes + (at % size)] = inside[at];
    }
  }
  return valuesInPlace(image, type);
}

/** In one read, since a page may have a strip for every row. */
async function readBlocks(source: Source, page: GeoTIFFImage, count: number): Promise<Uint8Array[]> {
  const kind = page.isTiled ? "Tile" : "Strip";
  const offsets = Array.from((await page.fileDirectory.loadValue(`${kind}Offsets`)) ?? [], Number).slice(0, count);
  const sizes = Array.from((await page.fileDirectory.loadValue(`${kind}ByteCounts`)) ?? [], Number);
  if (Math.min(offsets.length, sizes.length) < count) throw damaged(source, "it lists too few strips or tiles");
  const start = offsets.reduce((least, offset) => Math.min(least, offset));
  const end = offsets.reduce((most, offset, i) => Math.max(most, offset + sizes[i]), start);
  const bytes = await readExactly(source, start, end - start);
  return offsets.map((offset, i) => bytes.subarray(offset - start, offset - start + sizes[i]));
}

/** Each sample is stored as a whole number less the same sample of the pixel before. */
function undoDifferences({ buffer }: Uint8Array, samples: number, size: number): void {
  if (size === 8) {
    const numbers = new BigUint64Array(buffer);
    for (let i = samples; i < numbers.length; i++) numbers[i] += numbers[i - samples];
    return;
  }
  const numbers = size === 1 ? new Uint8Array(buffer) : size === 2 ? new Uint16Array(buffer) : new Int32Array(buffer);
  for (let i = samples; i < numbers.length; i++) numbers[i] += numbers[i - samples];
}

/** A row holds all its samples' highest bytes, then the next, and so on, each less the byte of the pixel before. */
function undoFloatDifferences(stored: Uint8Array, row: Uint8Array, samples: number, size: number): void {
  const count = stored.length / size;
  for (let sample = 0; sample < samples; sample++) {
    for (let byte = size - 1, from = sample, sum = 0; byte >= 0; byte--) {
      for (let i = sample; i < count; i += samples, from += samples) {
        sum = (sum + stored[from]) & 255;
        row[i * size + byte] = sum;
      }
    }
  }
}
