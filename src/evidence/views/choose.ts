// Chooses the partners that together tell most about the whole frame.
import type { Plane } from "../../core/depth-map.ts";
import { centreOf, valueAt } from "../../core/places.ts";
import { mix } from "../../core/ramp.ts";
import type { Camera } from "../../geometry/camera.ts";
import { project } from "../../geometry/pose-fit.ts";
import { projectionOf } from "../../geometry/poses/bundle.ts";
import type { Partner } from "./partners.ts";

/** So many places each way stand for the frame. */
const PROBES = 12;
/** In working pixels. With the first, a partner halves a place's variance. More than the second gains no more than the change in looks loses. */
const PARALLAX = { halving: 9, best: 27 };
/** With fewer matches the motion is in doubt, or the photo is blurred, and the partner may tell nothing. */
const PLENTY_OF_INLIERS = 150;
/** A dated map starts with so many times the doubt, so that seeing a place at all counts for more than seeing it well. */
const DATED_DOUBT = 2;

/** Each in turn is the one that takes most off the doubt that those before it leave. `guess` is the view's log depth. */
export function choosePartners(
  camera: Camera,
  solved: readonly Partner[],
  guess: Plane,
  most: number,
  dated = 0,
): Partner[] {
  const left = solved.map((partner) => ({ partner, tells: precisionsOf(camera, partner, guess) }));
  let doubts = new Float32Array(PROBES ** 2).fill(mix(1, DATED_DOUBT, dated));
  const chosen: Partner[] = [];
  while (chosen.length < most && left.length > 0) {
    const after = left.map(({ partner, tells }) => {
      const chance = Math.sqrt(Math.min(partner.inliers.length / PLENTY_OF_INLIERS, 1));
      return doubts.map((doubt, i) => mix(doubt, 1 / Math.sqrt(doubt ** -2 + tells[i]), chance));
    });
    const totals = after.map((own) => own.reduce((sum, doubt) => sum + doubt));
    const best = totals.indexOf(Math.min(...totals));
    doubts = after[best];
    chosen.push(left.splice(best, 1)[0].partner);
  }
  return chosen;
}

/** For each place, as a multiple of what is known of a current model's map. 0 where it is out of the partner's sight. */
function precisionsOf(camera: Camera, partner: Partner, guess: Plane): Float32Array {
  const projection = projectionOf(camera, partner);
  const { width, height } = partner.camera;
  return Float32Array.from({ length: PROBES ** 2 }, (_, i) => {
    const { u, v } = centreOf({ width: PROBES, height: PROBES }, i);
    const from = { x: u * camera.width, y: v * camera.height };
    const nearness = Math.exp(-valueAt(guess, { u, v }));
    const [at, far] = [project(projection, from, nearness), project(projection, from, 0)];
    if (!(at.x > 0 && at.y > 0 && at.x < width && at.y < height)) return 0;
    return (Math.min(Math.hypot(at.x - far.x, at.y - far.y), PARALLAX.best) / PARALLAX.halving) ** 2;
  });
}
