// Reads weights from a safetensors file.
import { copyBytes, type FileBytes } from "../core/file-bytes.ts";
import { InputError } from "../core/input-error.ts";
import { inBlocks, simd } from "../core/simd/simd.ts";
import { spareFloats } from "../core/spare-floats.ts";
import { widenHalves } from "../formats/values.ts";
import type { StoredTensor } from "./kernels/kernels.ts";

/** The tensors of one file. Each is decoded when it is asked for. */
export interface Weights {
  readonly names: readonly string[];
  shape(name: string): number[];
  /** A copy, in the file's order. */
  read(name: string, expectedShape?: readonly number[]): Float32Array;
  /** It keeps the whole file alive. */
  stored(name: string, expectedShape?: readonly number[]): StoredTensor;
}

const LENGTH_BYTES = 8;

interface Entry {
  readonly dtype: string;
  readonly shape: number[];
  readonly data_offsets: [number, number];
}

const DECODERS = new Map([
  // The copy also aligns the data, which the format does not promise.
  ["F32", { bytes: 4, decode: (data: Uint8Array) => new Float32Array(new Uint8Array(data).buffer) }],
  ["F16", { bytes: 2, decode: (data: Uint8Array) => widenHalves(data, spareFloats(data.length / 2)) }],
]);

export function readSafetensors(bytes: FileBytes, fileName: string): Weights {
  const fault = (cause: string) => new InputError(`${fileName}: ${cause}`);
  const { tensors, dataStart } = readHeader(bytes, fault);
  const entry = (name: string) => {
    const found = tensors.get(name);
    if (!found) throw fault(`it has no tensor "${name}", so it holds another network's weights.`);
    return found;
  };
  const stored: Weights["stored"] = (name, expectedShape) => {
    const { dtype, shape, data_offsets: offsets } = entry(name);
    if (expectedShape && String(shape) !== String(expectedShape)) {
      throw fault(`tensor "${name}" has the shape [${shape}], but the network needs [${expectedShape}].`);
    }
    const decoder = DECODERS.get(dtype);
    if (!decoder) throw fault(`tensor "${name}" is ${dtype}, and only F32 and F16 are read.`);
    const size = shape.reduce((product, side) => product * side, 1);
    if (offsets[1] - offsets[0] !== size * decoder.bytes) {
      throw fault(`the length of tensor "${name}" does not fit its shape, so the file is damaged.`);
    }
    const [start, end] = offsets.map((offset) => dataStart + offset);
    const copyTo: StoredTensor["copyTo"] = (memory, address) =>
      copyBytes(bytes, start, new Uint8Array(memory, address, end - start));
    const read = () => {
      const values = decoder.decode(bytes.subarray(start, end));
      if (!areFinite(values)) throw fault(`tensor "${name}" holds NaN or Infinity.`);
      return values;
    };
    return { size, copyTo, bytesEach: decoder.bytes, read };
  };
  return {
    names: [...tensors.keys()],
    shape: (name) => entry(name).shape,
    read: (name, expectedShape) => stored(name, expectedShape).read(),
    stored,
  };
}

function readHeader(bytes: FileBytes, fault: (cause: string) => InputError) {
  const cut = (needed: number) => fault(`the file is cut short: it has ${bytes.length} of at least ${needed} bytes.`);
  if (bytes.length <= LENGTH_BYTES) throw cut(LENGTH_BYTES + 2);
  const start = bytes.subarray(0, LENGTH_BYTES + 1);
  if (start[LENGTH_BYTES] !== "{".charCodeAt(0)) throw fault("this is not a safetensors file.");
  const dataStart = LENGTH_BYTES + Number(new DataView(start.buffer, start.byteOffset).getBigUint64(0, true));
  if (dataStart > bytes.length) throw cut(dataStart);
  const tensors = parseTensors(new TextDecoder().decode(bytes.subarray(LENGTH_BYTES, dataStart)));
  if (!tensors) throw fault("its safetensors header is damaged.");
  for (const { data_offsets: offsets } of tensors.values()) {
    if (dataStart + offsets[1] > bytes.length) throw cut(dataStart + offsets[1]);
  }
  return { tensors, dataStart };
}

function parseTensors(header: string) {
  try {
    const { __metadata__, ...tensors } = JSON.parse(header) as Record<string, Entry>;
    return Object.values(tensors).every(isEntry) ? new Map(Object.entries(tensors)) : undefined;
  } catch {
    return undefined;
  }
}

const areCounts = (list: unknown) => Array.isArray(list) && list.every((n) => Number.isSafeInteger(n) && n >= 0);

/** A schema would take 30 ms of each start, for the hundreds of tensors. */
function isEntry({ dtype, shape, data_offsets: offsets }: Entry): boolean {
  return typeof dtype === "string" && areCounts(shape) && areCounts(offsets) && offsets.length === 2;
}

function areFinite(values: Float32Array): boolean {
  let finite = 0;
  inBlocks([values], (count) => {
    simd.keepBetween(count, Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY, 1);
    finite += simd.countKnown(count);
  });
  return finite === values.length;
}
