// Writes a plane as an OpenEXR file, and the header that every such file starts with.
import { deflate } from "#codecs";
import type { Plane } from "../../core/depth-map.ts";
import { joinBytes } from "../bytes.ts";
import { CHANNEL_TYPES, COMPRESSIONS, type ExrPart } from "./header.ts";

const MAGIC = 20_000_630;
const ZIP_ROWS = 16;

const text = (content: string) => new TextEncoder().encode(`${content}\0`);
const floats = (...values: number[]) => new Uint8Array(Float32Array.from(values).buffer);
export const words = (...values: number[]) => new Uint8Array(Int32Array.from(values).buffer);

/** All that comes before the table of offsets. */
export function exrHeader(part: Pick<ExrPart, "width" | "height" | "channels" | "compression" | "tiled" | "chunk">) {
  const { width, height, channels, compression, tiled, chunk } = part;
  const attribute = (name: string, type: string, ...value: Uint8Array[]) => {
    const bytes = joinBytes(value);
    return [text(name), text(type), words(bytes.length), bytes];
  };
  const list = channels.flatMap(({ name, type }) => [text(name), words(CHANNEL_TYPES.indexOf(type), 0, 1, 1)]);
  const window = words(0, 0, width - 1, height - 1);
  return joinBytes([
    words(MAGIC, tiled ? 0x202 : 2),
    ...attribute("channels", "chlist", ...list, text("")),
    ...attribute("compression", "compression", Uint8Array.of(COMPRESSIONS.indexOf(compression))),
    ...attribute("dataWindow", "box2i", window),
    ...attribute("displayWindow", "box2i", window),
    ...attribute("lineOrder", "lineOrder", Uint8Array.of(0)),
    ...attribute("pixelAspectRatio", "float", floats(1)),
    ...attribute("screenWindowCenter", "v2f", floats(0, 0)),
    ...attribute("screenWindowWidth", "float", floats(1)),
    ...(tiled ? attribute("tiles", "tiledesc", words(chunk.width, chunk.height), Uint8Array.of(0)) : []),
    text(""),
  ]);
}

/** One float32 channel with lossless ZIP. It is called Y, which opens as a grey picture in programs that ignore a Z. */
export function encodeExr({ width, height, data }: Plane): Uint8Array {
  const channels = [{ name: "Y", type: "float32" }] as const;
  const chunk = { width, height: ZIP_ROWS };
  const header = exrHeader({ width, height, channels, compression: "zip", tiled: false, chunk });
  const offsets = new BigUint64Array(Math.ceil(height / ZIP_ROWS));
  const pieces: Uint8Array[] = [header, new Uint8Array(offsets.buffer)];
  for (let i = 0, offset = header.length + offsets.byteLength; i < offsets.length; i++) {
    const rows = data.subarray(i * ZIP_ROWS * width, (i + 1) * ZIP_ROWS * width);
    const plain = new Uint8Array(rows.buffer, rows.byteOffset, rows.byteLength);
    const packed = deflate(differences(plain));
    // A reader takes a chunk of the full size to be plain.
    const bytes = packed.length < plain.length ? packed : plain;
    pieces.push(words(i * ZIP_ROWS, bytes.length), bytes);
    offsets[i] = BigInt(offset);
    offset += 8 + bytes.length;
  }
  return joinBytes(pieces);
}

/** The even bytes and then the odd ones, each as its difference from the one before. */
function differences(bytes: Uint8Array): Uint8Array {
  const result = new Uint8Array(bytes.length);
  for (let first = 0, to = 0, previous = 128; first < 2; first++) {
    for (let from = first; from < bytes.length; from += 2) {
      result[to++] = bytes[from] - previous + 128;
      previous = bytes[from];
    }
  }
  return result;
}
