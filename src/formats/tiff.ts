import type { GeoTIFFImage } from "geotiff";
import { codecs } from "#codecs";
import { cutShort, fileError, viaLibrary } from "./file-error.ts";
import { checkPixels, MAX_FRAMES } from "./limits.ts";
import type { Source } from "./source.ts";
import type { Slab, StoredArray } from "./stored-array.ts";
import type { Values } from "./stored-map.ts";
import { decodeLzw } from "./tiff-lzw.ts";
import { valueType } from "./values.ts";

const COMPRESSION = { none: 1, lzw: 5, deflate: 8, oldDeflate: 32_946, packBits: 32_773 };
const SAMPLE_KINDS = [undefined, "uint", "int", "float"] as const;
const PALETTE = 3;
const MAX_SAMPLES = 4;

let library: ReturnType<typeof loadLibrary> | undefined;

/** The library's own decoders grow without a bound, so ours replace them. */
async function loadLibrary() {
  const geotiff = await import("geotiff");
  const bounded = (decode: (bytes: Uint8Array, limit: number) => Uint8Array | Promise<Uint8Array>) => async () =>
    class extends geotiff.BaseDecoder {
      override async decodeBlock(block: ArrayBufferLike) {
        const { tileWidth, tileHeight, bitsPerSample } = this.parameters;
        const bits = typeof bitsPerSample === "number" ? [bitsPerSample] : Array.from(bitsPerSample);
        const limit = tileWidth * tileHeight * bits.reduce((sum, size) => sum + size / 8, 0);
        return new Uint8Array(await decode(new Uint8Array(block), limit)).buffer;
      }
    };
  const inflate = bounded((bytes, limit) => codecs.inflate(bytes, limit, "deflate"));
  geotiff.addDecoder([COMPRESSION.deflate, COMPRESSION.oldDeflate], inflate);
  geotiff.addDecoder(COMPRESSION.lzw, bounded(decodeLzw));
  return geotiff;
}

/** Pages of the first one's size are a stack. */
export async function openTiff(source: Source): Promise<StoredArray[]> {
  library ??= loadLibrary();
  const { GeoTIFF } = await library;
  const fetch = (slices: { offset: number; length: number }[]) =>
    Promise.all(
      slices.map(async ({ offset, length }) => new Uint8Array(await source.read(offset, offset + length)).buffer),
    );

  return viaLibrary(source, async () => {
    const tiff = await GeoTIFF.fromSource({ fetch } as never);
    const first = await tiff.getImage(0);
    const [width, height, samples] = [first.getWidth(), first.getHeight(), first.getSamplesPerPixel()];
    checkPixels(source, { width, height });
    const kind = SAMPLE_KINDS[first.getSampleFormat()];
    const type = kind && valueType(kind, first.getBitsPerSample() / 8);
    if (!type || samples > MAX_SAMPLES || first.fileDirectory.getValue("PhotometricInterpretation") === PALETTE) {
      throw fileError(source, "it is a TIFF with a palette or unusual samples. Save it as plain grey or RGB.");
    }
    const pages = [first];
    const seen = new Set<number>();
    for (let next = first.fileDirectory.nextIFDByteOffset; next && !seen.has(next) && pages.length <= MAX_FRAMES; ) {
      seen.add(next);
      const page = await tiff.getImage(pages.length);
      if (page.getWidth() !== width || page.getHeight() !== height || page.getSamplesPerPixel() !== samples) break;
      pages.push(page);
      next = page.fileDirectory.nextIFDByteOffset;
    }
    const orientation = Number((await first.fileDirectory.loadValue("Orientation")) ?? 1);
    const read = (slab?: Slab) => viaLibrary(source, () => readPage(source, pages[slab?.index ?? 0]));
    return [{ shape: [pages.length, height, width, samples], axes: "nhwc", type, orientation, read }];
  });
}

async function readPage(source: Source, page: GeoTIFFImage): Promise<Values> {
  const compression = page.fileDirectory.getValue("Compression") ?? COMPRESSION.none;
  if (!Object.values(COMPRESSION).includes(compression)) {
    throw fileError(source, `it uses TIFF compression ${compression}. Save it with Deflate, LZW or none.`);
  }
  checkPixels(source, { width: page.getTileWidth(), height: page.getTileHeight() });
  const block = page.isTiled ? "Tile" : "Strip";
  const offsets = (await page.fileDirectory.loadValue(`${block}Offsets`)) ?? [];
  const sizes = (await page.fileDirectory.loadValue(`${block}ByteCounts`)) ?? [];
  if (Array.from(offsets, Number).some((offset, i) => offset + Number(sizes[i]) > source.size)) throw cutShort(source);
  return (await page.readRasters({ interleave: true })) as Values;
}
