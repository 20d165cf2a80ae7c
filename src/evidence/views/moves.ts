// The moves that the found depths ask for, from the whole frame's down to the finest. Each takes up what the last one left.

import { added, centred } from "../../core/add-maps.ts";
import { smoothAlongEdges } from "../../core/along-edges.ts";
import type { Plane } from "../../core/depth-map.ts";
import { mix, ramp } from "../../core/ramp.ts";
import { resizeBilinear } from "../../core/resample.ts";
import type { Inquiry, SoFar } from "../evidence.ts";
import { type Carried, type FoundDepths, laidOn, movedToward } from "./found.ts";
import type { Measured } from "./measure.ts";
import { overallMoves } from "./overall.ts";

/** In cells. Poses spoil the broad moves and false matches the fine ones, so each is weighed apart. */
export const REACHES = [30, 8, 2.5];
/** In cells. The second opinion is blurred beside edges, so its gap to a crisp map is averaged along each surface. */
const GAP_REACH = { current: 3.3, dated: 0.3 };
/** Beside all found depths, a metric map's own shift weighs so much. Else a few near things would set it for the distance too. */
const OWN_SHIFT = 0.15;

/** All are in log depth. No move changes the scale. */
export interface Moves {
  /** What the moves start from. A map with no scale has been given the views' shift already. */
  readonly surface: Plane;
  /** The surface with that shift, and then with all the moves. */
  readonly laid: Plane;
  readonly reached: Float32Array;
  /** The way to the second opinion, where that may speak, and the share of it that the views bear out. */
  readonly gap: Float32Array;
  readonly borneOut: number;
  readonly shift: Float32Array;
  readonly toOpinion: Float32Array;
  readonly bow: Float32Array;
  readonly ranged: Float32Array;
  /** For each of `REACHES`. */
  readonly carried: readonly Carried[];
}

export function movesOf({ swept, carrying }: Measured, inquiry: Inquiry, { shape, dated }: SoFar): Moves {
  const { prediction, opinion } = inquiry;
  const believed = { ...prediction, data: added(prediction.data, shape.centre) };
  const laid = laidOn(swept, believed, inquiry.laid ? undefined : OWN_SHIFT);
  const surface = inquiry.laid ? laid : believed;
  const speaks = Math.max(opinion.knownScene, dated * opinion.overDated.familiarity);
  const gap = speaks > 0 ? gapTo(opinion.depth, laid, swept, dated) : new Float32Array(laid.data.length);
  const { borneOut, bow, ranged } = overallMoves(swept, laid, gap);
  const toOpinion = added(new Float32Array(gap.length), gap, speaks * ramp(borneOut, [0, 1]));
  const overall = { ...laid, data: [toOpinion, bow, ranged].reduce((sum, move) => added(sum, move), laid.data) };
  const { data: reached, carried } = movedToward(swept, overall, REACHES, carrying);
  return {
    surface,
    laid,
    reached,
    gap: centred(gap),
    borneOut,
    shift: centred(added(laid.data, surface.data, -1)),
    toOpinion: centred(toOpinion),
    bow: centred(bow),
    ranged: centred(ranged),
    carried: carried.map((own) => ({ ...own, move: centred(own.move) })),
  };
}

function gapTo(opinion: Plane, laid: Plane, found: FoundDepths, dated: number): Float32Array {
  const gap = added(laidOn(found, resizeBilinear(opinion, laid)).data, laid.data, -1);
  const reach = mix(GAP_REACH.current, GAP_REACH.dated, dated);
  return smoothAlongEdges(gap, new Float32Array(gap.length).fill(1), laid, reach);
}
