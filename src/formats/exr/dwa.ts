import { joinBytes, viewOf } from "../bytes.ts";
import { damaged } from "../file-error.ts";
import { inflateExactly } from "../inflate.ts";
import type { Source } from "../source.ts";
import { type Chunk, pixelBytes } from "./chunks.ts";
import type { Channel, Part } from "./header.ts";

/** Eleven 64-bit sizes, of which the third is that of the zlib stream. The rules for the channels follow. */
const SIZES_BYTES = 88;

/** DWA keeps whatever is not colour or alpha, such as a Z pass, whole in a zlib stream, which three.js does not read. */
export function isLosslessInDwa({ name, type }: Channel): boolean {
  const suffix = name.slice(name.lastIndexOf(".") + 1);
  return suffix !== "A" && (type === "uint32" || !["R", "G", "B", "Y", "BY", "RY"].includes(suffix));
}

/** The chunk with that channel alone, not compressed. */
export async function losslessDwaChunk(source: Source, part: Part, chunk: Chunk, wanted: Channel): Promise<Chunk> {
  const { data, width, height, rawSize } = chunk;
  const bytesBefore = (channels: readonly Channel[]) => pixelBytes(channels.slice(0, channels.indexOf(wanted)));
  const rowBytes = width * pixelBytes([wanted]);
  if (data.length === rawSize) {
    const starts = Array.from(
      { length: height },
      (_, y) => (y * rawSize) / height + width * bytesBefore(part.channels),
    );
    return { ...chunk, data: joinBytes(starts.map((start) => data.subarray(start, start + rowBytes))) };
  }
  if (data.length < SIZES_BYTES + 2) throw damaged(source, "a chunk has the wrong size");
  const lossless = part.channels.filter(isLosslessInDwa);
  const start = SIZES_BYTES + viewOf(data).getUint16(SIZES_BYTES, true);
  const stream = data.subarray(start, start + viewOf(data).getUint32(16, true));
  const planes = await inflateExactly(source, stream, width * height * pixelBytes(lossless));
  const offset = width * height * bytesBefore(lossless);
  return { ...chunk, data: planes.subarray(offset, offset + rowBytes * height) };
}
