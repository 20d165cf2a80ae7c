// Random numbers that repeat.

/** Mulberry32: numbers from 0 up to 1, the same for the same seed in every host. */
export function seededRandom(seed: number): () => number {
  let state = seed >>> 0;
  return () => {
    state = (state + 0x6d2b79f5) >>> 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

/** Spread evenly over ±size. */
export function noise(length: number, seed: number, size = 1): Float32Array {
  const random = seededRandom(seed);
  return Float32Array.from({ length }, () => size * (2 * random() - 1));
}
