// Lets the next map take the memory of one that is done with. Fresh memory costs more than the arithmetic on it.

const MOST_SPARES = 64;
/** Weak, so that the memory goes once the set is done. */
const spares: WeakRef<Float32Array>[] = [];
const owners = new WeakMap<ArrayBufferLike, Float32Array>();

/** It may hold anything, so every value must be written. */
export function spareFloats(length: number): Float32Array {
  const place = spares.findLastIndex((spare) => spare.deref()?.length === length);
  return (place >= 0 && spares.splice(place, 1)[0].deref()) || freshFloats(length);
}

function freshFloats(length: number): Float32Array {
  const floats = new Float32Array(length);
  owners.set(floats.buffer, floats);
  return floats;
}

/** Whoever holds these keeps them from the collector. They still go to the next who asks. */
export function sparesOf(length: number): Float32Array[] {
  return spares.flatMap((spare) => spare.deref() ?? []).filter((floats) => floats.length === length);
}

/** For arrays that nobody will read again. */
export function giveBack(arrays: readonly Float32Array[]): void {
  const isNew = (array: Float32Array) => spares.every((spare) => spare.deref() !== array);
  spares.push(...[...new Set(arrays)].filter(isNew).map((array) => new WeakRef(array)));
  spares.splice(0, spares.length - MOST_SPARES);
}

/** The same as bytes. */
export function spareBytes(length: number): Uint8Array {
  const floats = spareFloats(Math.ceil(length / 4));
  return new Uint8Array(floats.buffer, floats.byteOffset, length);
}

/** For views that nobody will read again. It takes only those that lie in what this module gave. */
export function giveBackBytes(views: readonly ArrayBufferView[]): void {
  giveBack(views.flatMap(({ buffer }) => owners.get(buffer) ?? []));
}
