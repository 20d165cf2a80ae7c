// A file's bytes, which need not all be in memory.

/** A `Uint8Array` is one. */
export interface FileBytes {
  readonly length: number;
  /** The range lies within the file. The view may hold only until the next call. */
  subarray(start: number, end: number): Uint8Array;
  /** Where that is quicker than a copy of a view. */
  readInto?(start: number, target: Uint8Array): void;
}

export function copyBytes(file: FileBytes, start: number, target: Uint8Array): void {
  if (file.readInto) file.readInto(start, target);
  else target.set(file.subarray(start, start + target.length));
}

/** The parts as one file. */
export function joinedBytes(parts: readonly FileBytes[]): FileBytes {
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  return readOnDemand(length, (start, target) => {
    let from = start;
    for (const part of parts) {
      const [first, last] = [Math.max(-from, 0), Math.min(part.length - from, target.length)];
      if (first < last) copyBytes(part, from + first, target.subarray(first, last));
      from -= part.length;
    }
  });
}

/** Every view is of the same memory, since fresh memory is slow to touch. */
export function readOnDemand(length: number, readInto: (start: number, target: Uint8Array) => void): FileBytes {
  let room = new Uint8Array();
  const subarray = (start: number, end: number) => {
    if (end - start > room.length) room = new Uint8Array(end - start);
    const view = room.subarray(0, end - start);
    readInto(start, view);
    return view;
  };
  return { length, subarray, readInto };
}
