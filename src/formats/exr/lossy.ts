// EXR's lossy B44 and DWA, by three.js.
import { joinBytes } from "../bytes.ts";
import { fileError, viaLibrary } from "../file-error.ts";
import type { Source } from "../source.ts";
import { flipRows } from "../stored-array.ts";
import type { Chunk } from "./chunks.ts";
import { checkLossyDwaChunk } from "./dwa.ts";
import type { Channel, ExrPart } from "./header.ts";
import { exrHeader, words } from "./writer.ts";

// three.js gives only channels named Y, or R, G and B, and the bottom row first. So where the compression allows it,
// it is given the same chunks under a header in which the channel that we want is called Y.

const FLOAT_TYPE = 1015;
const RGBA_FORMAT = 1023;
const RED_FORMAT = 1028;

export async function decodeLossy(source: Source, part: ExrPart, chunks: Chunk[], wanted: readonly Channel[]) {
  const { EXRLoader } = await import("three/addons/loaders/EXRLoader.js");
  async function decode(channels: readonly Channel[], format: typeof RED_FORMAT | typeof RGBA_FORMAT) {
    const loader = new EXRLoader().setDataType(FLOAT_TYPE).setOutputFormat(format);
    const { data } = await viaLibrary(source, () => loader.parse(assemble({ ...part, channels }, chunks).buffer));
    return flipRows(data as Float32Array, part.width * (format === RED_FORMAT ? 1 : 4));
  }
  if (part.compression.startsWith("b44")) {
    return Promise.all(wanted.map((channel) => decode(renamedAround(part.channels, channel), RED_FORMAT)));
  }

  // DWA goes by the channels' names, so these cannot change.
  const names = part.channels.map(({ name }) => name).join("");
  if (!/^A?(Y|BGR)$/.test(names) || part.channels.some(({ type }) => type !== "float16")) {
    const method = part.compression.toUpperCase();
    throw fileError(source, `${wanted[0].name} cannot be read from this ${method} file. Save it with ZIP.`);
  }
  for (const chunk of chunks) await checkLossyDwaChunk(source, chunk);
  if (wanted[0].name === "Y") return [await decode(part.channels, RED_FORMAT)];
  const rgba = await decode(part.channels, RGBA_FORMAT);
  return wanted.map(({ name }) => {
    const [plane, colour] = [new Float32Array(rgba.length / 4), "RGBA".indexOf(name)];
    for (let i = 0; i < plane.length; i++) plane[i] = rgba[4 * i + colour];
    return plane;
  });
}

function renamedAround(channels: readonly Channel[], wanted: Channel): Channel[] {
  // three.js takes an integer channel to have no size.
  return channels.map((channel, i) =>
    channel === wanted
      ? { ...wanted, name: "Y" }
      : { name: `_${i}`, type: channel.type === "uint32" ? "float32" : channel.type },
  );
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
