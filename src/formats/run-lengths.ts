// The run-length codes of EXR and of TIFF's PackBits, which differ only in the sign of their counts.

/** Up to `limit` bytes. */
export function decodeRuns(bytes: Uint8Array, limit: number, code: "exr" | "packbits"): Uint8Array {
  const output = new Uint8Array(limit);
  const isExr = code === "exr";
  let written = 0;
  for (let at = 0; at + 1 < bytes.length && written < limit; ) {
    const count = (bytes[at++] << 24) >> 24;
    if (!isExr && count === -128) continue;
    const repeats = isExr === count >= 0;
    const length = Math.abs(count) + (isExr && !repeats ? 0 : 1);
    const end = Math.min(written + (repeats ? length : Math.min(length, bytes.length - at)), limit);
    if (repeats) for (const byte = bytes[at++]; written < end; ) output[written++] = byte;
    else while (written < end) output[written++] = bytes[at++];
  }
  return output.subarray(0, written);
}
