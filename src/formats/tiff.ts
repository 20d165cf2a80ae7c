// TIFF files.
import type { GeoTIFFImage } from "geotiff";
import { readExif } from "./exif.ts";
import { fileError, viaLibrary } from "./file-error.ts";
import { checkPixels, MAX_FRAMES } from "./limits.ts";
import type { Source } from "./source.ts";
import type { Slab, StoredArray } from "./stored-array.ts";
import { readPage } from "./tiff-page.ts";
import { valueType } from "./values.ts";

const SAMPLE_KINDS = [undefined, "uint", "int", "float"] as const;
const PALETTE = 3;
const MAX_SAMPLES = 4;

const describe = (page: GeoTIFFImage) => [
  page.getWidth(),
  page.getHeight(),
  page.getSamplesPerPixel(),
  page.getSampleFormat(),
  page.getBitsPerSample(),
];

/** Pages of the first one's size and type are a stack. */
export async function openTiff(source: Source, head: Uint8Array): Promise<StoredArray[]> {
  const { GeoTIFF } = await import("geotiff");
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
      if (String(describe(page)) !== String(describe(first))) break;
      pages.push(page);
      next = page.fileDirectory.nextIFDByteOffset;
    }
    const orientation = Number((await first.fileDirectory.loadValue("Orientation")) ?? 1);
    const read = (slab?: Slab) => viaLibrary(source, () => readPage(source, pages[slab?.index ?? 0], type));
    return [
      {
        shape: [pages.length, height, width, samples],
        axes: "nhwc",
        type,
        exif: { ...readExif(head), orientation },
        read,
      },
    ];
  });
}
