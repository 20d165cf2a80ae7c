// What given poses say of a map's scale, unless they seem to be in another unit.
import { median } from "../../core/median.ts";
import { mix, ramp } from "../../core/ramp.ts";
import type { ScaleEvidence, SoFar } from "../evidence.ts";
import type { Measured } from "./measure.ts";

/** Noise in given poses leaves this much doubt about the scale, however well the photos match. */
const POSE_SPREAD = 0.015;
/** In working pixels, what all points of a photo miss by together at best. */
const SHARED_MISS = 0.2;
/** A pose's error along the parallax leaves no miss. It is about so many times the median miss that shows. */
const UNSEEN_MISS = 2;
/** A dated map's scale rests on the second opinion, which is now and then far off. Its spread grows by so many times a conflict. */
const CONFLICT = 4;
const BEYOND_DOUBT = [1, 3] as const;
/** Poses whose scale is this far off, in log depth and in deviations, are in another unit. */
const WIDE_MARGIN = { least: 0.45, deviations: 2.5 };

/** `judged` is the mended shape in log depth, at the prediction's scale. `unit` is that of the motions, in the poses' own. */
export function posedScale(
  { swept, bend, givenMiss }: Measured,
  judged: Float32Array,
  unit: number,
  { scale: believed, dated }: SoFar,
): { scale?: ScaleEvidence; believed?: ScaleEvidence; note?: string } {
  const ratios = swept.depth.map((depth, i) => depth - judged[i]).filter((_, i) => swept.precision[i] > 0);
  if (!believed || !swept.parallax.some((pixels, i) => pixels * swept.precision[i] > 0)) return {};
  const measured = median(ratios) + Math.log(unit);
  const parallax = median(swept.parallax.filter((pixels) => pixels > 0));
  const spread = Math.hypot(POSE_SPREAD, Math.hypot(SHARED_MISS, bend, UNSEEN_MISS * givenMiss) / parallax);
  // A current model's scale is as likely to be right as poses that it differs from by no more than their own doubt.
  const centre = measured * Math.max(dated, ramp(Math.abs(measured) / spread, BEYOND_DOUBT));
  const margin = Math.max(WIDE_MARGIN.least, WIDE_MARGIN.deviations * Math.hypot(believed.spread, spread));
  // Far from the prediction, and also from what the photo makes of it.
  if (Math.min(Math.abs(centre), Math.abs(centre - believed.centre)) > margin) return { note: otherUnit(centre) };
  const scale = { centre, spread, restsOn: "posed views" } as const;
  return { scale, believed: outvoted(believed, scale, dated) };
}

/** The photo's belief gives way to poses that contradict it, if they side with a current model's map or the map is dated. */
function outvoted(photo: ScaleEvidence, poses: ScaleEvidence, dated: number): ScaleEvidence {
  const conflict = Math.abs(poses.centre - photo.centre);
  const middle = median(Float32Array.of(0, photo.centre, poses.centre));
  const share = (1 - dated) * ramp(conflict / Math.hypot(photo.spread, poses.spread), BEYOND_DOUBT);
  return {
    ...photo,
    centre: mix(photo.centre, middle, share),
    spread: Math.hypot(photo.spread, CONFLICT * dated * conflict),
  };
}

function otherUnit(logRatio: number): string {
  const times = Number(Math.exp(Math.abs(logRatio)).toPrecision(2));
  return (
    `The poses put the scene ${times} times ${logRatio > 0 ? "further" : "nearer"} than the prediction does, and the photo ` +
    "does not bear them out. They may be in another unit than metres, so they were used for the shape alone."
  );
}
