// Writes a plane as a TIFF file.
import type { Plane } from "../core/depth-map.ts";
import { joinBytes, viewOf } from "./bytes.ts";

const [SHORT, LONG, RATIONAL] = [3, 4, 5];
/** The directory and the resolution fit before this, and the floats start on a multiple of their size. */
const DATA_START = 256;
const RESOLUTION_START = DATA_START - 8;

/** One grey float32 sample a pixel. It is not compressed, since many readers lack the predictor that floats need. */
export function encodeTiff({ width, height, data }: Plane): Uint8Array {
  const tags = {
    imageWidth: [256, LONG, width],
    imageLength: [257, LONG, height],
    bitsPerSample: [258, SHORT, 32],
    noCompression: [259, SHORT, 1],
    blackIsZero: [262, SHORT, 1],
    stripOffsets: [273, LONG, DATA_START],
    samplesPerPixel: [277, SHORT, 1],
    rowsPerStrip: [278, LONG, height],
    stripByteCounts: [279, LONG, data.byteLength],
    xResolution: [282, RATIONAL, RESOLUTION_START],
    yResolution: [283, RATIONAL, RESOLUTION_START],
    noResolutionUnit: [296, SHORT, 1],
    floatSamples: [339, SHORT, 3],
  };
  const header = new Uint8Array(DATA_START);
  const view = viewOf(header);
  header.set([0x49, 0x49, 42, 0, 8, 0, 0, 0, Object.keys(tags).length]);
  for (const [i, [tag, type, value]] of Object.values(tags).entries()) {
    const at = 10 + 12 * i;
    view.setUint16(at, tag, true);
    view.setUint16(at + 2, type, true);
    view.setUint32(at + 4, 1, true);
    view.setUint32(at + 8, value, true);
  }
  header.set([1, 0, 0, 0, 1], RESOLUTION_START);
  return joinBytes([header, new Uint8Array(data.buffer, data.byteOffset, data.byteLength)]);
}
