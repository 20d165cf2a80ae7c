// How wide a map's edges are, which helps to tell the generations of depth models apart.
import type { Plane, Size } from "../core/depth-map.ts";
import { quantiles } from "../core/quantiles.ts";
import { resizeBilinear } from "../core/resample.ts";
import { inWorkspace } from "../core/simd/workspace.ts";

/** In cells, each way: an edge is the steepest place within so many, and must have levelled off there. */
const REACH = 5;
/** As shares of the map's range: the least step that is an edge, and the step that counts in full. */
const STEP = { least: 0.02, full: 0.15 };
/** As shares of an edge's slope: the most that the surfaces beside it may have, and that it may have along the line. */
const MOST_SLOPE = { beside: 0.3, along: 0.6 };
/** So many full steps of the usual width count too, so that a map of one wall tells nothing. */
const PRIOR_STEPS = 30;
/** The narrow width is a mean by this inverse power. As shares of the typical one: its usual size, and the least that an edge counts as. */
const NARROW = { power: 4, usual: 0.9, least: 0.67 };
/** Every so many cells are enough to find the range. */
const STRIDE = 41;

/** Each is ln(width / the usual one). A width is the step over the steepest slope. */
export interface Softness {
  readonly typical: number;
  /** The scene softens many edges, so the narrow ones tell best what the model can draw. */
  readonly narrow: number;
}

/** `usual` is in cells of `size`. */
export function edgeSoftness(map: Plane, size: Size, usual: number): Softness {
  const plane = resizeBilinear(map, size);
  const { width, data } = plane;
  const sample = new Float32Array(Math.floor(data.length / STRIDE)).map((_, i) => data[i * STRIDE]);
  const [low, high] = quantiles(sample, 0.02, 0.98);
  const [least, full] = [STEP.least * (high - low), STEP.full * (high - low)];
  const totals = { sum: 0, narrowness: PRIOR_STEPS, steps: PRIOR_STEPS };
  const addEdge = (i: number, across: number, along: number) => {
    const slope = data[i + across] - data[i];
    const first = i - REACH * across;
    const last = i + REACH * across;
    const beside = (data[first + across] - data[first] + data[last + across] - data[last]) / 2;
    const step = (data[last + across] - data[first] - (2 * REACH + 1) * beside) * Math.sign(slope);
    const aside = (data[i + along] - data[i - along] + data[i + across + along] - data[i + across - along]) / 4;
    const steepness = Math.abs(slope);
    const isClean = Math.abs(beside) < MOST_SLOPE.beside * steepness && Math.abs(aside) < MOST_SLOPE.along * steepness;
    if (!(step > least && isClean)) return;
    const weight = Math.min(step / full, 1);
    const wider = step / Math.sqrt((slope - beside) ** 2 + aside ** 2) / usual;
    totals.sum += weight * Math.log(wider);
    totals.narrowness += weight * (NARROW.usual / Math.max(wider, NARROW.least)) ** NARROW.power;
    totals.steps += weight;
  };
  for (const i of steepestCells(plane, 1, least / REACH)) addEdge(i, 1, width);
  for (const i of steepestCells(plane, width, least / REACH)) addEdge(i, width, 1);
  const { sum, narrowness, steps } = totals;
  return { typical: sum / steps, narrow: Math.log(steps / narrowness) / NARROW.power };
}

function steepestCells({ width, height, data }: Plane, across: number, leastSlope: number): Int32Array {
  return inWorkspace(({ loops, place, zeros }) => {
    const [map, list] = [place(data), zeros(data.length)];
    const count = loops.listSteepest(map, list, width, height, across, REACH, leastSlope);
    return new Int32Array(loops.memory.buffer, list, count).slice();
  });
}
