// Brings a network's weights from their file's order to the kernels', which would be most of the time that it takes to load.
import { widenFour } from "./maths";

/** Sums of this many products are made in single precision, and added up in double. */
const SUMMED = 192;

export function foldLinear(
  weights: usize,
  bytesEach: i32,
  inputs: i32,
  outputs: i32,
  gains: usize,
  offsets: usize,
  scales: usize,
  biases: usize,
  to: usize,
  toRow: usize,
): void {
  for (let at = 0; at < 4 * outputs; at += 16, weights += 4 * inputs * bytesEach) {
    const folded = foldFour(weights, bytesEach, inputs, gains, offsets, scales + at, biases + at, to + at, toRow);
    v128.store(biases + at, folded);
  }
}

/** Lays four outputs' weights side by side, a row for each input, with the scales and gains folded in. Gives their biases. */
export function foldFour(
  weights: usize,
  bytesEach: i32,
  inputs: i32,
  gains: usize,
  offsets: usize,
  scalesAt: usize,
  biasesAt: usize,
  to: usize,
  toRow: usize,
): v128 {
  const scales = v128.load(scalesAt);
  const biases = v128.load(biasesAt);
  let low = f64x2.mul(f64x2.promote_low_f32x4(biases), f64x2.promote_low_f32x4(scales));
  let high = f64x2.mul(promoteHigh(biases), promoteHigh(scales));
  const row = inputs * bytesEach;
  for (let start = 0; start < inputs; start += SUMMED) {
    const end = 4 * min(start + SUMMED, inputs);
    let dots = f32x4.splat(0);
    let at = 4 * start;
    do {
      const first = fourAt(weights, bytesEach);
      const second = fourAt(weights + row, bytesEach);
      const third = fourAt(weights + 2 * row, bytesEach);
      const fourth = fourAt(weights + 3 * row, bytesEach);
      const front = v128.shuffle<f32>(first, second, 0, 4, 1, 5);
      const back = v128.shuffle<f32>(first, second, 2, 6, 3, 7);
      const nextFront = v128.shuffle<f32>(third, fourth, 0, 4, 1, 5);
      const nextBack = v128.shuffle<f32>(third, fourth, 2, 6, 3, 7);
      const a = foldInput(v128.shuffle<f32>(front, nextFront, 0, 1, 4, 5), scales, gains, offsets, at, to);
      const b = foldInput(v128.shuffle<f32>(front, nextFront, 2, 3, 6, 7), scales, gains, offsets, at + 4, to + toRow);
      to += 2 * toRow;
      const c = foldInput(v128.shuffle<f32>(back, nextBack, 0, 1, 4, 5), scales, gains, offsets, at + 8, to);
      const d = foldInput(v128.shuffle<f32>(back, nextBack, 2, 3, 6, 7), scales, gains, offsets, at + 12, to + toRow);
      to += 2 * toRow;
      dots = f32x4.add(dots, f32x4.add(f32x4.add(a, b), f32x4.add(c, d)));
      weights += 4 * bytesEach;
      at += 16;
    } while (at < end);
    low = f64x2.add(low, f64x2.promote_low_f32x4(dots));
    high = f64x2.add(high, promoteHigh(dots));
  }
  return v128.shuffle<f32>(f32x4.demote_f64x2_zero(low), f32x4.demote_f64x2_zero(high), 0, 1, 4, 5);
}

function fourAt(at: usize, bytesEach: i32): v128 {
  return bytesEach === 2 ? widenFour(v128.load16x4_u(at)) : v128.load(at);
}

function promoteHigh(values: v128): v128 {
  return f64x2.promote_low_f32x4(v128.shuffle<f32>(values, values, 2, 3, 2, 3));
}

/** Gives what the input's offset adds to the four outputs. */
function foldInput(weights: v128, scales: v128, gains: usize, offsets: usize, at: i32, to: usize): v128 {
  const scaled = f32x4.mul(weights, scales);
  v128.store(to, f32x4.mul(scaled, v128.load32_splat(gains + at)));
  return f32x4.mul(scaled, v128.load32_splat(offsets + at));
}

export function largestByColumn(matrix: usize, rows: i32, columns: i32, largest: usize): void {
  for (const end = matrix + 4 * rows * columns; matrix < end; matrix += 4 * columns) {
    let at = 0;
    do {
      v128.store(largest + at, f32x4.pmax(v128.load(largest + at), f32x4.abs(v128.load(matrix + at))));
      at += 16;
    } while (at < 4 * columns);
  }
}

export function narrowOctets(matrix: usize, rows: i32, columns: i32, factors: usize, to: usize, toOctet: usize): void {
  // Four rows of an octet fill a line of the cache.
  for (let first = 0; first < rows; first += 4) {
    const count = min(4, rows - first);
    for (let at = 0, octet = to + 16 * first; at < 4 * columns; at += 32, octet += toOctet) {
      let from = matrix + 4 * first * columns + at;
      let row = 0;
      do {
        const low = narrowFour(f32x4.mul(v128.load(from), v128.load(factors + at)));
        const high = narrowFour(f32x4.mul(v128.load(from, 16), v128.load(factors + at, 16)));
        v128.store(octet + 16 * row, i16x8.narrow_i32x4_u(low, high));
        from += 4 * columns;
      } while (++row < count);
    }
  }
}

/** The nearest halves, one to a lane, with ties to the even one. What lies below the normal halves is not kept. */
function narrowFour(values: v128): v128 {
  const size = f32x4.abs(values);
  const rebased = i32x4.max_s(i32x4.sub(size, i32x4.splat(112 << 23)), i32x4.splat(0));
  const odd = v128.and(i32x4.shr_u(rebased, 13), i32x4.splat(1));
  const rounded = i32x4.shr_u(i32x4.add(i32x4.add(rebased, i32x4.splat(0xfff)), odd), 13);
  return v128.or(rounded, i32x4.shr_u(v128.xor(values, size), 16));
}
