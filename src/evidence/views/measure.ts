// From a frame's other photos to the depths that they show: choose partners, adjust their motions, and sweep.
import type { Inquiry, SoFar } from "../evidence.ts";
import { type Adjusted, adjustViews } from "./adjusted.ts";
import { choosePartners } from "./choose.ts";
import { type Carrying, carryingFor } from "./found.ts";
import { type GivenPoses, readGivenPoses } from "./given-poses.ts";
import { candidateOf, type Partner, solvePartner, workingCamera } from "./partners.ts";
import { type SweptViews, sweepViews } from "./swept.ts";

export interface Measured extends Adjusted {
  readonly partners: readonly Partner[];
  readonly carrying: Carrying;
  readonly swept: SweptViews;
}

export interface MeasuredViews {
  /** Each offered photo as a partner, or the reason against it. */
  readonly solved: readonly (Partner | string)[];
  readonly given: GivenPoses;
  /** Absent where no photo can help. */
  readonly measured?: Measured;
}

export function measureViews(inquiry: Inquiry, soFar: SoFar): MeasuredViews {
  const { view, scene, prediction } = inquiry;
  const believed = soFar.scale?.centre ?? 0;
  const prior = { ...prediction, data: prediction.data.map((depth, i) => depth + soFar.shape.centre[i] + believed) };
  const camera = workingCamera(view, scene.workingSize(view));
  const candidates = inquiry.partners.map((partner) => candidateOf(scene, view, camera, partner, prior));
  const given = readGivenPoses(camera, candidates);
  const solved = candidates.map((candidate) => solvePartner(camera, candidate, given.motions.get(candidate)));
  const usable = solved.filter((partner) => typeof partner !== "string");
  const partners = choosePartners(camera, usable, prior, inquiry.mostPartners, soFar.dated);
  if (partners.length === 0) return { solved, given };
  const carrying = carryingFor(inquiry.features.guide, prediction, soFar.dated);
  const adjusted = adjustViews(inquiry, carrying, camera, partners, prior);
  return { solved, given, measured: { ...adjusted, partners, carrying, swept: sweepViews(adjusted, carrying) } };
}
