// The moves of a whole frame that the found depths bear out. They reach the parts that no partner sees too.
import type { Plane } from "../../core/depth-map.ts";
import { fitAbsolute, type Observations } from "../../core/fit/absolute-regression.ts";
import { GOLDEN_RATIO, thinned } from "../../core/fit/shape-alignment.ts";
import { quantiles } from "../../core/quantiles.ts";
import { ramp } from "../../core/ramp.ts";
import type { FoundDepths } from "./found.ts";

/** About so many found cells are read. So many others, from all over the frame, ask for no move, with this weight in all. */
const SAMPLES = { found: 600, staying: 150, weight: 0.2 };
/** A cell with this precision counts in full. */
const FULL_PRECISION = 2500;
/** As a multiple of the typical depth. A bow grows with the depth up to there. */
const FURTHEST = 2.5;
/** The move that goes by depth is linear between so many depths. */
const KNOTS = 6;
const ROUNDS = 5;

/** The maps are in log depth. */
export interface Overall {
  /** The share of the gap that is borne out. It is negative where the views contradict it. */
  readonly borneOut: number;
  /** A quadratic across the frame, in inverse depth. Errors in the poses look the same, so it is weighed apart. */
  readonly bow: Float32Array;
  /** It depends on the depth alone, as when a model squeezes the distance. */
  readonly ranged: Float32Array;
}

/** `gap` is the way from the surface to another estimate of it. All three are fitted together, by least absolute error. */
export function overallMoves({ depth, precision }: FoundDepths, surface: Plane, gap: Float32Array): Overall {
  const { width, height, data } = surface;
  const [all, seen, bow, ranged] = [0, 1, 2, 3].map(() => new Float32Array(data.length));
  let count = 0;
  for (let i = 0; i < data.length; i++) {
    all[i] = i;
    if (precision[i] > 0) seen[count++] = i;
  }
  if (count === 0) return { borneOut: 0, bow, ranged };
  const [near, typical, far] = quantiles(thinned(data, SAMPLES.found), 0.02, 0.5, 0.98);
  const range = [near, far + 1e-3] as const;
  const depthOf = (i: number) => Math.min(Math.exp(data[i] - typical), FURTHEST);
  const knotOf = (i: number) => (KNOTS - 1) * ramp(data[i], range);
  const across = (i: number) => (2 * (i % width) + 1) / width - 1;
  const down = (i: number) => (2 * Math.floor(i / width) + 1) / height - 1;
  const termsOf = (i: number) => {
    const [x, y, z, knot] = [across(i), down(i), depthOf(i), knotOf(i)];
    const hats = Array.from({ length: KNOTS }, (_, k) => Math.max(1 - Math.abs(knot - k), 0));
    return [gap[i], z * x, z * y, z * x * x, z * x * y, z * y * y, ...hats];
  };
  const observed = (cells: Float32Array, weights: Float32Array, ways: Float32Array): Observations => {
    const rows = Array.from(cells, termsOf);
    return {
      columns: rows[0].map((_, k) => weights.map((weight, j) => weight * rows[j][k])),
      target: weights.map((weight, j) => weight * ways[j]),
    };
  };

  // Each cell draws its own lot, so that one found cell more or less leaves the rest of the sample as it was.
  const cells = seen.subarray(0, count).filter((i) => ((i * GOLDEN_RATIO) % 1) * count < SAMPLES.found);
  const others = thinned(all, SAMPLES.staying);
  const asked = cells.map((i) => depth[i] - data[i]);
  const found = observed(
    cells,
    cells.map((i) => Math.sqrt(Math.min(precision[i] / FULL_PRECISION, 1))),
    asked,
  );
  const staying = observed(others, others.slice().fill(1), others.slice().fill(0));
  const start = found.columns.map(() => 0);
  const groups = [found, { ...staying, weight: SAMPLES.weight }];
  const [borneOut, byX, byY, byXX, byXY, byYY, ...knots] = fitAbsolute(groups, start, [...start.keys()], ROUNDS);
  // A knot with next to no cells could otherwise run away.
  const [least, most] = quantiles(asked, 0.02, 0.98);
  const atKnots = knots.map((move) => Math.min(Math.max(move, Math.min(least, 0)), Math.max(most, 0)));
  for (let i = 0; i < data.length; i++) {
    const x = across(i);
    const y = down(i);
    const knot = knotOf(i);
    const below = Math.min(Math.floor(knot), KNOTS - 2);
    bow[i] = depthOf(i) * (x * (byX + byXX * x + byXY * y) + y * (byY + byYY * y));
    ranged[i] = atKnots[below] + (knot - below) * (atKnots[below + 1] - atKnots[below]);
  }
  return { borneOut, bow, ranged };
}
