// Decodes channels of an EXR image.
import { fileError } from "../file-error.ts";
import type { Source } from "../source.ts";
import { widenHalves } from "../values.ts";
import { passChunks, readChunks } from "./chunks.ts";
import { isLosslessInDwa } from "./dwa.ts";
import type { Channel, ExrPart } from "./header.ts";
import { decodeLossy } from "./lossy.ts";
import { plainReader, unpackChunk } from "./unpack.ts";

export async function decodeChannels(
  source: Source,
  part: ExrPart,
  wanted: readonly Channel[],
): Promise<Float32Array[]> {
  const { width, height, compression } = part;
  const identifiers = wanted.find(({ type }) => type === "uint32");
  if (identifiers) throw fileError(source, `channel ${identifiers.name} holds identifiers, not depth.`);
  if (compression.startsWith("b44") || (compression.startsWith("dwa") && !wanted.every(isLosslessInDwa))) {
    return decodeLossy(source, part, await readChunks(source, part), wanted);
  }

  const chunks = await passChunks(source, part);
  const planes = wanted.map(() => new Float32Array(width * height));
  const planeBytes = planes.map(({ buffer }) => new Uint8Array(buffer));
  const plainRows = plainReader(part, wanted);
  for (const chunk of chunks) {
    const corner = chunk.row * part.chunk.height * width + chunk.column * part.chunk.width;
    const rows =
      chunk.data.length === chunk.rawSize ? plainRows(chunk) : await unpackChunk(source, part, chunk, wanted);
    for (let k = 0; k < rows.length; k++) {
      for (let y = 0, start = corner; y < chunk.height; y++, start += width) {
        if (wanted[k].type === "float16") widenHalves(rows[k](y), planes[k].subarray(start));
        else planeBytes[k].set(rows[k](y), 4 * start);
      }
    }
  }
  return planes;
}
