// Enlarges and smooths maps so that they change where the depth or the photo does.
import { type DepthMap, type Plane, type Size, sameSize } from "./depth-map.ts";
import { neighbours, resizeBilinear, resizeSmooth } from "./resample.ts";
import { PIXEL_ROW_BYTES, PIXEL_ROWS, PixelRow, TILE } from "./simd/layout.ts";
import { floatsAt, simd } from "./simd/simd.ts";
import { inWorkspace } from "./simd/workspace.ts";
import { spareFloats } from "./spare-floats.ts";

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
  const firsts = spareFloats(width * height);
  const seconds = second === first ? firsts : spareFloats(width * height);
  const [columns, rows] = [neighbours(grid.width, width), neighbours(grid.height, height)];
  const [greyColumns, greyRows] = [neighbours(guide.width, width), neighbours(guide.height, height)];

  for (let left = 0; left < width; left += TILE) {
    const count = Math.min(TILE, width - left);
    const kept = Array.from({ length: PixelRow.cells + 16 }, (_, row) =>
      floatsAt(PIXEL_ROWS + PIXEL_ROW_BYTES * row, count),
    );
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
/** Of the first round, whose deviation is this share of the two rounds' together. */
const FADE = Math.SQRT2 / 0.9;

/** A weighted mean over each surface of `logDepth`. */
export function smoothAlongEdges(
  values: Float32Array,
  weights: Float32Array,
  logDepth: Plane,
  cells = REACH,
): Float32Array {
  const weighted = new Float32Array(values.length);
  for (let i = 0; i < values.length; i++) weighted[i] = values[i] * weights[i];
  const [means, totals] = blurAlongEdges([weighted, weights], logDepth, cells);
  for (let i = 0; i < means.length; i++) means[i] /= totals[i];
  return means;
}

/**
 * Up to four maps at once, by Gastal and Oliveira's recursive domain transform (2011).
 * A step in `shade` parts two cells as one in log depth does.
 */
export function blurAlongEdges(
  maps: readonly Float32Array[],
  { width, data }: Plane,
  cells: number,
  shade?: Float32Array,
): Float32Array[] {
  const count = data.length;
  return inWorkspace(({ loops, place, zeros, floatsAt }) => {
    const [surface, shades, values] = [place(data), shade ? place(shade) : zeros(count), zeros(4 * count)];
    const axes = [1, width].map((back) => ({ back, shares: zeros(count) }));
    for (const { back, shares } of axes) {
      loops.shareAlongEdges(shares, surface, shades, back, count, FADE / cells, FADE / SURFACE_STEP);
    }
    const [across, quads] = [floatsAt(axes[0].shares, count), floatsAt(values, 4 * count)];
    for (let i = 0; i < count; i += width) across[i] = 0;
    for (const [k, map] of maps.entries()) for (let i = 0; i < count; i++) quads[4 * i + k] = map[i];
    // The second round reaches half as far, and wipes out the stripes that the first leaves.
    for (const { back, shares } of [...axes, ...axes]) loops.carryBothWays(values, shares, back, count);
    return maps.map((_, k) => {
      const blurred = new Float32Array(count);
      for (let i = 0; i < count; i++) blurred[i] = quads[4 * i + k];
      return blurred;
    });
  });
}
