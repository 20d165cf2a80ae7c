// One step of an enlargement: cubic on surfaces, and at an edge each pixel joins the side whose colour it has.
import type { Plane, Size } from "../depth-map.ts";
import type { Facets, LeastStep } from "./facets.ts";

/** A photo at some size, with red, green and blue from 0 to 255. */
export interface Colours extends Size {
  readonly rgb: Uint8Array | Float32Array;
}

/** A pixel draws on this many cells each way. */
const SPAN = 4;
const CELLS = SPAN * SPAN;
/** A side may hold two surfaces in turn, as where three things overlap. */
const MOST_SPLITS = 3;
/** Colours this far apart are half alike. */
const COLOUR_STEP = 10;
/** Beside the colours, in the log of the odds between two sides: the place on the ramp, and which side has more cells. */
const RAMP_WEIGHT = 2;
const MAJORITY_WEIGHT = 0.5;

/** Unlike a bilinear mix it has no creases, which would show in the normals. */
function catmullRom(distance: number): number {
  return distance < 1 ? 1 + distance ** 2 * (1.5 * distance - 2.5) : 0.5 * (1 - distance) * (2 - distance) ** 2;
}

/** For each of `to` pixels along an axis, the cells around it. */
function windowsAlong(from: number, to: number) {
  const cells = new Int32Array(SPAN * to);
  const [offsets, cubic, closeness] = [0, 1, 2].map(() => new Float32Array(SPAN * to));
  for (let i = 0; i < to; i++) {
    const position = ((i + 0.5) * from) / to - 0.5;
    for (let k = 0, at = SPAN * i; k < SPAN; k++, at++) {
      const cell = Math.floor(position) - 1 + k;
      const distance = Math.abs(position - cell);
      cells[at] = Math.min(Math.max(cell, 0), from - 1);
      offsets[at] = position - cells[at];
      const weight = catmullRom(distance);
      // Past the border a slope goes on, by the last cell and the one before it.
      const beyond = from > 1 ? cell - cells[at] : 0;
      cubic[at] += weight * (1 + Math.abs(beyond));
      if (beyond !== 0) cubic[at - beyond - Math.sign(beyond)] -= weight * Math.abs(beyond);
      closeness[at] = Math.exp(-(distance ** 2) / 2) * Math.min(2.05 - distance, 1);
    }
  }
  return { cells, offsets, cubic, closeness };
}

