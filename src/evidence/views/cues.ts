// What the views' weighting reads: the moves that the found depths ask for, and all that tells how far to believe them.

import { added, centred } from "../../core/add-maps.ts";
import { smoothAlongEdges } from "../../core/along-edges.ts";
import type { Plane } from "../../core/depth-map.ts";
import { median } from "../../core/median.ts";
import { Shared } from "../../geometry/poses/bundle.ts";
import type { Inquiry, SoFar } from "../evidence.ts";
import { stepAt } from "./found.ts";
import type { Measured } from "./measure.ts";
import { movesOf, REACHES } from "./moves.ts";

/** Each cue is scaled to lie within a few units of 0. */
export interface Cues {
  /** The log depth that the moves start from. */
  readonly surface: Plane;
  readonly moves: readonly Float32Array[];
  /** Of the whole frame. */
  readonly whole: Float32Array;
  /** Of each cell. They change smoothly along a surface, so the weighted move does too. */
  readonly cells: readonly Float32Array[];
  /** The parts of the spread that is left: the frame's usual risk, the cell's own, and the step of an edge there. */
  readonly spreads: readonly Float32Array[];
}

export function cuesOf(measured: Measured, inquiry: Inquiry, soFar: SoFar): Cues {
  const { swept, partners, corners, looseness, bend, parallax, held } = measured;
  const { shape, dated, weakOdds } = soFar;
  const { surface, laid, reached, gap, borneOut, shift, toOpinion, bow, ranged, carried } = movesOf(
    measured,
    inquiry,
    soFar,
  );
  const [broad, middling, fine] = carried.map(({ move }) => move);
  const asked = centred(added(reached, laid.data, -1));
  const relief = measured.bundle.shared[Shared.Relief];
  const count = shape.scale.length;
  const usualRisk = median(shape.scale);

  const [risks, sight, seen, steps, agreed, left] = [0, 1, 2, 3, 4, 5].map(() => new Float32Array(count));
  let [precision, found] = [1e-9, 1];
  for (let i = 0; i < count; i++) {
    risks[i] = Math.log(shape.scale[i] / usualRisk);
    sight[i] = Math.log(Math.min(swept.parallax[i] / 20, 1) + 0.02);
    seen[i] = swept.parallax[i] > 0 ? 1 : 1e-4;
    steps[i] = stepAt(laid, i) / 10;
    agreed[i] = (3 * asked[i] * gap[i]) / ((Math.abs(asked[i]) + 0.02) * (Math.abs(gap[i]) + 0.03));
    left[i] = Math.min(Math.abs(swept.depth[i] - reached[i]), 0.1);
    precision += swept.precision[i];
    if (swept.precision[i] > 0) found++;
  }
  const whereFound = (sizes: Float32Array, usual: number) =>
    Math.log(1 + Math.sqrt(weightedSquares(sizes, swept.precision) / precision) / usual);
  return {
    surface,
    moves: [shift, toOpinion, bow, ranged, broad, middling, fine],
    whole: Float32Array.of(
      Math.log((corners + 10) / 250),
      Math.log(Math.max(...partners.map(({ inliers }) => inliers.length)) / 100),
      Math.log(150 * looseness + 0.15),
      Math.log((90 * bend) / parallax + 0.2),
      Math.log(parallax / 20),
      10 * (held - 0.9),
      Math.log(precision / count / 1000 + 0.01),
      Math.log(found / count) + 2,
      Math.log(partners.length),
      Number(partners.some(({ given }) => given)),
      3 * Math.min(Math.abs(relief), 1.5),
      Math.log(usualRisk / 0.03),
      dated,
      weakOdds / 3,
      ...[shift, bow, broad, added(middling, fine)].map((move) => whereFound(move, 0.02)),
      whereFound(left, 0.01),
      whereFound(gap, 0.05),
      // The second opinion owes nothing to the poses, so a move that it shares is seldom their fault.
      2 * Math.min(Math.max(borneOut, -1), 1.5),
      ...[bow, asked].map((move) => 3 * likeness(move, gap)),
    ),
    cells: [
      ...carried.flatMap(({ support, miss }) => [logsOf(support, 1000, 0.002), logsOf(miss, 0.01)]),
      ...[added(added(broad, middling), fine), broad, bow].map((move) => logsOf(move, 0.03)),
      agreed,
      centred(laid.data),
      smoothAlongEdges(risks, new Float32Array(count).fill(1), laid, REACHES[1]),
      smoothAlongEdges(sight, seen, laid, REACHES[1]),
    ],
    spreads: [new Float32Array(count).fill(usualRisk), shape.scale, steps],
  };
}

function logsOf(values: Float32Array, usual: number, least = 1): Float32Array {
  const logs = new Float32Array(values.length);
  for (let i = 0; i < logs.length; i++) logs[i] = Math.log(least + Math.abs(values[i]) / usual);
  return logs;
}

function weightedSquares(values: Float32Array, weights: Float32Array): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += weights[i] * values[i] * values[i];
  return sum;
}

/** The cosine between them. The gap's large values are its own faults, and are cut. */
function likeness(move: Float32Array, gap: Float32Array): number {
  let [along, own, theirs] = [0, 1e-9, 1e-9];
  for (let i = 0; i < move.length; i++) {
    const cut = Math.min(Math.max(gap[i], -0.1), 0.1);
    along += move[i] * cut;
    own += move[i] * move[i];
    theirs += cut * cut;
  }
  return along / Math.sqrt(own * theirs);
}
