// What the views' weighting reads: the moves that the found depths ask for, and all that tells how far to believe them.
import { smoothAlongEdges } from "../../core/along-edges.ts";
import type { Plane } from "../../core/depth-map.ts";
import { median } from "../../core/median.ts";
import type { Inquiry, SoFar } from "../evidence.ts";
import { laidOn, movedToward, stepAt } from "./found.ts";
import type { Measured } from "./measure.ts";

/** In cells. Poses spoil the broad moves and false matches the fine ones, so each is weighed apart. */
const REACHES = [30, 8, 2.5];

/** Each cue is scaled to lie within a few units of 0. */
export interface Cues {
  /** The log depth that the moves start from. A map with no scale has been given the views' shift already. */
  readonly surface: Plane;
  /** For the shift, and then for each reach. None changes the scale. */
  readonly moves: readonly Float32Array[];
  /** Of the whole frame. */
  readonly whole: Float32Array;
  /** Of each cell. They change smoothly along a surface, so the weighted move does too. */
  readonly cells: readonly Float32Array[];
  /** The parts of the spread that is left: the frame's usual risk, the cell's own, and the step of an edge there. */
  readonly spreads: readonly Float32Array[];
}

export function cuesOf(measured: Measured, inquiry: Inquiry, { shape, dated, weakOdds }: SoFar): Cues {
  const { swept, partners, corners, looseness, bend, parallax, held } = measured;
  const [, , relief] = measured.bundle.shared;
  const count = shape.scale.length;
  const each = (valueAt: (cell: number) => number) => {
    const values = new Float32Array(count);
    for (let i = 0; i < count; i++) values[i] = valueAt(i);
    return values;
  };
  const centred = (values: Float32Array) => {
    const middle = median(values);
    return each((i) => values[i] - middle);
  };
  const believed = { ...inquiry.prediction, data: each((i) => inquiry.prediction.data[i] + shape.centre[i]) };
  const laid = laidOn(swept, believed);
  const { data: reached, carried } = movedToward(swept, laid, REACHES, measured.carrying);
  const surface = inquiry.laid ? laid : believed;
  const shift = centred(each((i) => laid.data[i] - surface.data[i]));
  const [broad, middling, fine] = carried.map(({ move }) => centred(move));

  const usualRisk = median(shape.scale);
  const risks = each((i) => Math.log(shape.scale[i] / usualRisk));
  const precision = swept.precision.reduce((sum, own) => sum + own, 1e-9);
  const whereFound = (sizeOf: (cell: number) => number, usual: number) => {
    const squares = swept.precision.reduce((sum, own, i) => sum + own * sizeOf(i) ** 2, 0);
    return squashed(Math.sqrt(squares / precision), usual);
  };
  return {
    surface,
    moves: [shift, broad, middling, fine],
    whole: Float32Array.of(
      Math.log((corners + 10) / 250),
      Math.log(150 * looseness + 0.15),
      Math.log((90 * bend) / parallax + 0.2),
      Math.log(parallax / 20),
      10 * (held - 0.9),
      Math.log(precision / count / 1000 + 0.01),
      Math.log(usualRisk / 0.03),
      dated,
      whereFound((i) => broad[i], 0.02),
      whereFound((i) => middling[i] + fine[i], 0.02),
      whereFound((i) => Math.min(Math.abs(swept.depth[i] - reached[i]), 0.1), 0.01),
      Math.log(partners.length),
      Number(partners.some(({ given }) => given)),
      weakOdds / 3,
      3 * Math.min(Math.abs(relief), 1.5),
    ),
    cells: [
      ...carried.flatMap(({ support, miss }) => [
        each((i) => Math.log(support[i] / 1000 + 0.002)),
        each((i) => squashed(miss[i], 0.01)),
      ]),
      each((i) => squashed(broad[i] + middling[i] + fine[i], 0.03)),
      each((i) => squashed(broad[i], 0.03)),
      smoothAlongEdges(risks, new Float32Array(count).fill(1), laid, REACHES[1]),
      centred(laid.data),
      smoothAlongEdges(
        each((i) => Math.log(Math.min(swept.parallax[i] / 20, 1) + 0.02)),
        each((i) => (swept.parallax[i] > 0 ? 1 : 1e-4)),
        laid,
        REACHES[1],
      ),
    ],
    spreads: [new Float32Array(count).fill(usualRisk), shape.scale, each((i) => stepAt(laid, i) / 10)],
  };
}

function squashed(value: number, usual: number): number {
  return Math.log(1 + Math.abs(value) / usual);
}
