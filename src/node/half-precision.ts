// Halves the size of the photo encoder's file.

import { readSafetensors } from "../network/safetensors.ts";
import { toHalf } from "./half-float.ts";

/** A safetensors file with its matrices rounded to half precision. Vectors are few and may be tiny, so they stay. */
export function toHalfPrecision(file: Uint8Array, fileName: string): Buffer {
  const weights = readSafetensors(file, fileName);
  const header: Record<string, object> = {};
  let offset = 0;
  const tensors = weights.names.map((name) => {
    const [shape, values] = [weights.shape(name), weights.read(name)];
    const isMatrix = shape.length > 1;
    const bytes = new Uint8Array((isMatrix ? toHalves(values) : values).buffer);
    header[name] = { dtype: isMatrix ? "F16" : "F32", shape, data_offsets: [offset, offset + bytes.length] };
    offset += bytes.length;
    return bytes;
  });
  const json = Buffer.from(JSON.stringify(header));
  const start = Buffer.alloc(8 + Math.ceil(json.length / 8) * 8, " ");
  start.writeBigUInt64LE(BigInt(start.length - 8));
  json.copy(start, 8);
  return Buffer.concat([start, ...tensors]);
}

export function toHalves(values: Float32Array): Uint16Array {
  const bits = new Int32Array(values.buffer, values.byteOffset, values.length);
  const halves = new Uint16Array(values.length);
  for (let i = 0; i < bits.length; i++) halves[i] = toHalf(bits[i]);
  return halves;
}
