// Other photos of the scene as evidence. Their poses are recovered from the photos, or checked against them if given.

import { added, centred } from "../core/add-maps.ts";
import { ramp } from "../core/ramp.ts";
import { invertPose } from "../geometry/projection.ts";
import type { Inquiry, Said, SoFar } from "./evidence.ts";
import { cuesOf } from "./views/cues.ts";
import { measureViews } from "./views/measure.ts";
import { type Partner, REASONS } from "./views/partners.ts";
import { posedScale } from "./views/posed-scale.ts";
import { weigh } from "./views/weighting.ts";

/** Corners that hold are the only proof of the motions, and given poses need less of it. */
const FEWEST_CORNERS = { recovered: 30, given: 8 };
/** Views that would be followed less far than this are not used. */
const LEAST_SHARE = 0.1;
/** Short of this, a part of the risk that was known before stays. */
const FULL_SHARE = 0.8;
/** In working pixels. Where views with less parallax than this are of no use, that is why. */
const SHORT_PARALLAX = 8;

export async function viewsEvidence(inquiry: Inquiry, soFar: SoFar): Promise<Said | undefined> {
  if (inquiry.partners.length === 0) return undefined;
  const { solved, given, measured } = measureViews(inquiry, soFar);
  const setAside = (used: readonly Partner[], otherwise: string) =>
    solved.flatMap((partner, k) => {
      const { name } = inquiry.partners[k];
      if (typeof partner === "string") return [{ name, reason: partner }];
      return used.includes(partner) ? [] : [{ name, reason: otherwise }];
    });
  const unused = (reason: string) => ({
    found: { views: { used: [], setAside: setAside([], reason) } },
    notes: given.notes,
  });
  if (!measured) return unused(REASONS.unneeded);

  const { partners, bundle, corners, parallax, swept } = measured;
  const isPosed = partners.some((partner) => partner.given);
  if (corners < FEWEST_CORNERS[isPosed ? "given" : "recovered"]) return unused(REASONS.unclear);
  const { depth, scale: spreads, followed } = weigh(cuesOf(measured, inquiry, soFar));
  // Given poses still tell the scale.
  const tellsScale = isPosed && !inquiry.view.camera?.scaleFree && soFar.scale !== undefined;
  if (!(followed >= (tellsScale ? 0 : LEAST_SHARE)))
    return unused(parallax < SHORT_PARALLAX ? REASONS.tooClose : REASONS.unclear);

  const { prediction } = inquiry;
  const scale = added(spreads, added(soFar.shape.scale, spreads, -1), 1 - ramp(followed, [0, FULL_SHARE]));
  const centre = centred(added(depth, prediction.data, -1));
  const posed = tellsScale ? posedScale(measured, added(centre, prediction.data), given.unit, soFar) : {};
  const used = partners.map((partner, k) => ({
    name: partner.view.name,
    posed: partner.given !== undefined && !posed.note,
    camera: { ...bundle.partners[k].camera, pose: invertPose(bundle.partners[k].motion) },
    matches: partner.inliers.map(({ from, to }) => ({ from, to })),
  }));
  const { width, height } = prediction;
  const camera = { ...bundle.camera, pose: undefined };
  const seen = { width, height, data: swept.parallax };
  return {
    evidence: { shape: { width, height, centre, scale }, scale: posed.believed ?? soFar.scale },
    ownScale: posed.scale,
    found: { views: { used, setAside: setAside(partners, REASONS.unneeded), camera, seen } },
    notes: posed.note ? [...given.notes, posed.note] : given.notes,
  };
}
