// A tensor for a test, as a file would hold it.
import { widenHalves } from "../../formats/values.ts";
import type { StoredTensor } from "../kernels/kernels.ts";

/** 16-bit integers stand for halves. */
export function storedTensor(values: Float32Array | Uint16Array): StoredTensor {
  const bytes = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
  const read = () =>
    values instanceof Float32Array ? values.slice() : widenHalves(bytes, new Float32Array(values.length));
  const copyTo: StoredTensor["copyTo"] = (memory, address) => new Uint8Array(memory, address).set(bytes);
  return { size: values.length, copyTo, bytesEach: values.BYTES_PER_ELEMENT, read };
}