/** `coarse` are the colours of the facets. `blurred` is the first map at the result's size: its ramps say where edges lie. */
export function snapToColours(facets: Facets, coarse: Colours, fine: Colours, blurred: Plane, leastStep: LeastStep) {
  const { data, across, down, purity, broken } = facets;
  const { width, height } = fine;
  const [columns, rows] = [windowsAlong(facets.width, width), windowsAlong(facets.height, height)];
  const cells = new Int32Array(CELLS);
  const [guesses, weights, likenesses] = [0, 1, 2].map(() => new Float64Array(CELLS));

  /** What each cell's facet gives at the pixel, what the cell weighs, and how alike their colours are. */
  function gather(x: number, y: number, pixel: number): void {
    for (let k = 0; k < CELLS; k++) {
      const column = SPAN * x + (k & 3);
      const row = SPAN * y + (k >> 2);
      const cell = rows.cells[row] * facets.width + columns.cells[column];
      const red = fine.rgb[3 * pixel] - coarse.rgb[3 * cell];
      const green = fine.rgb[3 * pixel + 1] - coarse.rgb[3 * cell + 1];
      const blue = fine.rgb[3 * pixel + 2] - coarse.rgb[3 * cell + 2];
      cells[k] = cell;
      guesses[k] = data[cell] + across[cell] * columns.offsets[column] + down[cell] * rows.offsets[row];
      weights[k] = purity[cell] * columns.closeness[column] * rows.closeness[row];
      likenesses[k] = 1 / (1 + (red * red + green * green + blue * blue) / COLOUR_STEP ** 2);
    }
  }

  /** Parts the cells into a low and a high side, and drops the one that the pixel is not on. False if they are one surface. */
  function dropOneSide(ramp: number, least: number): boolean {
    let [total, sum, low, high] = [0, 0, Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
    for (let k = 0; k < CELLS; k++) {
      if (weights[k] === 0) continue;
      total += weights[k];
      sum += weights[k] * guesses[k];
      low = Math.min(low, guesses[k]);
      high = Math.max(high, guesses[k]);
    }
    if (!(high - low > least)) return false;
    const middle = (low + high) / 2;
    let [highTotal, highSum, highLikeness, lowLikeness] = [0, 0, 0, 0];
    for (let k = 0; k < CELLS; k++) {
      if (guesses[k] > middle) {
        highTotal += weights[k];
        highSum += weights[k] * guesses[k];
        highLikeness += weights[k] * likenesses[k];
      } else lowLikeness += weights[k] * likenesses[k];
    }
    const lowTotal = total - highTotal;
    const [lowMean, highMean] = [(sum - highSum) / lowTotal, highSum / highTotal];
    const up = Math.min(Math.max((ramp - lowMean) / (highMean - lowMean), 0), 1);
    const odds =
      RAMP_WEIGHT * (up - 0.5) +
      Math.log((highLikeness * lowTotal) / (lowLikeness * highTotal)) +
      MAJORITY_WEIGHT * Math.log(highTotal / lowTotal);
    for (let k = 0; k < CELLS; k++) if (guesses[k] > middle !== odds > 0) weights[k] = 0;
    return true;
  }

  /** The cubic through the cells of the surface that is left, with its plane standing in for the others. */
  function onSurface(x: number, y: number, least: number): number {
    let [total, sum, slopeAcross, slopeDown] = [0, 0, 0, 0];
    for (let k = 0; k < CELLS; k++) {
      if (weights[k] === 0) continue;
      total += weights[k];
      sum += weights[k] * guesses[k];
      slopeAcross += weights[k] * across[cells[k]];
      slopeDown += weights[k] * down[cells[k]];
    }
    let value = sum / total;
    for (let k = 0; k < CELLS; k++) {
      const column = SPAN * x + (k & 3);
      const row = SPAN * y + (k >> 2);
      const plane = (sum - slopeAcross * columns.offsets[column] - slopeDown * rows.offsets[row]) / total;
      const off = data[cells[k]] - plane;
      const share = Math.min(2 - Math.abs(off) / least, 1);
      if (share > 0) value += share * off * columns.cubic[column] * rows.cubic[row];
    }
    return value;
  }

  const result = new Float32Array(width * height);
  const snapped = new Uint8Array(result.length);
  const [line, isBroken] = [new Float32Array(facets.width), new Uint8Array(facets.width)];
  for (let y = 0, i = 0; y < height; y++) {
    line.fill(0);
    isBroken.fill(0);
    for (let row = SPAN * y; row < SPAN * (y + 1); row++) {
      for (let x = 0, cell = rows.cells[row] * facets.width; x < facets.width; x++, cell++) {
        line[x] += rows.cubic[row] * data[cell];
        isBroken[x] |= broken[cell];
      }
    }
    for (let x = 0; x < width; x++, i++) {
      let [value, nearEdge] = [0, 0];
      for (let column = SPAN * x; column < SPAN * (x + 1); column++) {
        value += columns.cubic[column] * line[columns.cells[column]];
        nearEdge |= isBroken[columns.cells[column]];
      }
      const ramp = blurred.data[i];
      if (nearEdge && !Number.isNaN(ramp)) {
        const least = leastStep(ramp);
        snapped[i] = 1;
        gather(x, y, i);
        for (let splits = 0; splits < MOST_SPLITS && dropOneSide(ramp, least); splits++);
        value = onSurface(x, y, least);
      }
      result[i] = Number.isNaN(value + ramp) ? ramp : value;
    }
  }
  return withoutSpecks({ width, height, data: result }, snapped);
}

/** The photo's noise puts single pixels on the wrong side. Each chosen one takes the median of the nine around it. */
function withoutSpecks({ width, height, data }: Plane, chosen: Uint8Array): Plane {
  const result = data.slice();
  const sorted = new Float32Array(9);
  for (let y = 1; y < height - 1; y++) {
    for (let i = y * width + 1; i < (y + 1) * width - 1; i++) {
      if (!chosen[i]) continue;
      for (let k = 0; k < 9; k++) {
        const near = data[i + (Math.floor(k / 3) - 1) * width + (k % 3) - 1];
        const value = Number.isNaN(near) ? data[i] : near;
        let at = k;
        for (; at > 0 && sorted[at - 1] > value; at--) sorted[at] = sorted[at - 1];
        sorted[at] = value;
      }
      result[i] = sorted[4];
    }
  }
  return { width, height, data: result };
}
