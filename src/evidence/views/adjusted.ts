// From partners with rough motions to adjusted ones: adjust on the matches, track many more spots, and adjust again.
import type { Plane } from "../../core/depth-map.ts";
import { median } from "../../core/median.ts";
import { cellAt, interpolatedAt } from "../../core/places.ts";
import { mix } from "../../core/ramp.ts";
import { SIGHTING } from "../../core/simd/bundle-job.ts";
import type { Camera } from "../../geometry/camera.ts";
import { missOf } from "../../geometry/pose-fit.ts";
import { adjust, appraise, type GivenMotion, type Slack } from "../../geometry/poses/adjust.ts";
import { type Bundle, projectionOf, startBundle, type Tracks } from "../../geometry/poses/bundle.ts";
import { tracksOf } from "../../geometry/poses/from-matches.ts";
import { findSpots } from "../../geometry/spots.ts";
import { track } from "../../geometry/tracking.ts";
import type { Inquiry } from "../evidence.ts";
import { addFound, type Carrying, type FoundDepths, laidOn, movedToward, nothingFound } from "./found.ts";
import type { Partner } from "./partners.ts";

/** In log depth. A guess errs alike at many points, so each of a thousand tracks may lean on it only lightly. */
const DEPTH_SLACK = { matches: 0.12, tracks: { current: 0.25, dated: 1 } };
/** Of the log of an inverse map's relief, which its shift leaves open. A current model's metric map has little. */
const SHIFT_SLACK = { metric: 0.07, familiar: 0.4, unfamiliar: 1 };
/** Of the focal length's log. */
const FOCAL_SLACK = { camera: 0.01, exif: 0.05, guessed: 0.2 };
/** In working pixels. Few lenses are centred better than this. Given poses hold only for the centre that came with them. */
const CENTRE_SLACK = 3;
/** In working pixels, until the tracks show how much the photos are bent. */
const FIRST_BEND = 0.5;
/** In cells: how far the tracks' depths are carried, and then what that leaves of them. */
const GUESS_REACHES = [24, 8];
/** Real tracks err by more than their patches' noise tells. */
const TRACK_VARIANCE = 2;
const WIDEST_SPREAD = 0.2;
/** In working pixels. Smaller misses are mostly the tracks' own. Were the pose blamed, the pull toward the guess would turn it. */
const TRACKS_MISS = 0.3;
/** A sighting's squared miss, in its own deviations. */
const HELD_MISS = 5;

const COARSE_PIXELS = 160 * 120;
/** The finest level has a quarter of the photo's pixels or more, within these, and more where there are few partners. */
const FINE_PIXELS = [320 * 240, 640 * 480] as const;

export interface Adjusted {
  readonly bundle: Bundle;
  readonly tracked: FoundDepths;
  /** The log depth that the tracks suggest. */
  readonly guess: Plane;
  /** The detail of the view and then of each partner, each from coarse to fine. */
  readonly levels: readonly (readonly Plane[])[];
  /** How many corners were found again where the poses put them. Only they can show that the poses hold. */
  readonly corners: number;
  /** In working pixels: the longest parallax, how far the photos are bent, and how far the given poses miss. */
  readonly parallax: number;
  readonly bend: number;
  readonly givenMiss: number;
  /** In log depth: how far the doubt about the motions bends all depths together. */
  readonly looseness: number;
  /** The share of the sightings that lie where the motions put them. */
  readonly held: number;
}

