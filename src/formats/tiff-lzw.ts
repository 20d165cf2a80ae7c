// TIFF's LZW compression.

const CLEAR = 256;
const END = 257;
const FIRST_STRING = 258;
const TABLE_SIZE = 4096;

/** Where each string of the table starts in the output. It ends one byte after the start of the next. */
const starts = new Int32Array(TABLE_SIZE + 1);

/** TIFF 6.0's LZW, up to `limit` bytes. */
export function decodeLzw(bytes: Uint8Array, limit: number): Uint8Array {
  // Strings are copied four bytes at a time, so the last may run over.
  const output = new Uint8Array(limit + TABLE_SIZE + 4);
  const view = new DataView(output.buffer);
  // The string that the next code starts. The code after that one completes it.
  let next = FIRST_STRING;
  let written = 0;
  for (let at = 0, held = 0, heldBits = 0; written < limit; ) {
    // Codes widen one code earlier than the table needs.
    const width = Math.min(32 - Math.clz32(next), 12);
    for (; heldBits < width && at < bytes.length; heldBits += 8) held = (held << 8) | bytes[at++];
    heldBits -= width;
    const code = (held >> heldBits) & ((1 << width) - 1);
    if (heldBits < 0 || code === END) break;
    if (code === CLEAR) {
      next = FIRST_STRING;
      continue;
    }
    if (code >= next) throw new Error("an LZW code is not in the table");
    if (next <= TABLE_SIZE) starts[next++] = written;
    if (code < CLEAR) {
      output[written++] = code;
      continue;
    }
    const [from, last] = [starts[code], starts[code + 1]];
    for (let i = 0; i < last - from; i += 4) view.setInt32(written + i, view.getInt32(from + i, true), true);
    written += last - from;
    // It may be the first byte that was just copied.
    output[written++] = output[last];
  }
  return output.subarray(0, Math.min(written, limit));
}
