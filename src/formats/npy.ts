// Reads and writes NumPy's NPY files.
import type { Plane } from "../core/depth-map.ts";
import { ascii, joinBytes, readExactly, viewOf } from "./bytes.ts";
import { damaged, fileError } from "./file-error.ts";
import type { Source } from "./source.ts";
import { packedArray, type StoredArray } from "./stored-array.ts";
import type { StoredMap, Values } from "./stored-map.ts";
import { valueType } from "./values.ts";

const KINDS = { f: "float", i: "int", u: "uint", b: "uint" } as const;
const MAX_HEADER_BYTES = 65_535;

/** Undefined for an array of anything but plain numbers. */
export async function readNpyHeader(source: Source, key?: string): Promise<StoredArray | undefined> {
  const start = await readExactly(source, 0, 12);
  const [offset, length] =
    start[6] === 1 ? [10, viewOf(start).getUint16(8, true)] : [12, viewOf(start).getUint32(8, true)];
  if (ascii(start, 1, 6) !== "NUMPY" || length > MAX_HEADER_BYTES) throw damaged(source, "its NPY header is not valid");
  const header = ascii(await readExactly(source, offset, length));
  const shape = /['"]shape['"]:\s*\(([\d\s,L]*)\)/
    .exec(header)?.[1]
    .match(/\d+|^$/g)
    ?.filter(Boolean)
    .map(Number);
  const order = /['"]fortran_order['"]:\s*(True|False)/.exec(header)?.[1];
  if (!shape || !order) throw damaged(source, "its NPY header is not valid");
  const descr = /['"]descr['"]:\s*['"]([<>|=]?)([fiub])(\d+)['"]/.exec(header);
  const type = descr && valueType(KINDS[descr[2] as keyof typeof KINDS], Number(descr[3]));
  if (!type) return undefined;
  const isLittleEndian = descr[1] !== ">";
  const plainFrom = key === undefined && isLittleEndian ? offset + length : undefined;
  return packedArray(
    source,
    offset + length,
    { key, shape, type, columnMajor: order === "True", plainFrom },
    isLittleEndian,
  );
}

export async function openNpy(source: Source): Promise<StoredArray[]> {
  const array = await readNpyHeader(source);
  if (!array) throw fileError(source, "it holds pickled objects, text or records. Save a plain array of numbers.");
  return [array];
}

/** A number or a text becomes an array with no axes. */
export function encodeNpy(content: Plane | StoredMap | number | string): Uint8Array {
  return joinBytes(npyParts(content));
}

/** The file in pieces, of which the last is the array's own memory. */
export function npyParts(content: Plane | StoredMap | number | string): Uint8Array[] {
  if (typeof content === "number") return npyBytes("<f8", "", Float64Array.of(content));
  if (typeof content === "string") {
    const codePoints = Uint32Array.from(content || "\0", (character) => character.codePointAt(0) ?? 0);
    return npyBytes(`<U${codePoints.length}`, "", codePoints);
  }
  const values = "data" in content ? content.data : content.values;
  const kind = values.constructor.name[0].toLowerCase();
  return npyBytes(`<${kind}${values.BYTES_PER_ELEMENT}`, `${content.height}, ${content.width}`, values);
}

function npyBytes(descr: string, shape: string, values: Values): Uint8Array[] {
  const fields = `{'descr': '${descr}', 'fortran_order': False, 'shape': (${shape}), }`;
  // The data starts on a multiple of 64 bytes.
  const header = `${fields.padEnd(Math.ceil((fields.length + 11) / 64) * 64 - 11)}\n`;
  const encoder = new TextEncoder();
  return [
    Uint8Array.of(0x93, ...encoder.encode("NUMPY"), 1, 0, header.length & 255, header.length >> 8),
    encoder.encode(header),
    new Uint8Array(values.buffer, values.byteOffset, values.byteLength),
  ];
}
