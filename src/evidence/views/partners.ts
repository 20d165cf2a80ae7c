// Finds each partner's motion, from its given pose or from its matches.
import type { Plane, Size } from "../../core/depth-map.ts";
import { valueAt } from "../../core/places.ts";
import { type Camera, resizeCamera } from "../../geometry/camera.ts";
import { FEWEST_MATCHES } from "../../geometry/matching/matches.ts";
import { fitPose, type MatchAtDepth } from "../../geometry/pose-fit.ts";
import { projectionOf } from "../../geometry/poses/bundle.ts";
import { type MatchedMotion, motionFromMatches } from "../../geometry/poses/from-matches.ts";
import type { Motion } from "../../geometry/poses/motion.ts";
import type { Scene } from "../../geometry/scene.ts";
import { USUAL_FOCAL_LENGTH } from "../second-opinion.ts";
import type { View } from "../view.ts";

// Distances are in pixels of the working image.
/** Chance gives a few matches that some motion fits. */
const FEWEST_INLIERS = 14;
const LEAST_PARALLAX = 1;

export const REASONS = {
  unrelated: "It shares too little detail with this photo, so it is unrelated, or too blank to help.",
  noMotion: "No movement of one camera explains what the two photos show. Things may have moved between them.",
  tooClose:
    "It was taken from almost the same spot, and turning alone shows no depth. Take a step to the side, about a tenth " +
    "of the distance to the subject, and keep the subject in view.",
  unneeded: "Other photos tell more.",
  unclear: "The depths that the photos give are too unsure to use. Things may have moved, or lie in a mirror.",
} as const;

export interface Candidate {
  readonly view: View;
  /** At its working size. */
  readonly camera: Camera;
  readonly matches: readonly MatchAtDepth[];
}

export interface Partner extends Candidate, MatchedMotion {
  /** How far a typical match would move, were it twice as near. */
  readonly parallax: number;
  /** What the given poses say of its motion, where they fit. */
  readonly given?: Motion;
}

/** Where nothing gives the lens, it starts as a usual one. */
export function workingCamera(
  { camera, focalLength, photo }: Pick<View, "camera" | "focalLength" | "photo">,
  size: Size,
  like?: Camera,
): Camera {
  if (camera) return resizeCamera(camera, size);
  if (like && !focalLength && like.width === size.width && like.height === size.height)
    return { ...like, pose: undefined };
  const { width, height } = photo;
  const focal = focalLength ?? USUAL_FOCAL_LENGTH * Math.sqrt(width * height);
  return resizeCamera({ width, height, fx: focal, fy: focal, cx: (width - 1) / 2, cy: (height - 1) / 2 }, size);
}

/** `guess` is the view's log depth. */
export function candidateOf(scene: Scene, view: View, camera: Camera, partner: View, guess: Plane): Candidate {
  const matches = scene.matches(view, partner).map(({ from, to }) => {
    const place = { u: (from.x + 0.5) / camera.width, v: (from.y + 0.5) / camera.height };
    return { from, to, depth: Math.exp(valueAt(guess, place)) };
  });
  return { view: partner, camera: workingCamera(partner, scene.workingSize(partner), camera), matches };
}

/** Gives the reason against a partner that cannot help. */
export function solvePartner(camera: Camera, candidate: Candidate, given?: Motion): Partner | string {
  if (candidate.matches.length < FEWEST_MATCHES) return REASONS.unrelated;
  const solved = motionFromMatches(camera, candidate.camera, candidate.matches, given);
  const fewest = given ? FEWEST_MATCHES : FEWEST_INLIERS;
  const unexplained = candidate.matches.length < 2 * fewest ? REASONS.unrelated : REASONS.noMotion;
  if (!solved || solved.inliers.length < Math.max(fewest, candidate.matches.length / 2)) return unexplained;
  // Matches alone can mistake a turn for a step, and given poses cannot.
  const motion = given ?? solved.motion;
  const { parallax } = fitPose(projectionOf(camera, { camera: candidate.camera, motion }), solved.inliers);
  if (parallax > camera.width) return unexplained;
  return parallax < LEAST_PARALLAX ? REASONS.tooClose : { ...candidate, ...solved, motion, parallax, given };
}
