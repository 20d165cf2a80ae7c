// Inflates a small zlib stream in WASM. A browser's own stream costs twice as much to set up as the inflating does.
import { inWorkspace } from "../core/simd/workspace.ts";
import { spareBytes } from "../core/spare-floats.ts";

/** The workspace never shrinks. */
const MOST_BYTES = 2 ** 20;
const ROOM_BYTES = 2 ** 13;

/** Undefined for a stream that is large, damaged, or holds over `limit` bytes. */
export function inflateSmall(bytes: Uint8Array, limit: number): Uint8Array | undefined {
  if (Math.max(bytes.length, limit) > MOST_BYTES) return undefined;
  return inWorkspace(({ loops, zeros }) => {
    // The loop may read and write a little past an end, into what follows.
    const [from, to, room] = [bytes.length, limit + 16, ROOM_BYTES].map((length) => zeros(Math.ceil(length / 4)));
    const memory = new Uint8Array(loops.memory.buffer);
    memory.set(bytes, from);
    const length = loops.inflate(from, bytes.length, to, limit, room);
    if (length < 0) return undefined;
    const inflated = spareBytes(length);
    inflated.set(memory.subarray(to, to + length));
    return inflated;
  });
}
