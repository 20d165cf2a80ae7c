// Takes channels out of one chunk of an EXR image, for each compression that needs no library.
import { BLOCK, FIRST, SECOND } from "../../core/simd/layout.ts";
import { simd } from "../../core/simd/simd.ts";
import { damaged } from "../file-error.ts";
import { inflateExactly } from "../inflate.ts";
import { decodeRuns } from "../run-lengths.ts";
import type { Source } from "../source.ts";
import { bytesPerValue } from "../values.ts";
import { bytesBefore, type Chunk } from "./chunks.ts";
import { losslessDwaPlanes } from "./dwa.ts";
import type { Channel, ExrPart } from "./header.ts";
import { decodePiz } from "./piz.ts";

/** One channel's little-endian bytes in a chunk, a row at a time. A row is good until the next is asked for. */
export type ChannelRows = (y: number) => Uint8Array;

export async function unpackChunk(
  source: Source,
  { channels, compression }: ExrPart,
  chunk: Chunk,
  wanted: readonly Channel[],
): Promise<ChannelRows[]> {
  const { data, width, height, rawSize } = chunk;
  const rowBytes = (channel: Channel) => width * bytesPerValue(channel.type);
  const startOf = (channel: Channel, y: number) => (y * rawSize) / height + width * bytesBefore(channels, channel);

  if (data.length === rawSize) {
    return wanted.map((channel) => (y) => data.subarray(startOf(channel, y)).subarray(0, rowBytes(channel)));
  }
  if (compression === "pxr24") {
    const packedBytes = (some: readonly Channel[]) =>
      some.reduce((sum, { type }) => sum + width * (type === "float32" ? 3 : bytesPerValue(type)), 0);
    const bytes = await inflateExactly(source, data, height * packedBytes(channels));
    return wanted.map((channel) => {
      const [line, before] = [packedBytes(channels), packedBytes(channels.slice(0, channels.indexOf(channel)))];
      const row = channel.type === "float32" ? new Uint32Array(width) : new Uint16Array(width);
      return (y) => sumPxr24(bytes.subarray(y * line + before), row);
    });
  }
  if (compression === "rle" || compression === "zip" || compression === "zips") {
    const bytes =
      compression === "rle" ? decodeRuns(data, rawSize, "exr") : await inflateExactly(source, data, rawSize);
    if (bytes.length < rawSize) throw damaged(source, "it holds less data than its header says");
    sumDifferences(bytes);
    return wanted.map((channel) => {
      const row = new Uint8Array(rowBytes(channel));
      return (y) => joinHalves(bytes, startOf(channel, y), row);
    });
  }
  const planes =
    compression === "piz"
      ? decodePiz(chunk, channels, wanted)
      : await losslessDwaPlanes(source, chunk, channels, wanted);
  if (!planes) throw damaged(source, "a PIZ chunk is not valid");
  return wanted.map((channel, k) => (y) => planes[k].subarray(y * rowBytes(channel), (y + 1) * rowBytes(channel)));
}

const BLOCK_BYTES = 4 * BLOCK;
const [FIRST_BYTES, SECOND_BYTES] = [FIRST, SECOND].map((at) => new Uint8Array(simd.memory.buffer, at, BLOCK_BYTES));

function sumDifferences(bytes: Uint8Array): void {
  for (let start = 0; start < bytes.length; start += BLOCK_BYTES) {
    const part = bytes.subarray(start, start + BLOCK_BYTES);
    FIRST_BYTES.set(part);
    simd.sumDifferences(part.length, start > 0 ? bytes[start - 1] : 128);
    part.set(FIRST_BYTES.subarray(0, part.length));
  }
}

/** Fills the row from `start` on. The chunk's first half holds its even bytes, and its second the odd ones. */
function joinHalves(bytes: Uint8Array, start: number, row: Uint8Array): Uint8Array {
  for (let done = 0; done < row.length; done += BLOCK_BYTES) {
    const [even, count] = [(start + done) / 2, Math.min(row.length - done, BLOCK_BYTES) / 2];
    const odd = even + bytes.length / 2;
    SECOND_BYTES.set(bytes.subarray(even, even + count));
    SECOND_BYTES.set(bytes.subarray(odd, odd + count), count);
    simd.interleaveBytes(count);
    row.set(FIRST_BYTES.subarray(0, 2 * count), done);
  }
  return row;
}

/** A row holds the differences' highest bytes, then the next, and so on. A float has lost its lowest. */
function sumPxr24(bytes: Uint8Array, row: Uint16Array | Uint32Array): Uint8Array {
  const width = row.length;
  const isFloat = row.BYTES_PER_ELEMENT === 4;
  for (let x = 0, sum = 0; x < width; x++) {
    const high = (bytes[x] << 8) | bytes[width + x];
    sum = (sum + (isFloat ? (high << 16) | (bytes[2 * width + x] << 8) : high)) | 0;
    row[x] = sum;
  }
  return new Uint8Array(row.buffer);
}
