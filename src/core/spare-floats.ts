// Lets the next map take the memory of one that is done with. Fresh memory costs more than the arithmetic on it.

const MOST_SPARES = 64;
/** Weak, so that the memory goes once the set is done. */
const spares: WeakRef<Float32Array>[] = [];

/** It may hold anything, so every value must be written. */
export function spareFloats(length: number): Float32Array {
  const place = spares.findLastIndex((spare) => spare.deref()?.length === length);
  return (place >= 0 && spares.splice(place, 1)[0].deref()) || new Float32Array(length);
}

/** For arrays that nobody will read again, each once. */
export function giveBack(arrays: readonly Float32Array[]): void {
  spares.push(...arrays.map((array) => new WeakRef(array)));
  spares.splice(0, spares.length - MOST_SPARES);
}

const lent = new WeakMap<ArrayBufferLike, Float32Array>();

/** The same as bytes. */
export function spareBytes(length: number): Uint8Array {
  const floats = spareFloats(Math.ceil(length / 4));
  lent.set(floats.buffer, floats);
  return new Uint8Array(floats.buffer, floats.byteOffset, length);
}

/** For views that nobody will read again. It takes only those that lie in what `spareBytes` gave. */
export function giveBackBytes(views: readonly ArrayBufferView[]): void {
  giveBack(views.flatMap(({ buffer }) => lent.get(buffer) ?? []));
  for (const { buffer } of views) lent.delete(buffer);
}
