// A partner's motion from its matches and a guess at their depths.
import { seededRandom } from "../../core/random.ts";
import { SIGHTING } from "../../core/simd/bundle-job.ts";
import type { Camera } from "../camera.ts";
import { type MatchAtDepth, missOf } from "../pose-fit.ts";
import { adjust } from "./adjust.ts";
import { projectionOf, startBundle, type Tracks } from "./bundle.ts";
import { type Motion, STILL } from "./motion.ts";

const TRIES = 16;
const SAMPLE = 5;
/** In pixels: a corner is found to within about this, and a match that misses by `INLIER_MISS` is wrong. */
const CORNER_SPREAD = 0.8;
const INLIER_MISS = 2.5;
/** In log depth. A guess that is held this loosely still settles what the matches leave open. */
const DEPTH_SLACK = 0.12;
/** Once so many of the matches fit, no better motion is sought. */
const CLEAR_MAJORITY = 0.8;

export interface MatchedMotion {
  readonly motion: Motion;
  readonly inliers: readonly MatchAtDepth[];
}

/** Each match is a point of its own, which one partner sees. */
export function tracksOf(matches: readonly (readonly MatchAtDepth[])[]): Tracks {
  const all = matches.flat();
  let place = 0;
  return {
    x: Float32Array.from(all, ({ from }) => from.x),
    y: Float32Array.from(all, ({ from }) => from.y),
    guess: Float32Array.from(all, ({ depth }) => Math.log(depth)),
    sightings: matches.map((own) => {
      const sightings = new Float32Array(SIGHTING * all.length).fill(Number.NaN);
      for (const { to } of own)
        sightings.set([to.x, to.y, CORNER_SPREAD ** -2, 0, CORNER_SPREAD ** -2], SIGHTING * place++);
      return sightings;
    }),
  };
}

/** By RANSAC, so that what most of the matches do is taken for the camera's motion, and the rest for moving things. */
export function motionFromMatches(view: Camera, camera: Camera, matches: readonly MatchAtDepth[], start = STILL) {
  const solve = (chosen: readonly MatchAtDepth[], from: Motion, depth: number, lenience: number): MatchedMotion => {
    const tracks = tracksOf([chosen]);
    const rig = { camera: view, partners: [{ camera, motion: from }] };
    const [{ motion }] = adjust(startBundle(rig, tracks), tracks, { depth }, 6, lenience).partners;
    const projection = projectionOf(view, { camera, motion });
    return { motion, inliers: matches.filter((match) => missOf(projection, match) < INLIER_MISS) };
  };
  const random = seededRandom(matches.length);
  let best = solve(matches, start, DEPTH_SLACK / 4, 1e4);
  for (let tries = 0; tries < TRIES && best.inliers.length < CLEAR_MAJORITY * matches.length; tries++) {
    const sample = Array.from({ length: SAMPLE }, () => matches[Math.floor(random() * matches.length)]);
    const tried = solve(sample, start, DEPTH_SLACK / 4, 1e6);
    if (tried.inliers.length > best.inliers.length) best = tried;
  }
  if (best.inliers.length < SAMPLE) return undefined;
  return solve(best.inliers, best.motion, DEPTH_SLACK, 4);
}
