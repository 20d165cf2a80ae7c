// Other models' maps as evidence. Models share their errors, so only a clearly weaker one is told which way it errs.
import { smoothAlongEdges } from "../core/along-edges.ts";
import { expectedError, MEAN_DEVIATION } from "../core/error-field.ts";
import { median } from "../core/median.ts";
import { mix, ramp } from "../core/ramp.ts";
import { resizeSmooth } from "../core/resample.ts";
import { logDepthOnGrid } from "../network/dedn/grid.ts";
import type { Inquiry, Said, ScaleEvidence, SoFar } from "./evidence.ts";
import { layOther } from "./models/consensus.ts";
import { meanDifference, ownVariances } from "./models/own-errors.ts";
import { photoEvidence } from "./photo.ts";
import { layOver, place } from "./place.ts";
import { inMetres } from "./second-opinion.ts";

/** In log depth. Maps that differ by less are one model's, however they were saved. */
const SAME_MAP = 0.008;
/** Of the variance of a map's disagreement with the rest, the shares that are its own from which it gets a direction. */
const OUTVOTED = [0.82, 0.9] as const;
/** Of the variance that one photo expects, the part that agreement cannot clear, since every model may err so. */
const SHARED = 0.9;
/** Of a move toward the others, the share that stays in doubt. */
const MOVE_DOUBT = 0.3;
/** As a logistic scale: what a weak map shares with its betters, beyond the risk that the photo sees in those. */
const UNSEEN_RISK = 0.012;

interface Rival {
  readonly model: string;
  readonly inMetres: boolean;
  /** Its log depth less this map's, with NaN where either is missing. */
  readonly gap: Float32Array;
  /** The same for the frame as a whole, where both are in metres. */
  readonly scaleGap: number;
  /** What one photo says of it. */
  readonly alone: SoFar;
}

export async function modelsEvidence(inquiry: Inquiry, soFar: SoFar): Promise<Said | undefined> {
  const rivals = await distinctRivals(inquiry);
  if (rivals.length === 0) return undefined;
  const { shape } = soFar;
  const maps = [{ gap: new Float32Array(shape.centre.length), alone: soFar }, ...rivals];
  const [own, ...theirs] = ownVariances(
    maps.map(({ gap, alone }) => ({ map: gap, expected: expectedError(alone.shape), weakOdds: alone.weakOdds })),
  );
  const precision = theirs.reduce((sum, variance) => sum + 1 / variance, 0);
  const weights = theirs.map((variance) => 1 / variance / precision);
  // Their errors are not independent, so together they are little better than their best.
  const share = own / (own + Math.sqrt(Math.min(...theirs) / precision));
  const support = ramp(share, OUTVOTED);

  const [gap, apart, best] = [
    weightedMean(rivals, weights, ({ gap }, i) => gap[i]),
    weightedMean(rivals, weights, ({ gap }, i) => Math.abs(gap[i])),
    weightedMean(
      rivals,
      weights,
      ({ alone }, i) => Math.abs(alone.shape.centre[i]) / MEAN_DEVIATION + alone.shape.scale[i],
    ),
  ];
  const covered = gap.map((value) => Number(!Number.isNaN(value)));
  const nearby = smoothAlongEdges(
    apart.map((value) => value || 0),
    covered.map((value) => value + 1e-3),
    inquiry.prediction,
  );
  const centre = shape.centre.map((value, i) => (covered[i] ? mix(value, Math.sqrt(share) * gap[i], support) : value));
  const scale = shape.scale.map((spread, i) => {
    if (!covered[i]) return spread;
    const unexplained = (mix(apart[i], nearby[i], 0.5) / MEAN_DEVIATION) ** 2;
    const alike = Math.sqrt(SHARED * spread ** 2 + share * unexplained);
    return mix(alike, Math.hypot(best[i], UNSEEN_RISK, MOVE_DOUBT * gap[i]), support);
  });
  const ownShare = 1 / (1 + own * precision);
  return {
    evidence: { shape: { ...shape, centre, scale }, scale: soFar.scale && scaleAmong(soFar.scale, rivals) },
    found: {
      outvoted: support > 0.5,
      models: rivals.map(({ model }, k) => ({ model, share: (1 - ownShare) * weights[k] })),
    },
  };
}

async function distinctRivals(inquiry: Inquiry): Promise<Rival[]> {
  const { view, opinion, prediction, known, laid } = inquiry;
  const rivals: Rival[] = [];
  for (const other of view.others ?? []) {
    const { model, shapeOnly } = other;
    const stored = resizeSmooth(other.prediction, prediction);
    const over = layOther({ ...other, prediction: stored }, inMetres(known), !laid);
    if (!over) continue;
    const theirs = logDepthOnGrid(over.depth, prediction).data;
    const gap = theirs.map((logDepth, i) => logDepth - known.data[i]);
    const placed = shapeOnly ? layOver(stored, shapeOnly, inMetres(opinion.depth)) : place(stored, stored);
    // Laid over a poor map, good ones are flattened, and their differences shrink with them.
    const same = SAME_MAP * Math.min(reliefOf(theirs) / reliefOf(placed.known.data) || 1, 1);
    const earlier = [new Float32Array(gap.length), ...rivals.map((rival) => rival.gap)];
    if (!earlier.every((map) => meanDifference(map, gap) > same)) continue;
    const theirView = { ...view, prediction: other.prediction };
    const alone = await photoEvidence({ ...inquiry, ...placed, view: theirView, laid: shapeOnly !== undefined });
    rivals.push({ model, inMetres: !shapeOnly, gap, scaleGap: -Math.log(over.factor), alone });
  }
  return rivals;
}

function reliefOf(logDepth: Float32Array): number {
  const middle = median(logDepth.filter(Number.isFinite));
  return meanDifference(logDepth, new Float32Array(logDepth.length).fill(middle));
}

/** At each cell, over the rivals that cover it. */
function weightedMean(rivals: readonly Rival[], weights: readonly number[], at: (rival: Rival, i: number) => number) {
  return rivals[0].gap.map((_, i) => {
    let [sum, total] = [0, 0];
    for (let k = 0; k < rivals.length; k++) {
      if (Number.isNaN(rivals[k].gap[i])) continue;
      sum += weights[k] * at(rivals[k], i);
      total += weights[k];
    }
    return sum / total;
  });
}

/** Metric models that differ in scale cannot all be right, and nothing here tells which is. */
function scaleAmong(scale: ScaleEvidence, rivals: readonly Rival[]): ScaleEvidence {
  const gaps = rivals.filter((rival) => rival.inMetres).map(({ scaleGap }) => Math.abs(scaleGap - scale.centre));
  return gaps.length === 0 ? scale : { ...scale, spread: Math.max(scale.spread, median(Float32Array.from(gaps)) / 2) };
}
