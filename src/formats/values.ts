// The types of stored numbers, and arrays of them from bytes.
import { BLOCK, SECOND } from "../core/simd/layout.ts";
import { leftInBlock, simd } from "../core/simd/simd.ts";
import type { Values, ValueType } from "./stored-map.ts";

const PLAIN = {
  uint8: Uint8Array,
  int8: Int8Array,
  uint16: Uint16Array,
  int16: Int16Array,
  uint32: Uint32Array,
  int32: Int32Array,
  float32: Float32Array,
  float64: Float64Array,
};

export function bytesPerValue(type: ValueType): number {
  return Number(type.replace(/\D+/, "")) / 8;
}

export function isFloat(type: ValueType): boolean {
  return type.startsWith("float");
}

/** The type of this kind and size, if there is one. */
export function valueType(kind: "uint" | "int" | "float", bytes: number): ValueType | undefined {
  return [kind === "float" ? 2 : 1, 2, 4, 8].includes(bytes) ? (`${kind}${bytes * 8}` as ValueType) : undefined;
}

export function emptyLike(values: Values, length: number): Values {
  return new (values.constructor as new (length: number) => Values)(length);
}

/** A copy. Every host that runs WebAssembly at speed is little-endian. */
export function valuesFromBytes(bytes: Uint8Array, type: ValueType, littleEndian = true): Values {
  const copy = new Uint8Array(bytes);
  if (!littleEndian) reverseEach(copy, bytesPerValue(type));
  return valuesInPlace(copy, type);
}

/** Over the same memory where the type allows it. The bytes are little-endian, and fill their buffer. */
export function valuesInPlace({ buffer }: Uint8Array, type: ValueType): Values {
  if (type === "float16") return widenHalves(new Uint8Array(buffer), new Float32Array(buffer.byteLength / 2));
  if (type === "int64") return Float64Array.from(new BigInt64Array(buffer), Number);
  if (type === "uint64") return Float64Array.from(new BigUint64Array(buffer), Number);
  return new PLAIN[type](buffer as ArrayBuffer);
}

export function reverseEach(bytes: Uint8Array, size: number): void {
  for (let start = 0; start < bytes.length; start += size) {
    for (let low = start, high = start + size - 1; low < high; low++, high--) {
      const byte = bytes[low];
      bytes[low] = bytes[high];
      bytes[high] = byte;
    }
  }
}

const HALVES = new Uint8Array(simd.memory.buffer, SECOND, 2 * BLOCK);

/** From little-endian bytes into `values`, which it gives. */
export function widenHalves(bytes: Uint8Array, values: Float32Array): Float32Array {
  for (let start = 0; start < bytes.length; start += HALVES.length) {
    const part = bytes.subarray(start, start + HALVES.length);
    HALVES.set(part);
    simd.widenHalves(part.length / 2);
    values.set(leftInBlock(0, part.length / 2), start / 2);
  }
  return values;
}
