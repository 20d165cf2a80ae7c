// Chooses the partners that together tell most about the whole frame.
import type { Plane } from "../../core/depth-map.ts";
import { centreOf, valueAt } from "../../core/places.ts";
import type { Camera } from "../../geometry/camera.ts";
import { project } from "../../geometry/pose-fit.ts";
import { projectionOf } from "../../geometry/poses/bundle.ts";
import type { Partner } from "./partners.ts";

/** So many places each way stand for the frame. */
const PROBES = 12;
/** In working pixels. With the first, a partner halves a place's variance. More than the second gains no more than the change in looks loses. */
const PARALLAX = { halving: 9, best: 27 };
/** With fewer matches the motion is in doubt, or the photo is blurred. */
const PLENTY_OF_INLIERS = 150;

/** Each in turn is the one that takes most off the doubt that those before it leave. `guess` is the view's log depth. */
export function choosePartners(camera: Camera, solved: readonly Partner[], guess: Plane, most: number): Partner[] {
  const left = solved.map((partner) => ({ partner, tells: precisionsOf(camera, partner, guess) }));
  const known = new Float32Array(PROBES ** 2).fill(1);
  const doubtWith = (tells: Float32Array) => known.reduce((sum, own, i) => sum + 1 / Math.sqrt(own + tells[i]), 0);
  const chosen: Partner[] = [];
  while (chosen.length < most && left.length > 0) {
    const doubts = left.map(({ tells }) => doubtWith(tells));
    const [{ partner, tells }] = left.splice(doubts.indexOf(Math.min(...doubts)), 1);
    for (let i = 0; i < known.length; i++) known[i] += tells[i];
    chosen.push(partner);
  }
  return chosen;
}

/** For each place, as a multiple of what was known before. 0 where it is out of the partner's sight. */
function precisionsOf(camera: Camera, partner: Partner, guess: Plane): Float32Array {
  const projection = projectionOf(camera, partner);
  const { width, height } = partner.camera;
  const quality = Math.min(partner.inliers.length / PLENTY_OF_INLIERS, 1) ** 2;
  return Float32Array.from({ length: PROBES ** 2 }, (_, i) => {
    const { u, v } = centreOf({ width: PROBES, height: PROBES }, i);
    const from = { x: u * camera.width, y: v * camera.height };
    const nearness = Math.exp(-valueAt(guess, { u, v }));
    const [at, far] = [project(projection, from, nearness), project(projection, from, 0)];
    if (!(at.x > 0 && at.y > 0 && at.x < width && at.y < height)) return 0;
    return quality * (Math.min(Math.hypot(at.x - far.x, at.y - far.y), PARALLAX.best) / PARALLAX.halving) ** 2;
  });
}
