// Spreads the errors that were measured at points over a whole grid, in a time that grows with the cells alone.
import Flatbush from "flatbush";
import { smoothAlongEdges } from "../../core/along-edges.ts";
import type { Size } from "../../core/depth-map.ts";
import { median } from "../../core/median.ts";
import type { Place } from "../../core/places.ts";
import { cellAt } from "../../core/places.ts";
import { MOST_MEMBERS } from "../../core/simd/layout.ts";
import { describer, type Rows, type Surface } from "./kernel.ts";
import { type Conditioned, condition, isSetAside, type Observations, predict } from "./regression.ts";

/** Up to `MOST_MEMBERS` points are solved together. Of more, so many give the overview, and the rest add detail near them. */
const OVERVIEW = 48;
/** The cells of a square of this side share so many of their nearest points. */
const BLOCK = 5;
const NEIGHBOURS = 16;
/** In cells. */
const SEAM = 1.5;
/** In log depth, as of a good sensor or a tape. */
const SENSOR_NOISE = 0.01;
/** The guess at the amplitude counts as so many points. */
const GUESS_WEIGHT = 4;
const LEAST_AMPLITUDE = 0.002;
/** Of the size of a standard normal number. */
const MEDIAN_SURPRISE = 0.6745;

export interface MeasuredError extends Place {
  /** The surface's log depth at that very spot. */
  readonly depth: number;
  /** ln(measured / surface). */
  readonly error: number;
  readonly variance?: number;
}

export interface Spread {
  /** Of ln(truth / surface), at each wanted cell. */
  readonly mean: Float32Array;
  readonly variance: Float32Array;
  readonly setAside: readonly Place[];
  readonly overview: Conditioned;
  readonly cellRows: Rows;
  /** The size of the errors, in whose units the overview works. */
  readonly amplitude: number;
}

export interface SpreadOptions {
  /** At the amplitude, which a few points cannot tell. */
  readonly guess: number;
  /** Cells that are 0 here are left out. */
  readonly wanted?: Uint8Array;
}

export function spreadErrors(
  surface: Surface,
  points: readonly MeasuredError[],
  { guess, wanted }: SpreadOptions,
): Spread {
  const grid = surface.depth;
  const describe = describer(surface);
  const cells = new Int32Array(points.map((point) => cellAt(grid, point)));
  const rows = describe(
    cells,
    points.map(({ depth }) => depth),
  );
  const every = new Int32Array(grid.data.length).map((_, cell) => cell);
  const cellRows = describe(every, grid.data);
  const { observed, overview, amplitude } = fitOverview(rows, points, guess);

  const [mean, variance] = [new Float32Array(every.length), new Float32Array(every.length)];
  const isWhole = overview.chosen.length === points.length;
  const chosen = wanted ? every.filter((cell) => wanted[cell]) : every;
  predict(overview, { rows: cellRows, chosen }, mean, isWhole ? variance : undefined);
  const setAside = isWhole ? points.filter((_, k) => isSetAside(overview.surprises[k])) : [];
  if (!isWhole) {
    const explained = new Float32Array(points.length);
    predict(overview, { rows, chosen: cells.map((_, k) => k) }, explained);
    const left = { ...observed, values: observed.values.map((value, k) => value - explained[k]) };
    const nearest = nearestFinder(grid, points);
    const detail = new Float32Array(every.length);
    for (const { centre, members } of blocksOf(grid, BLOCK, wanted)) {
      const near = condition(left, nearest(centre), false);
      predict(near, { rows: cellRows, chosen: members }, detail, variance);
      for (const [k, point] of near.chosen.entries()) {
        if (isSetAside(near.surprises[k]) && members.includes(cells[point])) setAside.push(points[point]);
      }
    }
    // Each block has its own neighbours, which leaves faint seams between them.
    const sureness = variance.map((own) => (own > 0 ? 1 / own : 1e-6));
    for (const [cell, value] of smoothAlongEdges(detail, sureness, grid, SEAM).entries()) mean[cell] += value;
  }
  return {
    mean: mean.map((value) => amplitude * value),
    variance: variance.map((value) => amplitude ** 2 * value),
    setAside,
    overview,
    cellRows,
    amplitude,
  };
}

/** The amplitude is the one at which the points surprise each other as much as they should. */
function fitOverview(rows: Rows, points: readonly MeasuredError[], guess: number) {
  const members = evenChoice(points);
  const solve = (amplitude: number) => {
    const values = Float64Array.from(points, ({ error }) => error / amplitude);
    const noise = Float64Array.from(points, ({ variance = SENSOR_NOISE ** 2 }) => variance / amplitude ** 2);
    const observed: Observations = { rows, values, noise };
    return { observed, overview: condition(observed, members, true), amplitude };
  };
  const free = Math.max(members.length - 1, 0);
  let fitted = solve(guess);
  for (let round = 0; round < 3 && free > 0; round++) {
    const seen = (fitted.amplitude * median(Float32Array.from(fitted.overview.surprises))) / MEDIAN_SURPRISE;
    const variance = (free * seen ** 2 + GUESS_WEIGHT * guess ** 2) / (free + GUESS_WEIGHT);
    fitted = solve(Math.max(Math.sqrt(variance), LEAST_AMPLITUDE));
  }
  return fitted;
}

/** Each next point is the one furthest from those chosen. */
function evenChoice(points: readonly Place[]): number[] {
  if (points.length <= MOST_MEMBERS) return [...points.keys()];
  const [us, vs] = [Float32Array.from(points, ({ u }) => u), Float32Array.from(points, ({ v }) => v)];
  const distances = new Float32Array(points.length).fill(Number.POSITIVE_INFINITY);
  const chosen = [points.length >> 1];
  while (chosen.length < OVERVIEW) {
    const last = chosen[chosen.length - 1];
    distances[last] = -1;
    let furthest = 0;
    for (let k = 0; k < us.length; k++) {
      distances[k] = Math.min(distances[k], (us[k] - us[last]) ** 2 + (vs[k] - vs[last]) ** 2);
      if (distances[k] > distances[furthest]) furthest = k;
    }
    chosen.push(furthest);
  }
  return chosen;
}

export function nearestFinder({ width, height }: Size, points: readonly Place[]) {
  const index = new Flatbush(points.length);
  for (const { u, v } of points) index.add(u * width, v * height);
  index.finish();
  return ([x, y]: readonly [number, number]) => index.neighbors(x, y, NEIGHBOURS);
}

export function* blocksOf({ width, height }: Size, side: number, wanted?: Uint8Array) {
  for (let top = 0; top < height; top += side) {
    for (let left = 0; left < width; left += side) {
      const members: number[] = [];
      for (let y = top; y < Math.min(top + side, height); y++) {
        for (let x = left; x < Math.min(left + side, width); x++) {
          if (wanted?.[y * width + x] !== 0) members.push(y * width + x);
        }
      }
      if (members.length > 0)
        yield { centre: [left + side / 2, top + side / 2] as const, members: new Int32Array(members) };
    }
  }
}
