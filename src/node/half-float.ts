// Rounds to half precision on a float's bits. Node 20 has no Float16Array, and polyfills take 20 s on the encoder.

const SMALLEST_NORMAL_HALF = 0x38800000;
const EXPONENT_BIAS_GAP = 0x38000000;
const HALF_INFINITY = 0x7c00;

/** The half nearest to a float32, with ties to the even one. Both are given as their bits. */
export function toHalf(bits: number): number {
  const sign = (bits >>> 16) & 0x8000;
  const size = bits & 0x7fffffff;
  if (size >= SMALLEST_NORMAL_HALF) return sign | Math.min(shiftRounding(size - EXPONENT_BIAS_GAP, 13), HALF_INFINITY);
  const places = 126 - (size >> 23);
  return places > 24 ? sign : sign | shiftRounding((size & 0x7fffff) | 0x800000, places);
}

function shiftRounding(value: number, places: number): number {
  return (value + (1 << (places - 1)) - 1 + ((value >> places) & 1)) >> places;
}
