// Finds the points that two photos share.
import type { Photo, Plane } from "../../core/depth-map.ts";
import { sizeWith } from "../detail.ts";
import { greyPlane } from "../grey.ts";
import { windowMean } from "../sweep/cell-filters.ts";
import { findCorners, type ImagePoint } from "./corners.ts";
import { describeCorners, PATCH_RADIUS, pairDescriptors } from "./descriptors.ts";

/** One point of the scene in both images. */
export interface Match {
  readonly from: ImagePoint;
  readonly to: ImagePoint;
}

/** Two photos that share fewer are taken for unrelated. */
export const FEWEST_MATCHES = 8;

/** Photos are matched at about the plane sweep's size, so a pixel here means what it does there. */
const WORKING_PIXELS = 320 * 240;
/** Upright descriptors tell corners apart best, so other rolls of the camera are tried only when those fail. */
const TURNS = [0, 20, -20, 40, -40].map((degrees) => (degrees * Math.PI) / 180);
const PLENTY = 25;
/** A true match has others within this many pixels that move with it. */
const NEIGHBOURHOOD = 60;
const SUPPORTERS = 2;

export function workingImage(photo: Photo): Plane {
  const size = sizeWith(photo, WORKING_PIXELS);
  return { ...size, data: windowMean(greyPlane(photo, size).data, size) };
}

export interface Corners {
  readonly image: Plane;
  readonly points: readonly ImagePoint[];
  /** Their descriptors for each of the turns that has been tried. */
  readonly described: Int32Array[];
}

export function cornersOf(image: Plane): Corners {
  const points = findCorners(image, PATCH_RADIUS);
  return { image, points, described: [describeCorners(image, points, 0)] };
}

export function findMatches(view: Plane, partner: Plane): Match[] {
  return matchCorners(cornersOf(view), cornersOf(partner));
}

/** Matches corners by their looks alone, so that the result can judge a pose. */
export function matchCorners(view: Corners, partner: Corners): Match[] {
  const [from, to] = [view.points, partner.points];
  let best: Match[] = [];
  for (const [k, turn] of TURNS.entries()) {
    partner.described[k] ??= describeCorners(partner.image, to, turn);
    const pairs = pairDescriptors(view.described[0], partner.described[k]);
    const matches = supported(
      pairs.map(([i, j]) => ({ from: from[i], to: to[j] })),
      turn,
    );
    if (matches.length > best.length) best = matches;
    if (best.length >= PLENTY) break;
  }
  return best;
}

function supported(matches: readonly Match[], turn: number): Match[] {
  const [cos, sin] = [Math.cos(turn), Math.sin(turn)];
  const movesWith = (a: Match, b: Match) => {
    const dx = b.from.x - a.from.x;
    const dy = b.from.y - a.from.y;
    if (a === b || dx * dx + dy * dy > NEIGHBOURHOOD ** 2) return false;
    const slip = Math.hypot(b.to.x - a.to.x - (cos * dx - sin * dy), b.to.y - a.to.y - (sin * dx + cos * dy));
    return slip < 2 + 0.25 * Math.hypot(dx, dy);
  };
  return matches.filter((a) => {
    let supporters = 0;
    return matches.some((b) => movesWith(a, b) && ++supporters === SUPPORTERS);
  });
}
