// Puts typed arrays end to end.

export function joinArrays<Joined extends Uint8Array | Float32Array>(
  Kind: new (length: number) => Joined,
  parts: readonly ArrayLike<number>[],
): Joined {
  const joined = new Kind(parts.reduce((sum, { length }) => sum + length, 0));
  let offset = 0;
  for (const part of parts) {
    joined.set(part, offset);
    offset += part.length;
  }
  return joined;
}
