// MATLAB's MAT files.
import { ascii, readAll, readExactly, sliceSource, viewOf } from "./bytes.ts";
import { cutShort, damaged } from "./file-error.ts";
import { inflateExactly } from "./inflate.ts";
import { inflatingSource } from "./inflating-source.ts";
import { MAX_FILE_BYTES } from "./limits.ts";
import type { Source } from "./source.ts";
import { countValues, packedArray, type Slab, type StoredArray } from "./stored-array.ts";
import type { ValueType } from "./stored-map.ts";
import { bytesPerValue } from "./values.ts";

// MATLAB's level 5 format, versions 5 to 7. Version 7.3 is HDF5.

const HEADER_BYTES = 128;
const MATRIX = 14;
const COMPRESSED = 15;
const STRUCT = 2;
const COMPLEX = 0x800;
const MAX_VARIABLES = 10_000;
/** Enough for a variable's flags, dimensions and name. */
const DESCRIPTION_BYTES = 512;

type Types = Readonly<Record<number, ValueType>>;
// biome-ignore format: a table
const STORAGE: Types = { 1: "int8", 2: "uint8", 3: "int16", 4: "uint16", 5: "int32", 6: "uint32", 7: "float32", 9: "float64", 12: "int64", 13: "uint64" };
// biome-ignore format: a table
const CLASSES: Types = { 6: "float64", 7: "float32", 8: "int8", 9: "uint8", 10: "int16", 11: "uint16", 12: "int32", 13: "uint32", 14: "int64", 15: "uint64" };

export async function openMat(source: Source): Promise<StoredArray[]> {
  const littleEndian = ascii(await readExactly(source, HEADER_BYTES - 2, 2)) === "IM";
  const arrays: StoredArray[] = [];
  for (let offset = HEADER_BYTES, count = 0; offset < source.size && count < MAX_VARIABLES; count++) {
    const tag = viewOf(await readExactly(source, offset, 8));
    const [kind, size] = [tag.getUint32(0, littleEndian), tag.getUint32(4, littleEndian)];
    if (kind !== MATRIX && kind !== COMPRESSED) throw damaged(source, "a variable has an unknown tag");
    const element =
      kind === MATRIX
        ? sliceSource(source, offset, size + 8)
        : await compressedVariable(sliceSource(source, offset + 8, size), littleEndian);
    arrays.push(...(await describeVariable(element, littleEndian)));
    offset += 8 + size;
  }
  return arrays;
}

/** The host's zlib is far the faster, but cannot stop halfway, so it serves only a read of much of the variable. */
async function compressedVariable(compressed: Source, littleEndian: boolean): Promise<Source> {
  const stream = inflatingSource(compressed, MAX_FILE_BYTES, "deflate");
  const size = 8 + viewOf(await readExactly(stream, 0, 8)).getUint32(4, littleEndian);
  return {
    ...stream,
    async read(start, end) {
      if (end - start <= Math.max(size / 4, DESCRIPTION_BYTES)) return stream.read(start, end);
      return (await inflateExactly(compressed, await readAll(compressed), size)).subarray(start, end);
    },
  };
}

/** An array of real numbers, or those in a struct, as STRUCT.FIELD. A field is given its `path`, since it has no name. */
async function describeVariable(element: Source, littleEndian: boolean, path?: string): Promise<StoredArray[]> {
  const bytes = await element.read(0, DESCRIPTION_BYTES);
  const word = (offset: number) => {
    if (offset + 4 > bytes.length) throw cutShort(element);
    return viewOf(bytes).getUint32(offset, littleEndian);
  };
  // A field of up to four bytes shares eight with its tag; a longer one is padded to a multiple of eight.
  const field = (offset: number) => {
    const small = word(offset) >>> 16;
    const size = small || word(offset + 4);
    const next = offset + 8 + (small ? 0 : Math.ceil(size / 8) * 8);
    return { kind: word(offset) & 0xffff, size, start: offset + (small ? 4 : 8), next };
  };
  const flags = field(8);
  const type = CLASSES[word(flags.start) & 255];
  const isStruct = (word(flags.start) & 255) === STRUCT && path === undefined;
  if (!(type || isStruct) || word(flags.start) & COMPLEX) return [];
  const dimensions = field(flags.next);
  const name = field(dimensions.next);
  const data = field(name.next);
  const shape = Array.from({ length: dimensions.size >> 2 }, (_, axis) => word(dimensions.start + 4 * axis));
  const key = path ?? ascii(bytes, name.start, name.start + name.size);
  if (isStruct) {
    // The length of each field's name, the names, and then a variable for each field.
    const [length, names] = [word(data.start), field(data.next)];
    if (countValues(shape) !== 1 || length > DESCRIPTION_BYTES || !(names.size / length <= MAX_VARIABLES)) return [];
    const text = ascii(await readExactly(element, names.start, names.size));
    const arrays: StoredArray[] = [];
    for (let at = 0, offset = names.next; at < text.length; at += length) {
      const size = viewOf(await readExactly(element, offset, 8)).getUint32(4, littleEndian);
      const inner = `${key}.${text.slice(at, at + length).split("\0")[0]}`;
      if (size > 0)
        arrays.push(...(await describeVariable(sliceSource(element, offset, size + 8), littleEndian, inner)));
      offset += 8 + size;
    }
    return arrays;
  }
  // MATLAB stores doubles in the narrowest type that holds them.
  const storage = STORAGE[data.kind];
  if (!storage) throw damaged(element, "a variable has an unknown type");
  const array = packedArray(element, data.start, { key, shape, type: storage, columnMajor: true }, littleEndian);
  const read = async (slab?: Slab) => {
    if (data.size !== countValues(shape) * bytesPerValue(storage)) throw damaged(element, `${key} has the wrong size`);
    return array.read(slab);
  };
  return [{ ...array, type, read }];
}
