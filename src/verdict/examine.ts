// From a request to a verdict: place the prediction, ask each source of evidence, and fuse the answers.

import type { Plane, Size } from "../core/depth-map.ts";
import { InputError } from "../core/input-error.ts";
import { resizeSmooth } from "../core/resample.ts";
import type { Inquiry } from "../evidence/evidence.ts";
import { type PhotoEvidence, photoEvidence } from "../evidence/photo.ts";
import { layOver, type Placed, place } from "../evidence/place.ts";
import { measuredPoints } from "../evidence/points/measured.ts";
import { inMetres, secondOpinionOf } from "../evidence/second-opinion.ts";
import type { Scene } from "../geometry/scene.ts";
import type { Dedn, PhotoFeatures } from "../network/dedn/dedn.ts";
import { changesNothing } from "./abilities.ts";
import { adaptEvidence, checkAdaptation } from "./adapt.ts";
import type { Answers } from "./answers.ts";
import { wholeError } from "./fuse.ts";
import { gather } from "./gather.ts";
import { scaleVerdict } from "./scale.ts";
import type { Detection, DetectRequest, View } from "./types.ts";

/** A sensor that differs by more than this factor from a metric map, or from the second opinion, is in another unit. */
const WITHIN = { familiar: 8, unfamiliar: 60 };

export interface Examiner {
  readonly dedn: Dedn;
  readonly scene: Scene;
  readonly answers: Answers;
  featuresOf(view: View): Promise<PhotoFeatures>;
}

export interface Examination extends Placed {
  readonly detection: Detection;
  /** What the photo alone says, before any fit. */
  readonly photo: PhotoEvidence;
}

export async function examine(examiner: Examiner, request: DetectRequest, signal?: AbortSignal): Promise<Examination> {
  const started = performance.now();
  const { adaptation } = request;
  if (adaptation) checkAdaptation(adaptation, examiner.dedn.id);
  checkPrediction(request);
  signal?.throwIfAborted();
  const { inquiry, secondOpinion, sensorNotes } = await inquire(examiner, request);
  const once = examiner.answers.about(request);
  const photo = await once("photo", () => photoEvidence(inquiry));
  const prior = { ...photo, ...(adaptation && adaptEvidence(photo, adaptation)) };
  const { placed, fused, found, notes } = await gather(inquiry, prior, once, signal);

  const { used = [] } = found.views ?? {};
  const detection: Detection = {
    ...found,
    field: wholeError({ ...fused, shape: { ...fused.shape, guide: inquiry.features.guide } }),
    scale: fused.scale && scaleVerdict(fused.scale),
    secondOpinion,
    alignment: placed.alignment,
    evidence: {
      views: used.length === 0 ? "one photo" : used.some(({ posed }) => posed) ? "posed views" : "unposed views",
      partners: used.map(({ name }) => name),
      notes: [...notes, ...sensorNotes],
      adapted: adaptation !== undefined && !changesNothing(adaptation),
      familiar: photo.familiar,
      map: photo.weak || found.outvoted ? "weak" : "strong",
      ...(found.points?.used && { points: { used: found.points.used, setAside: found.points.setAside.length } }),
      ...(found.sparsePoints && { sparsePoints: found.sparsePoints }),
      ...(found.models && { models: found.models.map(({ model }) => model) }),
    },
    milliseconds: performance.now() - started,
  };
  return { ...placed, detection, photo };
}

/** What every source of evidence is asked. */
export async function inquire({ dedn, scene, featuresOf }: Omit<Examiner, "answers">, request: DetectRequest) {
  const { view, shapeOnly, partners = [], mostPartners = partners.length } = request;
  const features = await featuresOf(view);
  const opinion = secondOpinionOf(features, view, dedn.trust);
  const familiar = opinion.familiarity > 0.5;
  const secondOpinion = inMetres(opinion.depth);
  const grid = { width: 2 * secondOpinion.width, height: 2 * secondOpinion.height };
  const rough = shapeOnly
    ? { depth: secondOpinion, within: familiar ? WITHIN.familiar : WITHIN.unfamiliar }
    : { depth: view.prediction, within: WITHIN.familiar };
  const measured = measuredPoints(view, grid, rough);
  const inquiry: Inquiry = {
    ...onGrid(request, grid, secondOpinion),
    dedn,
    scene,
    view,
    features,
    opinion,
    partners,
    mostPartners,
    measured: measured.points,
    laid: shapeOnly !== undefined,
  };
  return { inquiry, secondOpinion, sensorNotes: measured.notes };
}

/** A large map is read only once. */
function onGrid({ view, shapeOnly }: DetectRequest, grid: Size, secondOpinion: Plane): Placed & { stored: Plane } {
  if (shapeOnly) {
    const stored = resizeSmooth(view.prediction, grid);
    return { ...layOver(stored, shapeOnly, secondOpinion), stored };
  }
  const placed = place(view.prediction, grid);
  return { ...placed, stored: inMetres(placed.known) };
}

export function checkPrediction({ view, shapeOnly }: DetectRequest): void {
  if (!view.prediction.data.some((value) => (shapeOnly ? Number.isFinite(value) : value > 0))) {
    throw new InputError(`${view.name}: the prediction has no valid pixels.`);
  }
}
