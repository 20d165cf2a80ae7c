// Finds the chunks of an EXR image.
import type { Size } from "../../core/depth-map.ts";
import { readAll, viewOf } from "../bytes.ts";
import { cutShort, damaged } from "../file-error.ts";
import type { Source } from "../source.ts";
import { bytesPerValue } from "../values.ts";
import type { Channel, ExrPart } from "./header.ts";

export interface Chunk extends Size {
  /** Counted in chunks. */
  readonly column: number;
  readonly row: number;
  readonly data: Uint8Array;
  /** A chunk that would not shrink is stored as it is, at this size. */
  readonly rawSize: number;
}

export function pixelBytes(channels: readonly Channel[]): number {
  return channels.reduce((sum, { type }) => sum + bytesPerValue(type), 0);
}

/** Of one pixel, in the channels that come before this one. */
export function bytesBefore(channels: readonly Channel[], channel: Channel): number {
  return pixelBytes(channels.slice(0, channels.indexOf(channel)));
}

/** The chunks of the image at full size, from the top left, whatever their order in the file. */
export async function readChunks(source: Source, part: ExrPart): Promise<Chunk[]> {
  const columns = Math.ceil(part.width / part.chunk.width);
  const count = columns * Math.ceil(part.height / part.chunk.height);
  if (part.table + 8 * count > source.size) throw cutShort(source);
  const bytes = await readAll(source);
  const view = viewOf(bytes);
  return Array.from({ length: count }, (_, i) => {
    const offset = Number(view.getBigUint64(part.table + 8 * i, true));
    const start = offset + (part.multiPart ? 4 : 0) + (part.tiled ? 20 : 8);
    if (offset === 0 || start > bytes.length) throw cutShort(source);
    const size = view.getUint32(start - 4, true);
    if (start + size > bytes.length) throw cutShort(source);
    const [column, row] = [i % columns, Math.floor(i / columns)];
    const width = Math.min(part.chunk.width, part.width - column * part.chunk.width);
    const height = Math.min(part.chunk.height, part.height - row * part.chunk.height);
    const rawSize = width * height * pixelBytes(part.channels);
    if (size > rawSize || (part.compression === "none" && size < rawSize))
      throw damaged(source, "a chunk has the wrong size");
    return { column, row, width, height, data: bytes.subarray(start, start + size), rawSize };
  });
}
