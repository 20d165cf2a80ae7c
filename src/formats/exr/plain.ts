// Reads an EXR image that is not compressed and has its lines in order. Its thousands of chunks need no record each.
import { readExactly, viewOf } from "../bytes.ts";
import type { Source } from "../source.ts";
import { bytesPerValue, widenHalves } from "../values.ts";
import { bytesBefore, pixelBytes, WINDOW_BYTES } from "./chunks.ts";
import type { Channel, ExrPart } from "./header.ts";

/** A line's number and its size. */
const HEADER_BYTES = 8;

/** Undefined for any other image, and for a damaged one. */
export async function readPlainLines(source: Source, part: ExrPart, wanted: readonly Channel[]) {
  const { width, height, channels } = part;
  if (part.compression !== "none" || part.tiled || part.multiPart || !source.readInto) return undefined;
  const first = Number(viewOf(await readExactly(source, part.table, 8)).getBigUint64(0, true));
  const lineBytes = HEADER_BYTES + width * pixelBytes(channels);
  if (first === 0 || first + height * lineBytes > source.size) return undefined;
  const lines = Math.min(Math.ceil(WINDOW_BYTES / lineBytes), height);
  const window = new Uint8Array(lines * lineBytes);
  const view = viewOf(window);
  const planes = wanted.map(() => new Float32Array(width * height));
  for (let top = 0, origin = 0; top < height; top += lines) {
    const count = Math.min(lines, height - top);
    if (source.readInto(first + top * lineBytes, window) < count * lineBytes) return undefined;
    if (top === 0) origin = view.getInt32(0, true);
    for (let y = 0; y < count; y++) {
      const isInPlace = view.getInt32(y * lineBytes, true) === origin + top + y;
      if (!isInPlace || view.getUint32(y * lineBytes + 4, true) !== lineBytes - HEADER_BYTES) return undefined;
    }
    for (const [k, channel] of wanted.entries()) {
      const [start, size] = [
        HEADER_BYTES + width * bytesBefore(channels, channel),
        width * bytesPerValue(channel.type),
      ];
      const bytes = new Uint8Array(planes[k].buffer);
      for (let y = 0; y < count; y++) {
        const row = new Uint8Array(window.buffer, start + y * lineBytes, size);
        if (channel.type === "float16") widenHalves(row, planes[k].subarray((top + y) * width));
        else bytes.set(row, (top + y) * size);
      }
    }
  }
  return planes;
}
