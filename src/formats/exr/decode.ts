// Decodes one channel of an EXR image.
import { joinBytes } from "../bytes.ts";
import { damaged, fileError, viaLibrary } from "../file-error.ts";
import { inflateAtMost } from "../inflate.ts";
import type { Source } from "../source.ts";
import { flipRows } from "../stored-array.ts";
import { bytesPerValue } from "../values.ts";
import { type Chunk, pixelBytes, readChunks } from "./chunks.ts";
import { checkLossyDwaChunk, isLosslessInDwa, losslessDwaChunk } from "./dwa.ts";
import type { Channel, ExrPart } from "./header.ts";
import { isWholePiz } from "./huffman.ts";
import { exrHeader, words } from "./writer.ts";

// three.js decodes every common compression, but only channels named Y, or R, G and B, and the bottom row first.
// So it is given the same chunks under a header in which the channel that we want is called Y.

const FLOAT_TYPE = 1015;
const RGBA_FORMAT = 1023;
const RED_FORMAT = 1028;

export async function decodeChannel(source: Source, part: ExrPart, wanted: Channel): Promise<Float32Array> {
  const chunks = await readChunks(source, part);
  const unsupported = fileError(
    source,
    `${wanted.name} cannot be read from this ${part.compression.toUpperCase()} file. Save it with ZIP.`,
  );
  if (wanted.type === "uint32") throw fileError(source, `channel ${wanted.name} holds identifiers, not depth.`);

  if (part.compression.startsWith("dwa")) {
    if (isLosslessInDwa(wanted)) {
      const plain = await Promise.all(chunks.map((chunk) => losslessDwaChunk(source, part, chunk, wanted)));
      return decodeWithThree(source, { ...part, channels: [{ ...wanted, name: "Y" }] }, plain);
    }
    // The lossy scheme goes by the channels' names, so these cannot change.
    const names = part.channels.map(({ name }) => name).join("");
    if (!/^A?(Y|BGR)$/.test(names) || part.channels.some(({ type }) => type !== "float16")) throw unsupported;
    for (const chunk of chunks) await checkLossyDwaChunk(source, chunk);
    return decodeWithThree(source, part, chunks, "RGBA".indexOf(wanted.name));
  }

  if (["zips", "zip", "pxr24"].includes(part.compression)) {
    // three.js inflates without a bound.
    for (const { data, rawSize } of chunks) if (data.length < rawSize) await inflateAtMost(source, data, rawSize);
  }
  if (
    part.compression === "piz" &&
    chunks.some(({ data, rawSize }) => data.length < rawSize && !isWholePiz(data, rawSize))
  ) {
    throw damaged(source, "a PIZ chunk is not valid");
  }
  const channels =
    part.compression === "piz" ? paddedAround(part.channels, wanted) : renamedAround(part.channels, wanted);
  if (!channels) throw unsupported;
  return decodeWithThree(source, { ...part, channels }, chunks);
}

function renamedAround(channels: readonly Channel[], wanted: Channel): Channel[] {
  // three.js takes an integer channel to have no size.
  return channels.map((channel, i) =>
    channel === wanted
      ? { ...wanted, name: "Y" }
      : { name: `_${i}`, type: channel.type === "uint32" ? "float32" : channel.type },
  );
}

/** three.js's PIZ takes all channels to be of one type, so the others are recast as the same bytes of that type. */
function paddedAround(channels: readonly Channel[], wanted: Channel): Channel[] | undefined {
  const index = channels.indexOf(wanted);
  const [before, after] = [channels.slice(0, index), channels.slice(index + 1)].map(
    (others) => pixelBytes(others) / bytesPerValue(wanted.type),
  );
  if (!Number.isInteger(before) || !Number.isInteger(after)) return undefined;
  return Array.from({ length: before + 1 + after }, (_, i) => ({
    name: i === before ? "Y" : `_${i}`,
    type: wanted.type,
  }));
}

/** `colour` picks one of R, G, B and A. Without it, the result is Y. */
async function decodeWithThree(source: Source, part: ExrPart, chunks: Chunk[], colour = -1): Promise<Float32Array> {
  const { EXRLoader } = await import("three/addons/loaders/EXRLoader.js");
  const loader = new EXRLoader().setDataType(FLOAT_TYPE).setOutputFormat(colour < 0 ? RED_FORMAT : RGBA_FORMAT);
  const { data } = await viaLibrary(source, () => loader.parse(assemble(part, chunks).buffer));
  const values = data as Float32Array;
  return flipRows(colour < 0 ? values : values.filter((_, i) => i % 4 === colour), part.width);
}

function assemble(part: ExrPart, chunks: Chunk[]) {
  return joinBytes([
    exrHeader(part),
    // three.js skips the table of offsets.
    new Uint8Array(8 * chunks.length),
    ...chunks.flatMap(({ column, row, data }) => [
      part.tiled ? words(column, row, 0, 0, data.length) : words(row * part.chunk.height, data.length),
      data,
    ]),
  ]);
}
