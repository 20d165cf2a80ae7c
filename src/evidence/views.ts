// Other photos of the scene as evidence. Their poses are recovered from the photos, or checked against them if given.
import { LOGISTIC_DEVIATION } from "../core/error-field.ts";
import { median } from "../core/median.ts";
import { cellAt } from "../core/places.ts";
import { mix, ramp } from "../core/ramp.ts";
import { invertPose } from "../geometry/projection.ts";
import { boxMean } from "../geometry/sweep/cell-filters.ts";
import type { Inquiry, Said, ScaleEvidence, SoFar } from "./evidence.ts";
import { shapeOf, type Update, updateBy } from "./points/update.ts";
import { adjustViews } from "./views/adjusted.ts";
import { readGivenPoses } from "./views/given-poses.ts";
import { candidateOf, type Partner, REASONS, solvePartner, workingCamera, worth } from "./views/partners.ts";
import { sweptPoints } from "./views/swept-points.ts";

const FEWEST_POINTS = 30;
/** From so many corners that hold, to so many, the poses go from being unproved to being believed. */
const CORNERS = { recovered: [80, 320], given: [5, 60] } as const;
/** In working pixels, what all points of a photo miss by together: at best, and for each pixel of its bend. */
const SHARED_MISS = { least: 0.12, ofBend: 1.2 };
/** In log depth for each pixel of bend, whatever the parallax, since a large bend also shows that the poses are off. */
const BENT_DEPTH = 0.06;
/** Within so many cells, so many sure points give half of the move. Further off, a move would be a guess. */
const SUPPORT = { reach: 5, points: 0.9 };
/** Views that would move a map by more than so many times its expected error are more likely wrong themselves. */
const LARGEST_MOVE = 1.7;
/** Views that would count for less than this are not used. */
const LEAST_SHARE = 0.25;
/** Of the size of a standard normal number. */
const MEDIAN_SIZE = 0.6745;
/** Noise in given poses leaves this much doubt about the scale, however well the photos match. */
const POSE_SPREAD = 0.015;
const BEYOND_DOUBT = [1, 3] as const;
/** Poses whose scale is this far off, in log depth and in deviations, are in another unit. */
const WIDE_MARGIN = { least: 0.45, deviations: 2.5 };

