// Reads a response whose length is known.
/// <reference lib="es2024.arraybuffer" />

/** Says whether the body had just that length. `arrayBuffer` would take twice the fresh memory, which is slow to touch. */
export async function readBodyInto(response: Response | undefined, bytes: Uint8Array): Promise<boolean> {
  const reader = response?.body?.getReader();
  let filled = 0;
  for (let piece = await reader?.read(); piece?.value; piece = await reader?.read()) {
    const { length } = piece.value;
    if (filled + length <= bytes.length) bytes.set(piece.value, filled);
    filled += length;
    // Its memory can then serve the next piece. Node 20, where the tests run, lacks this.
    piece.value.buffer.transfer?.(0);
  }
  return filled === bytes.length;
}