/** `prior` is the log depth that is believed so far. */
export function adjustViews(
  inquiry: Inquiry,
  carrying: Carrying,
  camera: Camera,
  partners: readonly Partner[],
  prior: Plane,
): Adjusted {
  const { view, scene } = inquiry;
  const guessBy = (found: FoundDepths) => movedToward(found, laidOn(found, prior), GUESS_REACHES, carrying);
  const posed = partners.some(({ given }) => given);
  const open = mix(SHIFT_SLACK.unfamiliar, SHIFT_SLACK.familiar, inquiry.opinion.knownScene);
  const slack = {
    centre: posed ? 0 : CENTRE_SLACK,
    scale: posed ? 1 : 0,
    shift: mix(SHIFT_SLACK.metric, open, inquiry.laid || posed ? 1 : carrying.dated),
    focal: FOCAL_SLACK[view.camera ? "camera" : view.focalLength ? "exif" : "guessed"],
  };
  const trusted = (start: Bundle, tracks: Tracks) =>
    partners.map(({ given }, k) => given && trustIn(given, start, k, tracks));
  const refine = (start: Bundle, tracks: Tracks, own: Slack, rounds: number, lenience = 1) =>
    adjust(start, tracks, { ...slack, ...own, given: trusted(start, tracks) }, rounds, lenience);

  const matched = tracksOf(partners.map(({ inliers }) => inliers));
  let bundle = refine(
    startBundle({ camera, partners }, matched),
    matched,
    { depth: DEPTH_SLACK.matches, bend: FIRST_BEND },
    4,
    10,
  );
  const rough = guessBy(foundBy(bundle, matched, prior));

  const area = view.photo.width * view.photo.height;
  const [fewest, most] = FINE_PIXELS;
  const fine = Math.min(Math.max(area / 4, fewest, most / partners.length), most, area);
  const sizes = fine > 2 * fewest ? [COARSE_PIXELS, fewest, fine] : [Math.min(COARSE_PIXELS, fine / 2), fine];
  const levels = [view, ...partners.map((partner) => partner.view)].map((one) =>
    sizes.map((pixels) => scene.detail(one, pixels)),
  );
  const spots = findSpots(levels[0][sizes.length - 1], camera);
  const atSpots = (plane: Plane) =>
    spots.x.map((x, i) =>
      interpolatedAt(plane, { u: (x + 0.5) / camera.width, v: (spots.y[i] + 0.5) / camera.height }),
    );
  const depth = mix(DEPTH_SLACK.tracks.current, DEPTH_SLACK.tracks.dated, carrying.dated);
  const guessed = atSpots(prior);
  const retrack = (start: Bundle, guess: Plane) => {
    const tracks = { ...track(spots, levels[0], levels.slice(1), start, guess), guess: guessed };
    const begun = startBundle(start, tracks, atSpots(guess), start.shared);
    return { tracks, bundle: refine(begun, tracks, { depth, bend: FIRST_BEND }, 4, 10) };
  };
  const first = retrack(bundle, rough);
  // Tracks reach only so far from the guess, so a better guess finds more of them.
  const tracked = retrack(first.bundle, guessBy(foundBy(first.bundle, first.tracks, prior)));
  const { tracks } = tracked;
  const { bend, looseness } = appraise(tracked.bundle, tracks, {
    ...slack,
    depth,
    given: trusted(tracked.bundle, tracks),
  });
  bundle = refine(tracked.bundle, tracks, { depth, bend }, 5);

  const found = foundBy(bundle, tracks, prior);
  const { misses } = bundle;
  const isHeld = (i: number) => tracks.sightings.some((seen, k) => misses[k][i] < HELD_MISS && isCorner(seen, i));
  const givenMisses = trusted(bundle, tracks).flatMap((given) => given?.miss ?? []);
  return {
    bundle,
    tracked: found,
    guess: guessBy(found),
    levels,
    corners: spots.x.filter((_, i) => isHeld(i)).length,
    bend,
    looseness,
    parallax: Math.max(...partners.map(({ parallax }) => parallax)),
    held: heldShare(bundle),
    givenMiss: median(Float32Array.from(givenMisses)),
  };
}

/** A given pose is believed to be off by as much as the sightings show it to be. */
function trustIn(
  motion: GivenMotion["motion"],
  { camera, partners, depth }: Bundle,
  k: number,
  tracks: Tracks,
): GivenMotion & { miss: number } {
  const projection = projectionOf(camera, { ...partners[k], motion });
  const seen = tracks.sightings[k];
  const misses = depth.map((logDepth, i) => {
    if (!isCorner(seen, i)) return Number.NaN;
    const to = { x: seen[SIGHTING * i], y: seen[SIGHTING * i + 1] };
    return missOf(projection, { from: { x: tracks.x[i], y: tracks.y[i] }, to, depth: Math.exp(logDepth) });
  });
  const miss = median(misses.filter(Number.isFinite)) || 1;
  const turn = miss ** 2 / (miss + TRACKS_MISS) / camera.fx;
  return { motion, miss, turn, step: (turn * Math.exp(median(depth))) / 2 };
}

function heldShare({ misses }: Bundle): number {
  const count = (most: number) => misses.reduce((sum, own) => sum + own.filter((miss) => miss < most).length, 0);
  return count(HELD_MISS) / Math.max(count(Number.POSITIVE_INFINITY), 1);
}

function isCorner(sightings: Float32Array, point: number): boolean {
  const at = SIGHTING * point;
  return (
    sightings[at + 2] * sightings[at + 4] - sightings[at + 3] ** 2 > 0.1 * (sightings[at + 2] + sightings[at + 4]) ** 2
  );
}

function foundBy({ camera, depth, precision, misses }: Bundle, { x, y }: Tracks, grid: Plane): FoundDepths {
  const found = nothingFound(grid);
  for (let i = 0; i < depth.length; i++) {
    const variance = TRACK_VARIANCE / precision[i];
    if (!(variance < WIDEST_SPREAD ** 2) || !misses.some((miss) => miss[i] < HELD_MISS)) continue;
    const cell = cellAt(grid, { u: (x[i] + 0.5) / camera.width, v: (y[i] + 0.5) / camera.height });
    addFound(found, grid, cell, depth[i], variance);
  }
  return found;
}