export async function viewsEvidence(inquiry: Inquiry, soFar: SoFar): Promise<Said | undefined> {
  const { view, scene, prediction } = inquiry;
  if (inquiry.partners.length === 0) return undefined;
  const believed = soFar.scale?.centre ?? 0;
  const prior = { ...prediction, data: prediction.data.map((depth, i) => depth + soFar.shape.centre[i] + believed) };
  const camera = workingCamera(view, scene.workingSize(view));
  const candidates = inquiry.partners.map((partner) => candidateOf(scene, view, camera, partner, prior));
  const given = readGivenPoses(camera, candidates);
  const solved = candidates.map((candidate) => solvePartner(camera, candidate, given.motions.get(candidate)));
  const ranked = solved.filter((partner) => typeof partner !== "string").sort((a, b) => worth(b) - worth(a));
  const partners = ranked.slice(0, inquiry.mostPartners);
  const setAside = (used: readonly Partner[], otherwise: string) =>
    solved.flatMap((partner, k) => {
      const { name } = candidates[k].view;
      if (typeof partner === "string") return [{ name, reason: partner }];
      return used.includes(partner) ? [] : [{ name, reason: otherwise }];
    });
  const unused = (reason: string) => ({
    found: { views: { used: [], setAside: setAside([], reason) } },
    notes: given.notes,
  });
  if (partners.length === 0) return unused(REASONS.unneeded);

  const adjusted = adjustViews(inquiry, soFar, camera, partners, prior);
  const swept = sweptPoints(adjusted);
  const { points } = swept;
  const parallax = median(swept.parallax.filter((pixels) => pixels > 0));
  const isPosed = partners.some((partner) => partner.given);
  // Errors in the poses bend all depths together, which no number of points averages out.
  const missed = Math.hypot(SHARED_MISS.least, SHARED_MISS.ofBend * adjusted.bend) / parallax;
  const bent = Math.hypot(missed, BENT_DEPTH * adjusted.bend);
  const expected = LOGISTIC_DEVIATION * median(soFar.shape.scale);
  const shareBeside = (error: number) => expected ** 2 / (expected ** 2 + error ** 2);
  if (shareBeside(missed) < LEAST_SHARE) return unused(REASONS.tooClose);
  if (points.length < FEWEST_POINTS) return unused(REASONS.unclear);
  const update = updateBy(points, inquiry, soFar);
  const byMove = ((LARGEST_MOVE * expected) / typicalMove(update)) ** 2;
  const share = ramp(adjusted.corners, CORNERS[isPosed ? "given" : "recovered"]) * Math.min(shareBeside(bent), byMove);
  if (!(share >= LEAST_SHARE)) return unused(REASONS.unclear);

  const sure = new Float32Array(prediction.data.length);
  for (const point of points) sure[cellAt(prediction, point)] += shareBeside(2 * Math.sqrt(point.variance ?? 0));
  const near = boxMean(boxMean(sure, prediction, SUPPORT.reach), prediction, SUPPORT.reach);
  // A dated map's errors are broad enough to be carried further.
  const half = ((1 - soFar.dated) * SUPPORT.points) / (2 * SUPPORT.reach + 1) ** 2;
  const shares = near.map((density) => share * (1 - half / (Math.max(density, 1e-9) + half)));
  const { shape, whole } = shapeOf(partOf(update, shares, soFar), inquiry, 0);
  const spread = Math.hypot(POSE_SPREAD, missed, adjusted.givenMiss / parallax) / share;
  const measured = whole + Math.log(given.unit);
  // A current model's scale is as likely to be right as poses that it differs from by no more than their own doubt.
  const centre = measured * Math.max(soFar.dated, ramp(Math.abs(measured) / spread, BEYOND_DOUBT));
  const posed: ScaleEvidence = { centre, spread, restsOn: "posed views" };
  const hasScale = isPosed && !view.camera?.scaleFree;
  const isOtherUnit = hasScale && soFar.scale && isFarFrom(posed, soFar.scale);
  const { bundle } = adjusted;
  const used = partners.map((partner, k) => ({
    name: partner.view.name,
    posed: partner.given !== undefined && !isOtherUnit,
    camera: { ...bundle.partners[k].camera, pose: invertPose(bundle.partners[k].motion) },
    matches: partner.inliers.map(({ from, to }) => ({ from, to })),
  }));
  const seen = { ...prediction, data: swept.parallax };
  return {
    evidence: { shape, scale: soFar.scale },
    ownScale: hasScale && soFar.scale && !isOtherUnit ? posed : undefined,
    found: {
      views: {
        used,
        setAside: setAside(partners, REASONS.unneeded),
        camera: { ...bundle.camera, pose: undefined },
        seen,
      },
    },
    notes: isOtherUnit ? [...given.notes, otherUnit(posed.centre)] : given.notes,
  };
}

/** As a standard deviation, and apart from the scale. */
function typicalMove({ mean }: Update): number {
  const whole = median(mean);
  return median(mean.map((move) => Math.abs(move - whole))) / MEDIAN_SIZE;
}

/** The update's shape, followed only part of the way. */
function partOf(update: Update, shares: Float32Array, { shape }: SoFar): Update {
  const { depth, mean, variance } = update;
  const whole = median(mean);
  return {
    ...update,
    depth: { ...depth, data: depth.data.map((logDepth, i) => logDepth - (1 - shares[i]) * (mean[i] - whole)) },
    variance: variance.map((own, i) => mix((LOGISTIC_DEVIATION * shape.scale[i]) ** 2, own, shares[i] ** 2)),
  };
}

/** From the prediction, and also from what the photo makes of it. */
function isFarFrom(posed: ScaleEvidence, believed: ScaleEvidence): boolean {
  const margin = Math.max(WIDE_MARGIN.least, WIDE_MARGIN.deviations * Math.hypot(believed.spread, posed.spread));
  return Math.min(Math.abs(posed.centre), Math.abs(posed.centre - believed.centre)) > margin;
}

function otherUnit(logRatio: number): string {
  const times = Number(Math.exp(Math.abs(logRatio)).toPrecision(2));
  return (
    `The poses put the scene ${times} times ${logRatio > 0 ? "further" : "nearer"} than the prediction does, and the photo ` +
    "does not bear them out. They may be in another unit than metres, so they were used for the shape alone."
  );
}
