// Enlarges and smooths maps so that they change where the depth or the photo does.
import { type DepthMap, type Plane, type Size, sameSize } from "./depth-map.ts";
import { neighbours, resizeBilinear, resizeSmooth } from "./resample.ts";
import { PIXEL_ROWS, PixelRow, TILE } from "./simd/layout.ts";
import { floatsAt, simd } from "./simd/simd.ts";

export interface Grid extends Size {
  /** The photo's brightness, finer than the grid. Without it, maps are resized bilinearly. */
  readonly guide?: Plane;
}

/** Two maps of the grid at `size`, by joint bilateral upsampling. `depth` is what they describe, at any size. */
export function enlargeAlongEdges(
  grid: Grid,
  [first, second = first]: readonly [Float32Array, Float32Array?],
  depth: DepthMap,
  size: Size,
): [Float32Array, Float32Array] {
  const { width, height } = size;
  if (!grid.guide || sameSize(grid, size)) {
    const resize = (data: Float32Array) => resizeBilinear({ width: grid.width, height: grid.height, data }, size).data;
    const resized = resize(first);
    return [resized, second === first ? resized : resize(second)];
  }
  const { guide } = grid;
  const pixelDepths = resizeBilinear(depth, size).data;
  const ofCells = [resizeSmooth(depth, grid).data, resizeSmooth(guide, grid).data, first, second];
  const firsts = new Float32Array(width * height);
  const seconds = second === first ? firsts : new Float32Array(width * height);
  const [columns, rows] = [neighbours(grid.width, width), neighbours(grid.height, height)];
  const [greyColumns, greyRows] = [neighbours(guide.width, width), neighbours(guide.height, height)];

  for (let left = 0; left < width; left += TILE) {
    const count = Math.min(TILE, width - left);
    const kept = Array.from({ length: PixelRow.cells + 16 }, (_, row) => floatsAt(PIXEL_ROWS + 4 * TILE * row, count));
    kept[PixelRow.across].set(columns.fraction.subarray(left, left + count));
    for (let y = 0; y < height; y++) {
      // Many rows lie between the same cells, and between the same greys.
      if (y === 0 || rows.low[y] !== rows.low[y - 1]) {
        for (let k = 0; k < 16; k++) {
          const start = (k & 8 ? rows.high : rows.low)[y] * grid.width;
          gather(ofCells[k & 3], start, k & 4 ? columns.high : columns.low, left, kept[PixelRow.cells + k]);
        }
      }
      if (y === 0 || greyRows.low[y] !== greyRows.low[y - 1]) {
        stretch(guide.data, greyRows.low[y] * guide.width, greyColumns, left, kept[PixelRow.upperGrey]);
        stretch(guide.data, greyRows.high[y] * guide.width, greyColumns, left, kept[PixelRow.lowerGrey]);
      }
      const start = y * width + left;
      kept[PixelRow.depth].set(pixelDepths.subarray(start, start + count));
      simd.enlargeRow(count, rows.fraction[y], greyRows.fraction[y]);
      firsts.set(kept[PixelRow.first], start);
      seconds.set(kept[PixelRow.second], start);
    }
  }
  return [firsts, seconds];
}

function gather(cells: Float32Array, start: number, columns: Int32Array, left: number, row: Float32Array): void {
  for (let x = 0; x < row.length; x++) row[x] = cells[start + columns[left + x]];
}

function stretch(
  cells: Float32Array,
  start: number,
  { low, high, fraction }: ReturnType<typeof neighbours>,
  left: number,
  row: Float32Array,
): void {
  for (let x = 0; x < row.length; x++) {
    const from = cells[start + low[left + x]];
    row[x] = from + (cells[start + high[left + x]] - from) * fraction[left + x];
  }
}

/** In cells: how far smoothing reaches along a surface. */
const REACH = 6;
/** In log depth: a step of this size counts as that far. */
const SURFACE_STEP = 0.08;

/** A weighted mean over each surface of `logDepth`, by Gastal and Oliveira's recursive domain transform (2011). */
export function smoothAlongEdges(
  values: Float32Array,
  weights: Float32Array,
  logDepth: Plane,
  cells = REACH,
): Float32Array {
  const { width, height, data } = logDepth;
  const [sums, totals] = [values.map((value, i) => value * weights[i]), weights.slice()];
  const carried = new Float32Array(Math.max(width, height));
  const carry = (to: number, from: number, share: number) => {
    sums[to] += share * (sums[from] - sums[to]);
    totals[to] += share * (totals[from] - totals[to]);
  };
  const filterLine = (first: number, step: number, length: number, reach: number) => {
    for (let k = 1, i = first + step; k < length; k++, i += step) {
      const distance = 1 + (cells / SURFACE_STEP) * Math.abs(data[i] - data[i - step]);
      carried[k] = Math.exp((-Math.SQRT2 * distance) / reach);
      carry(i, i - step, carried[k]);
    }
    for (let k = length - 1, i = first + k * step; k > 0; k--, i -= step) carry(i - step, i, carried[k]);
  };
  // The second, shorter round wipes out the stripes that the first leaves.
  for (const reach of [0.9 * cells, 0.45 * cells]) {
    for (let y = 0; y < height; y++) filterLine(y * width, 1, width, reach);
    for (let x = 0; x < width; x++) filterLine(x, width, height, reach);
  }
  return sums.map((sum, i) => sum / totals[i]);
}
