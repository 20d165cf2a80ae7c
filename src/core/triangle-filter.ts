// A triangle filter that widens when it shrinks. It is most of what a detection costs outside the network.

import type { Plane, Size } from "./depth-map.ts";
import {
  COLUMN_TAPS,
  COLUMN_WEIGHTS,
  Mixed,
  RESIZED,
  ROW_SUMS,
  SOURCE_ROW,
  SPAN,
  SPAN_BYTES,
  TILE,
} from "./simd/layout.ts";
import { floatsAt, simd } from "./simd/simd.ts";
import { spareFloats } from "./spare-floats.ts";

interface Image extends Size {
  readonly values: Float32Array | Uint8Array;
  readonly channels: 1 | 3;
}

/** From the first up to the second. */
type Columns = readonly [first: number, end: number];

/** Output i mixes the sources from `firsts[i]` on, by the weights from `starts[i]` up to `starts[i + 1]`. */
interface Taps {
  readonly firsts: Int32Array;
  readonly starts: Int32Array;
  readonly weights: Float64Array;
}

const FLOATS = floatsAt(SOURCE_ROW, 3 * SPAN);
const BYTES = new Uint8Array(simd.memory.buffer, SOURCE_ROW, 3 * SPAN);

/** For values with no holes. The result lies at the start of `room`, if that is given. */
export function triangleFilter(
  values: Image["values"],
  from: Size,
  to: Size,
  channels: 1 | 3,
  room?: Float32Array,
): Float32Array {
  return filter({ ...from, values, channels }, to, Mixed.values, room).result;
}

/** Mixes a map's values or their logs, and leaves out those that are missing. A pixel with no other source is NaN. */
export function filterAroundHoles({ width, height, data }: Plane, to: Size, mixed: "values" | "logs"): Float32Array {
  const image = { width, height, values: data, channels: 1 } as const;
  const { result, hasHoles } = filter(image, to, Mixed[mixed]);
  if (!hasHoles) return result;
  const weights = filter(image, to, mixed === "logs" ? Mixed.presenceOfLogs : Mixed.presence).result;
  for (let i = 0; i < result.length; i++) result[i] = weights[i] > 0 ? result[i] / weights[i] : Number.NaN;
  return result;
}

function filter(image: Image, to: Size, mixed: Mixed, room?: Float32Array) {
  const { channels } = image;
  const [rows, columns] = [triangleTaps(image.height, to.height), triangleTaps(image.width, to.width)];
  const length = to.width * to.height * channels;
  const result = room?.subarray(0, length) ?? spareFloats(length);
  let hasHoles = false;
  for (let left = 0; left < to.width; left += TILE) {
    const right = Math.min(left + TILE, to.width);
    const [first, end] = [columns.firsts[left], endOf(columns, right - 1)];
    const part = floatsAt(RESIZED, (right - left) * channels);
    for (let start = first; start < end; start += SPAN) {
      const span = [start, Math.min(start + SPAN, end)] as const;
      loadTaps(columns, [left, right], span);
      const metHoles = mixRows(image, rows, span, mixed, (y, sums) => {
        simd.mixColumns(sums, right - left, channels);
        const out = (y * to.width + left) * channels;
        if (start === first) result.set(part, out);
        else for (let i = 0; i < part.length; i++) result[out + i] += part[i];
      });
      hasHoles ||= metHoles;
    }
  }
  return { result, hasHoles };
}

/** What these outputs take from this span of the source. */
function loadTaps(taps: Taps, [left, right]: Columns, [start, end]: Columns): void {
  const table = new Int32Array(simd.memory.buffer, COLUMN_TAPS);
  const weights = new Float32Array(simd.memory.buffer, COLUMN_WEIGHTS);
  for (let x = left, next = 0; x < right; x++) {
    const first = Math.max(taps.firsts[x], start);
    const count = Math.max(Math.min(endOf(taps, x), end) - first, 0);
    table[2 * (x - left)] = first - start;
    table[2 * (x - left) + 1] = count;
    for (let k = 0; k < count; k++) weights[next++] = weightOf(taps, x, first + k);
  }
}

/** Gives `use` the address of each row of the result, before its columns are mixed. Says whether it met a hole. */
function mixRows(
  { values, width, height, channels }: Image,
  rows: Taps,
  [start, end]: Columns,
  mixed: Mixed,
  use: (y: number, sums: number) => void,
): boolean {
  const count = (end - start) * channels;
  const [row, spread] = values instanceof Uint8Array ? [BYTES, simd.spreadBytes] : [FLOATS, simd.spreadFloats];
  const sums = [ROW_SUMS, ROW_SUMS + SPAN_BYTES].map((address) => floatsAt(address, count).fill(0));
  // In shrinking, a source lies between two rows of the result, and is read once for both.
  const shrinks = height > rows.firsts.length;
  let metHoles = false;
  for (let y = 0, next = 0; y < rows.firsts.length; y++) {
    const upper = sums[y & 1].byteOffset;
    const lower = sums[~y & 1].byteOffset;
    for (next = shrinks ? next : rows.firsts[y]; next < endOf(rows, y); next++) {
      const at = (next * width + start) * channels;
      row.set(values.subarray(at, at + count));
      const lowerWeight = shrinks ? weightOf(rows, y + 1, next) : 0;
      if (spread(count, upper, weightOf(rows, y, next), lower, lowerWeight, mixed)) metHoles = true;
    }
    use(y, upper);
    sums[y & 1].fill(0);
  }
  return metHoles;
}

function endOf({ firsts, starts }: Taps, output: number): number {
  return firsts[output] + starts[output + 1] - starts[output];
}

function weightOf(taps: Taps, output: number, source: number): number {
  const isTap = output < taps.firsts.length && source >= taps.firsts[output] && source < endOf(taps, output);
  return isTap ? taps.weights[taps.starts[output] + source - taps.firsts[output]] : 0;
}

function triangleTaps(from: number, to: number): Taps {
  const radius = Math.max(from / to, 1);
  const firsts = new Int32Array(to);
  const starts = new Int32Array(to + 1);
  const weights = new Float64Array(to * (Math.ceil(2 * radius) + 1));
  for (let i = 0; i < to; i++) {
    const centre = ((i + 0.5) * from) / to;
    const first = Math.max(Math.floor(centre - radius + 0.5), 0);
    const count = Math.min(Math.floor(centre + radius + 0.5), from) - first;
    const start = starts[i];
    let total = 0;
    for (let k = 0; k < count; k++) {
      weights[start + k] = Math.max(1 - Math.abs(first + k + 0.5 - centre) / radius, 0);
      total += weights[start + k];
    }
    for (let k = 0; k < count; k++) weights[start + k] /= total;
    firsts[i] = first;
    starts[i + 1] = start + count;
  }
  return { firsts, starts, weights };
}
