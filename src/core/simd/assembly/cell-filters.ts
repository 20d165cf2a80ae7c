// Means over neighbouring cells, and weighted sums of maps.
import { exp, multiplyAdd } from "./maths";

/** a + 2b + c, for so many bytes. */
function weighThree(a: i32, b: i32, c: i32, to: i32, bytes: i32, factor: f32): void {
  const factors = f32x4.splat(factor);
  for (let at = 0; at < bytes; at += 16) {
    const middle = v128.load(b + at);
    const sum = f32x4.add(f32x4.add(v128.load(a + at), v128.load(c + at)), f32x4.add(middle, middle));
    v128.store(to + at, f32x4.mul(sum, factors));
  }
}

export function meanOfWindows(from: i32, to: i32, line: i32, width: i32, height: i32, channels: i32): void {
  const cell = 4 * channels;
  const row = width * cell;
  for (let y = 0; y < height; y++) {
    weighThree(from + max(y - 1, 0) * row, from + y * row, from + min(y + 1, height - 1) * row, line + cell, row, 1);
    memory.copy(line, line + cell, cell);
    memory.copy(line + cell + row, line + row, cell);
    weighThree(line, line + cell, line + 2 * cell, to + y * row, row, 1.0 / 16);
  }
}

function likeness(surface: i32, a: i32, b: i32, step: f32): v128 {
  const apart = (load<f32>(surface + 4 * a) - load<f32>(surface + 4 * b)) / step;
  return f32x4.splat(1 / (1 + apart * apart));
}

export function meanAlongSurfaces(
  from: i32,
  to: i32,
  surface: i32,
  width: i32,
  cells: i32,
  quads: i32,
  step: f32,
): void {
  const size = 16 * quads;
  for (let i = 0; i < cells; i++) {
    const x = i % width;
    const left = x > 0 ? i - 1 : i;
    const right = x < width - 1 ? i + 1 : i;
    const up = i >= width ? i - width : i;
    const down = i + width < cells ? i + width : i;
    const a = likeness(surface, i, left, step);
    const b = likeness(surface, i, right, step);
    const c = likeness(surface, i, up, step);
    const d = likeness(surface, i, down, step);
    const one = f32x4.splat(1);
    const share = f32x4.div(one, f32x4.add(f32x4.add(one, f32x4.add(a, b)), f32x4.add(c, d)));
    for (let at = 0; at < size; at += 16) {
      let sum = multiplyAdd(a, v128.load(from + left * size + at), v128.load(from + i * size + at));
      sum = multiplyAdd(b, v128.load(from + right * size + at), sum);
      sum = multiplyAdd(c, v128.load(from + up * size + at), sum);
      sum = multiplyAdd(d, v128.load(from + down * size + at), sum);
      v128.store(to + i * size + at, f32x4.mul(share, sum));
    }
  }
}

function stepsAt(address: i32, back: i32): v128 {
  return f32x4.abs(f32x4.sub(v128.load(address), v128.load(address - 4 * back)));
}

export function shareAlongEdges(
  shares: i32,
  surface: i32,
  shade: i32,
  back: i32,
  cells: i32,
  perCell: f32,
  perStep: f32,
): void {
  let at = 4 * back;
  if (back >= cells) return;
  do {
    const apart = f32x4.add(stepsAt(surface + at, back), stepsAt(shade + at, back));
    // Squared, a smaller share would be subnormal, and slow.
    v128.store(
      shares + at,
      exp(f32x4.pmax(multiplyAdd(apart, f32x4.splat(-perStep), f32x4.splat(-perCell)), f32x4.splat(-30))),
    );
    at += 16;
  } while (at < 4 * cells);
}

function pull(to: i32, from: i32, share: v128): void {
  const own = v128.load(to);
  v128.store(to, multiplyAdd(share, f32x4.sub(v128.load(from), own), own));
}

export function carryBothWays(values: i32, shares: i32, back: i32, cells: i32): void {
  for (let i = back; i < cells; i++) pull(values + 16 * i, values + 16 * (i - back), v128.load32_splat(shares + 4 * i));
  for (let i = cells - 1; i >= back; i--) {
    const share = load<f32>(shares + 4 * i);
    pull(values + 16 * (i - back), values + 16 * i, f32x4.splat(share));
    store<f32>(shares + 4 * i, share * share);
  }
}

export function mixMaps(from: i32, to: i32, weights: i32, maps: i32, cells: i32, least: f32): void {
  const size = 4 * cells;
  for (let at = 0; at < size; at += 16) {
    let sum = v128.load32_splat(weights + 4 * maps);
    for (let k = 0; k < maps; k++)
      sum = multiplyAdd(v128.load32_splat(weights + 4 * k), v128.load(from + k * size + at), sum);
    v128.store(to + at, f32x4.pmax(sum, f32x4.splat(least)));
  }
}
