// EXR's DWA compression: its lossless channels, and a check of the lossy ones.
import { ascii, viewOf } from "../bytes.ts";
import { damaged } from "../file-error.ts";
import { inflateAtMost, inflateExactly } from "../inflate.ts";
import type { Source } from "../source.ts";
import { bytesBefore, type Chunk, pixelBytes } from "./chunks.ts";
import type { Channel } from "./header.ts";
import { decodeHuffman } from "./huffman.ts";

/** A chunk starts with eleven 64-bit numbers. The rules for the channels follow, and then four streams. */
const SIZES_BYTES = 88;

/** DWA keeps whatever is not colour or alpha, such as a Z pass, whole in a zlib stream, which three.js does not read. */
export function isLosslessInDwa({ name, type }: Channel): boolean {
  const suffix = name.slice(name.lastIndexOf(".") + 1);
  return suffix !== "A" && (type === "uint32" || !["R", "G", "B", "Y", "BY", "RY"].includes(suffix));
}

/** The wanted channels' bytes. */
export async function losslessDwaPlanes(
  source: Source,
  chunk: Chunk,
  channels: readonly Channel[],
  wanted: readonly Channel[],
) {
  const [lossless, pixels] = [channels.filter(isLosslessInDwa), chunk.width * chunk.height];
  const planes = await inflateExactly(source, streamsOf(source, chunk).lossless, pixels * pixelBytes(lossless));
  return wanted.map((channel) => planes.subarray(pixels * bytesBefore(lossless, channel)));
}

/** three.js trusts every size in a chunk, inflates without a bound, and never returns from a Huffman stream that holds too much. */
export async function checkLossyDwaChunk(source: Source, chunk: Chunk): Promise<void> {
  if (chunk.data.length === chunk.rawSize) return;
  const { dc, alpha, ac, acCount, acIsZlib, limit } = streamsOf(source, chunk);
  if (!acIsZlib && ac.length > 0 && !decodeHuffman(ac, acCount)) throw damaged(source, "a DWA chunk is not valid");
  for (const stream of acIsZlib ? [dc, alpha, ac] : [dc, alpha])
    if (stream.length > 0) await inflateAtMost(source, stream, limit);
}

function streamsOf(source: Source, { data, width, height, rawSize }: Chunk) {
  const wrong = damaged(source, "a DWA chunk is not valid");
  if (data.length < SIZES_BYTES + 2) throw wrong;
  const view = viewOf(data);
  const numbers = Array.from({ length: 11 }, (_, i) => Number(view.getBigUint64(8 * i, true)));
  // The image is coded in whole blocks of 8×8, and run lengths can double it.
  const limit = (2 * rawSize * (width + 7) * (height + 7)) / (width * height);
  let offset = SIZES_BYTES + view.getUint16(SIZES_BYTES, true);
  const rulesAreWhole = /^([^\0]+\0..)*$/s.test(ascii(data, SIZES_BYTES + 2, offset));
  const [lossless, ac, dc, alpha] = numbers.slice(2, 6).map((size) => {
    offset += size;
    return data.subarray(offset - size, offset);
  });
  if (numbers[0] !== 2 || !rulesAreWhole || offset > data.length || numbers.some((number) => number > limit))
    throw wrong;
  return { lossless, ac, dc, alpha, acCount: numbers[8], acIsZlib: numbers[10] === 1, limit: Math.ceil(limit) };
}
