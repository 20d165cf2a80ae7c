// One photo as evidence. It tells where any map is at risk, and which way only a map that is worse than its own opinion errs.
import { added, scaledAndShifted } from "../core/add-maps.ts";
import type { Plane } from "../core/depth-map.ts";
import { type ErrorField, expectedError, LOGISTIC_DEVIATION } from "../core/error-field.ts";
import { median } from "../core/median.ts";
import { mix, ramp } from "../core/ramp.ts";
import { resizeBilinear } from "../core/resample.ts";
import { inBlocks, mapInBlocks, simd, sumsOf } from "../core/simd/simd.ts";
import { windowMean } from "../geometry/sweep/cell-filters.ts";
import type { Trust } from "../network/dedn/manifest.ts";
import { edgeSoftness } from "./edge-width.ts";
import type { Inquiry, ScaleEvidence, SoFar } from "./evidence.ts";
import { kindOfMap } from "./kind-of-map.ts";
import { type Belief, shifted } from "./second-opinion.ts";

/** In log depth. Closer agreement with the second opinion is luck. */
const LEAST_GAP = 0.02;

export interface PhotoEvidence extends SoFar {
  readonly scale: ScaleEvidence;
  /** Second opinion − prediction. */
  readonly gap: Plane;
  /** Whether the map looks weak enough for the second opinion to give a direction, were the scene familiar. */
  readonly weak: boolean;
  /** Whether the scene and the lens let the second opinion speak against a map of this kind. */
  readonly familiar: boolean;
}

export async function photoEvidence({ dedn, view, features, opinion, prediction, known, laid }: Inquiry) {
  const { trust } = dedn;
  const gap = { ...prediction, data: added(resizeBilinear(opinion.depth, prediction).data, prediction.data, -1) };
  const scaleGap = medianWhere(known, gap);
  const judgement = await dedn.judge(features, {
    depth: shifted(prediction, -medianWhere(known, prediction)),
    gap: shifted(gap, -scaleGap).data,
    strangeness: opinion.strangeness,
    laid,
  });

  const { directed, risk } = judgement;
  const softness = edgeSoftness(view.prediction, features.guide, trust.edges.usual);
  const { weakOdds, weakness, doubt, dated, plainlyDated } = kindOfMap(
    judgement,
    softness,
    meanApart(gap, scaleGap),
    trust,
  );
  const belief = {
    familiarity: mix(opinion.familiarity, opinion.overDated.familiarity, plainlyDated),
    spread: mix(opinion.spread, opinion.overDated.spread, plainlyDated),
  };
  const support = weakness * belief.familiarity;
  const floor = trust.unfamiliarRisk * (1 - opinion.knownScene);
  const ifGood = riskIfGood(risk, gap, scaleGap, opinion.knownScene, trust);
  const shape = blended(directed, ifGood, { support, doubt, floor }, trust);
  const scale = judgeScale(scaleGap, belief, { dated: plainlyDated, shapeError: expectedError(directed) }, trust);
  const [weak, familiar] = [weakness > 0.5, belief.familiarity > 0.5];
  return { shape, scale, gap, dated, weakOdds, weak, familiar } satisfies PhotoEvidence;
}

function medianWhere(known: Plane, { data }: Plane): number {
  if (!known.data.includes(Number.NaN)) return median(data);
  const kept = new Float32Array(data.length);
  let count = 0;
  for (let i = 0; i < data.length; i++) if (!Number.isNaN(known.data[i])) kept[count++] = data[i];
  return median(kept.subarray(0, count));
}

function meanApart({ data }: Plane, scaleGap: number): number {
  const apart = scaledAndShifted(data, 1, -scaleGap);
  const [sum] = sumsOf(() => inBlocks([apart, apart], (count) => simd.sumLengths(count, 0)));
  return sum / data.length;
}

/**
 * The judge's risk, with the frame's level drawn toward the usual one. In a known scene it grows where the map and the
 * second opinion lie further apart than they usually do.
 */
function riskIfGood(risk: Float32Array, gap: Plane, scaleGap: number, knownScene: number, trust: Trust): Float32Array {
  const [level, power] = [(trust.level.usual / median(risk)) ** trust.level.pull, trust.gapRisk * knownScene];
  const sizes = mapInBlocks([gap.data], (count) => simd.distances(count, scaleGap, LEAST_GAP));
  const apart = windowMean(sizes, gap);
  const usuallyApart = median(apart);
  return mapInBlocks([risk, apart], (count) => simd.timesPower(count, level, usuallyApart, power));
}

/**
 * Between the verdict on a weak map, which has a direction, and the risk of a good one, by `support`. A good map's risk
 * is widened by the `floor`, and a weak map's by `weakRisk`. So is a good one's, as far as it is in `doubt`.
 */
function blended(
  directed: ErrorField,
  risk: Float32Array,
  { support, doubt, floor }: Record<"support" | "doubt" | "floor", number>,
  { follow, weakRisk }: Trust,
): ErrorField {
  const centre = scaledAndShifted(directed.centre, support * follow, 0);
  const scale = mapInBlocks([directed.scale, risk], (count) =>
    simd.blendSpreads(count, floor, weakRisk, doubt, support),
  );
  return { ...directed, centre, scale };
}

/**
 * Most maps have about the right scale, and a few are quite off. The gap to the second opinion tells which this one is.
 * Only a dated map, or one that is probably off, gets a direction. For the others the same doubt becomes spread.
 */
export function judgeScale(
  gap: number,
  { spread, familiarity }: Belief,
  { dated, shapeError }: { dated: number; shapeError: number },
  { mapSpread, offShare, off: offRamp }: Trust,
): ScaleEvidence {
  const given = (prior: number, share: number) => {
    const total = prior ** 2 + spread ** 2;
    // A logistic, since the second opinion's rare large errors would otherwise pass for the map's.
    const width = Math.sqrt(total) / LOGISTIC_DEVIATION;
    const logWeight =
      Math.log(share / width) - Math.abs(gap) / width - 2 * Math.log1p(Math.exp(-Math.abs(gap) / width));
    return { logWeight, mean: (gap * prior ** 2) / total, variance: (prior * spread) ** 2 / total };
  };
  const near = given(
    mix(mapSpread.current, Math.max(mapSpread.dated * shapeError, mapSpread.current), dated),
    1 - offShare,
  );
  const off = given(mapSpread.off, offShare);
  const isOff = 1 / (1 + Math.exp(near.logWeight - off.logWeight));
  const centre = familiarity * Math.max(dated, ramp(isOff, offRamp)) * mix(near.mean, off.mean, isOff);
  const [nearMiss, offMiss] = [near, off].map(({ mean, variance }) => variance + (mean - centre) ** 2);
  return { centre, spread: Math.sqrt(mix(nearMiss, offMiss, isOff)), restsOn: "one photo" };
}
