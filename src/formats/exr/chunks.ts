// Finds the chunks of an EXR image.
import type { Size } from "../../core/depth-map.ts";
import { readAll, readExactly, viewOf } from "../bytes.ts";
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
  const places = await readPlaces(source, part);
  const bytes = await readAll(source);
  return places.map((place) => chunkAt(source, part, place, bytes.subarray(place.offset)));
}

/** Small enough to stay in the processor's cache. */
export const WINDOW_BYTES = 2 ** 19;

/** The same in any order, with no need to hold the whole file. A chunk's data is good until the next is asked for. */
export async function passChunks(source: Source, part: ExrPart): Promise<Iterable<Chunk>> {
  if (!source.readInto) return readChunks(source, part);
  const places = (await readPlaces(source, part)).sort((a, b) => a.offset - b.offset);
  const largest = headerBytes(part) + places.reduce((most, { rawSize }) => Math.max(most, rawSize), 0);
  const window = new Uint8Array(Math.min(largest + Math.max(largest, WINDOW_BYTES), source.size));
  return (function* () {
    let [start, end] = [0, 0];
    for (const place of places) {
      if (Math.min(place.offset + largest, source.size) > end) {
        start = Math.min(place.offset, source.size);
        end = start + (source.readInto?.(start, window) ?? 0);
      }
      yield chunkAt(source, part, place, window.subarray(place.offset - start, end - start));
    }
  })();
}

type ChunkPlace = Omit<Chunk, "data"> & { readonly offset: number };

async function readPlaces(source: Source, part: ExrPart): Promise<ChunkPlace[]> {
  const columns = Math.ceil(part.width / part.chunk.width);
  const count = columns * Math.ceil(part.height / part.chunk.height);
  const table = viewOf(await readExactly(source, part.table, 8 * count));
  const bytes = pixelBytes(part.channels);
  return Array.from({ length: count }, (_, i) => {
    const column = i % columns;
    const row = Math.floor(i / columns);
    const width = Math.min(part.chunk.width, part.width - column * part.chunk.width);
    const height = Math.min(part.chunk.height, part.height - row * part.chunk.height);
    const offset = Number(table.getBigUint64(8 * i, true));
    return { column, row, width, height, rawSize: width * height * bytes, offset };
  });
}

function headerBytes({ multiPart, tiled }: ExrPart): number {
  return (multiPart ? 4 : 0) + (tiled ? 20 : 8);
}

/** `bytes` start at the chunk's offset, and hold all that it can take, unless the file ends first. */
function chunkAt(source: Source, part: ExrPart, place: ChunkPlace, bytes: Uint8Array): Chunk {
  const { column, row, width, height, rawSize, offset } = place;
  const start = headerBytes(part);
  if (offset === 0 || start > bytes.length) throw cutShort(source);
  const size = viewOf(bytes).getUint32(start - 4, true);
  if (offset + start + size > source.size) throw cutShort(source);
  if (size > rawSize || (part.compression === "none" && size < rawSize))
    throw damaged(source, "a chunk has the wrong size");
  if (start + size > bytes.length) throw cutShort(source);
  return { column, row, width, height, rawSize, data: bytes.subarray(start, start + size) };
}
