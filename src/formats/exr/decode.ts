// Decodes channels of an EXR image.
import { fileError } from "../file-error.ts";
import type { Source } from "../source.ts";
import { widenHalves } from "../values.ts";
import { passChunks, readChunks } from "./chunks.ts";
import { isLosslessInDwa } from "./dwa.ts";
import type { Channel, ExrPart } from "./header.ts";
import { decodeLossy } from "./lossy.ts";
import { readPlainLines } from "./plain.ts";
import { unpackChunk } from "./unpack.ts";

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

  const plain = await readPlainLines(source, part, wanted);
  if (plain) return plain;

  const chunks = await passChunks(source, part);
  const planes = wanted.map(() => new Float32Array(width * height));
  for (const chunk of chunks) {
    const corner = chunk.row * part.chunk.height * width + chunk.column * part.chunk.width;
    for (const [k, rowAt] of (await unpackChunk(source, part, chunk, wanted)).entries()) {
      for (let y = 0, start = corner; y < chunk.height; y++, start += width) {
        if (wanted[k].type === "float16") widenHalves(rowAt(y), planes[k].subarray(start));
        else new Uint8Array(planes[k].buffer, 4 * start).set(rowAt(y));
      }
    }
  }
  return planes;
}
