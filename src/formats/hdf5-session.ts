// Opens a file in the HDF5 library, and fetches only the parts that it asks for.
import type { File as Hdf5File } from "h5wasm";
import { readExactly } from "./bytes.ts";
import { damaged, fileError, viaLibrary } from "./file-error.ts";
import { callLibrary, fitsInMemory } from "./hdf5-library.ts";
import type { Source } from "./source.ts";
import { countValues } from "./stored-array.ts";

interface Region {
  readonly path: string;
  readonly start: readonly number[];
  readonly count: readonly number[];
  readonly valueBytes: number;
  /** The shape of the data set's chunks, if it has any. */
  readonly chunk: readonly number[] | null;
}

type ReadRegion = (region: Region) => Uint8Array;

const BLOCK = 2 ** 18;
const NAME = "/source.h5";

/** For the library itself, and its caches. */
const BASE_BYTES = 2 ** 26;
const BOOKKEEPING_A_CHUNK = 2 ** 13;

/**
 * HDF5 inflates a chunk for as long as its stream goes on, whatever size was declared. This much memory is enough for
 * an honest file: a filter's buffer doubles until the chunk fits, and the next filter copies it.
 */
function memoryFor({ count, valueBytes, chunk }: Region): number {
  const chunks = chunk ? countValues(count.map((length, axis) => Math.ceil(length / chunk[axis]))) : 0;
  return BASE_BYTES + valueBytes * (countValues(count) + 8 * countValues(chunk ?? [])) + chunks * BOOKKEEPING_A_CHUNK;
}

/**
 * Runs `task` on an HDF5 file without reading all of it. The library reads synchronously and a source does not, so a
 * block that is not here yet reads as zeros; it is then fetched, and the task runs again until it missed nothing.
 */
export async function withHdf5<T>(source: Source, task: (file: Hdf5File, readRegion: ReadRegion) => T): Promise<T> {
  const { default: h5wasm } = await import("h5wasm");
  const library = await h5wasm.ready;
  const blocks = new Map<number, Uint8Array>();
  const missed = new Set<number>();
  let regionBlocks = 0;

  function readBlocks(_stream: unknown, heap: Int8Array, offset: number, length: number, position: number): number {
    const end = Math.min(position + length, source.size);
    for (let at = position; at < end; ) {
      const index = Math.floor(at / BLOCK);
      const stop = Math.min((index + 1) * BLOCK, end);
      const block = blocks.get(index);
      if (block) heap.set(block.subarray(at - index * BLOCK, stop - index * BLOCK), offset + at - position);
      else {
        missed.add(index);
        heap.fill(0, offset + at - position, offset + stop - position);
      }
      at = stop;
    }
    return Math.max(end - position, 0);
  }

  // The library's own `slice` cannot return half floats, which depth data sets often hold.
  function readRegion({ file_id: id }: Hdf5File, region: Region): Uint8Array {
    const { path, start, count, valueBytes } = region;
    const size = countValues(count) * valueBytes;
    regionBlocks = Math.ceil(size / BLOCK);
    const pointer = library._malloc(size);
    if (pointer === 0) throw fileError(source, "there is not enough memory to read it.");
    try {
      const [steps, at] = [count.map(() => 1n), BigInt(pointer)];
      const read = () => library.get_dataset_data(id, path, count.map(BigInt), start.map(BigInt), steps, at);
      if (!fitsInMemory(library, memoryFor(region), read))
        throw damaged(source, "a chunk is larger than its header says");
      return library.HEAPU8.slice(pointer, pointer + size);
    } finally {
      library._free(pointer);
    }
  }

  function withFile(): T {
    const file = new h5wasm.File(NAME, "r");
    try {
      return task(file, (region) => readRegion(file, region));
    } finally {
      file.close();
    }
  }

  function attempt(): T {
    library.FS.writeFile(NAME, "");
    const { node } = library.FS.lookupPath(NAME, {}) as unknown as { node: { stream_ops: object } };
    Object.assign(node, { usedBytes: source.size, stream_ops: { ...node.stream_ops, read: readBlocks } });
    try {
      return callLibrary(library, withFile, (cause) => damaged(source, cause));
    } finally {
      library.FS.unlink(NAME);
    }
  }

  for (missed.add(0); ; ) {
    // Chunks mostly follow each other, so reading ahead by the region, or by what has been read, keeps the attempts few.
    const last = Math.max(...missed);
    const ahead = Array.from({ length: Math.max(Math.min(blocks.size, 64), regionBlocks) }, (_, i) => last + 1 + i);
    for (const index of [...missed, ...ahead]) {
      if (index * BLOCK >= source.size || blocks.has(index)) continue;
      blocks.set(index, await readExactly(source, index * BLOCK, Math.min(BLOCK, source.size - index * BLOCK)));
    }
    missed.clear();
    try {
      const result = await viaLibrary(source, attempt);
      if (missed.size === 0) return result;
    } catch (error) {
      if (missed.size === 0) throw error;
    }
  }
}
