// Resizes planes and photos.
import { type Photo, type Plane, type Size, sameSize } from "./depth-map.ts";
import { BLOCK, FIRST, FRACTIONS, HIGHS, LOWS, RESIZED, SECOND, TILE } from "./simd/layout.ts";
import { floatsAt, simd } from "./simd/simd.ts";
import { spareFloats } from "./spare-floats.ts";
import { filterAroundHoles, triangleFilter } from "./triangle-filter.ts";

/**
 * Bilinear with half-pixel centres, as scoring demands. A pixel is missing where its nearest source is;
 * otherwise only its valid sources are mixed, so a hole neither grows nor drags its border toward zero.
 */
export function resizeBilinear(source: Plane, size: Size): Plane {
  if (sameSize(source, size)) return source;
  const { width, height } = size;
  const data = spareFloats(width * height);
  const columns = neighbours(source.width, width);
  const rows = neighbours(source.height, height);
  const [upper, lower] = [floatsAt(FIRST, BLOCK), floatsAt(SECOND, BLOCK)];
  // A tile's sources must fit in a block.
  const tile = Math.max(Math.min(Math.floor(((BLOCK - 3) * width) / source.width), TILE), 1);
  for (let left = 0; left < width; left += tile) {
    const count = Math.min(tile, width - left);
    const [first, end] = [columns.low[left], columns.high[left + count - 1] + 1];
    const inTile = (table: Int32Array) => table.subarray(left, left + count).map((column) => column - first);
    new Int32Array(simd.memory.buffer, LOWS).set(inTile(columns.low));
    new Int32Array(simd.memory.buffer, HIGHS).set(inTile(columns.high));
    new Float64Array(simd.memory.buffer, FRACTIONS).set(columns.fraction.subarray(left, left + count));
    const sourceRow = (y: number) => source.data.subarray(y * source.width + first, y * source.width + end);
    const resized = floatsAt(RESIZED, count);
    for (let y = 0; y < height; y++) {
      // An enlarged map has several rows between the same two of its source.
      if (y === 0 || rows.low[y] !== rows.low[y - 1]) {
        upper.set(sourceRow(rows.low[y]));
        lower.set(sourceRow(rows.high[y]));
        simd.stretchRows(count);
      }
      simd.mixRows(count, rows.fraction[y]);
      data.set(resized, y * width + left);
    }
  }
  return { width, height, data };
}

/** The two sources that each of `to` places lies between, and how far along it lies. */
export function neighbours(from: number, to: number) {
  const low = new Int32Array(to);
  const high = new Int32Array(to);
  const fraction = new Float64Array(to);
  for (let i = 0; i < to; i++) {
    const position = Math.min(Math.max(((i + 0.5) * from) / to - 0.5, 0), from - 1);
    low[i] = Math.floor(position);
    high[i] = Math.min(low[i] + 1, from - 1);
    fraction[i] = position - low[i];
  }
  return { low, high, fraction };
}

/**
 * A triangle filter that widens when it shrinks (PyTorch's `antialias=True`), for the network's inputs.
 * A pixel is missing only where all of its sources are.
 */
export function resizeSmooth(source: Plane, size: Size): Plane {
  if (sameSize(source, size)) return source;
  return { width: size.width, height: size.height, data: filterAroundHoles(source, size, "values") };
}

/** The same filter for a photo: interleaved RGB from 0 to 255, not rounded. */
export function resizePhoto(photo: Photo, size: Size, room?: Float32Array): Float32Array {
  return sameSize(photo, size) ? new Float32Array(photo.rgb) : triangleFilter(photo.rgb, photo, size, 3, room);
}

/** The same shape, with no side longer than `longest`. */
export function fitWithin({ width, height }: Size, longest = Number.POSITIVE_INFINITY): Size {
  const scale = Math.min(longest / Math.max(width, height), 1);
  return { width: Math.max(Math.round(width * scale), 1), height: Math.max(Math.round(height * scale), 1) };
}

/** Each pixel takes the value under its centre, so no class or depth is made up between two others. */
export function resizeNearest<Values extends Float32Array | Uint8Array>(values: Values, from: Size, to: Size): Values {
  if (sameSize(from, to)) return values;
  const result = new (values.constructor as new (length: number) => Values)(to.width * to.height);
  for (let y = 0, i = 0; y < to.height; y++) {
    const row = Math.floor(((y + 0.5) * from.height) / to.height) * from.width;
    for (let x = 0; x < to.width; x++) result[i++] = values[row + Math.floor(((x + 0.5) * from.width) / to.width)];
  }
  return result;
}

/** The plane with no side longer than `longest`, by `resizeNearest`. */
export function boundedPlane(plane: Plane, longest?: number): Plane {
  const size = fitWithin(plane, longest);
  return { ...size, data: resizeNearest(plane.data, plane, size) };
}
