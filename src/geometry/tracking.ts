// Follows a view's corners and edges into its partners, from where a guessed depth and motion put them (Lucas-Kanade).
import type { Plane, Size } from "../core/depth-map.ts";
import { interpolatedAt } from "../core/places.ts";
import { SIGHTING } from "../core/simd/bundle-job.ts";
import { PATCH_PIXELS, PATCH_REACH, Patch, Warp } from "../core/simd/patch-layout.ts";
import { inWorkspace } from "../core/simd/workspace.ts";
import { project } from "./pose-fit.ts";
import { bent, UNBENT } from "./poses/bend.ts";
import { projectionOf, type Rig, type Tracks } from "./poses/bundle.ts";
import type { Spots } from "./spots.ts";

/** Neighbouring pixels share their noise, so a patch counts as so many times fewer. */
const OVERLAP = 8;
/** In working pixels: lenses and shutters bend a photo by about this, however well a patch matches. */
const LEAST_SPREAD = 0.12;
/** Noise alone gives a straight edge this share of its gradients along it, which says nothing. */
const ALONG_EDGES = 0.1;
/** In working pixels each way, and in log depth over those: more than this is an edge, and not a slope. */
const SLOPE = { reach: 3, steepest: 0.1 };

const STEPS = Array.from({ length: 2 * PATCH_REACH + 1 }, (_, k) => k - PATCH_REACH);
const PIXELS = STEPS.flatMap((y) => STEPS.map((x) => ({ x, y }))).filter(
  ({ x, y }) => Math.hypot(x, y) < PATCH_REACH + 0.5,
);
const DISC = Float32Array.of(...PIXELS.map(({ x }) => x), ...PIXELS.map(({ y }) => y));

/** `view` and each of `partners` are a photo's detail, from coarse to fine. `guess` is in log depth. */
export function track(
  spots: Spots,
  view: readonly Plane[],
  partners: readonly (readonly Plane[])[],
  rig: Rig,
  guess: Plane,
): Omit<Tracks, "guess"> {
  const { x, y } = spots;
  const count = x.length;
  const nearness = nearnessAround(spots, rig.camera, guess);
  return inWorkspace(({ loops, place, zeros, floatsAt }) => {
    const disc = place(DISC);
    const levels = view.map(({ width, height, data }) => {
      const [patches, image] = [zeros(count * Patch.Length), place(data)];
      const [fromX, fromY] = [rig.camera.width / width, rig.camera.height / height];
      for (let i = 0, patch = patches; i < count; i++, patch += 4 * Patch.Length)
        loops.cutPatch(patch, disc, image, width, height, (x[i] + 0.5) / fromX - 0.5, (y[i] + 0.5) / fromY - 0.5);
      return { patches, fromX, fromY };
    });
    const sightings = rig.partners.map((partner, k) =>
      inWorkspace(() => {
        const warps = place(warpsInto(partner, rig, spots, nearness));
        for (const [level, { patches, fromX, fromY }] of levels.entries()) {
          const { width, height, data } = partners[k][level];
          const [image, toX, toY] = [place(data), width / partner.camera.width, height / partner.camera.height];
          for (let i = 0; i < count; i++) {
            const patch = patches + 4 * Patch.Length * i;
            loops.followPatch(patch, disc, image, width, height, warps + 4 * Warp.Length * i, fromX, fromY, toX, toY);
          }
        }
        const { patches, fromX, fromY } = levels[levels.length - 1];
        return sightingsOf(floatsAt(warps, count * Warp.Length), floatsAt(patches, count * Patch.Length), fromX, fromY);
      }),
    );
    return { x, y, sightings };
  });
}

/** For each spot: the guessed inverse depth there, one pixel to its right, and one below. */
function nearnessAround({ x, y }: Spots, working: Size, guess: Plane): Float64Array {
  const nearness = new Float64Array(3 * x.length);
  const depthAt = (i: number, dx: number, dy: number) =>
    interpolatedAt(guess, { u: (x[i] + dx + 0.5) / working.width, v: (y[i] + dy + 0.5) / working.height });
  const slope = (change: number) => (Math.abs(change) < SLOPE.steepest ? change / (2 * SLOPE.reach) : 0);
  for (let i = 0; i < x.length; i++) {
    const depth = depthAt(i, 0, 0);
    nearness[3 * i] = Math.exp(-depth);
    nearness[3 * i + 1] = Math.exp(-depth - slope(depthAt(i, SLOPE.reach, 0) - depthAt(i, -SLOPE.reach, 0)));
    nearness[3 * i + 2] = Math.exp(-depth - slope(depthAt(i, 0, SLOPE.reach) - depthAt(i, 0, -SLOPE.reach)));
  }
  return nearness;
}

function warpsInto(partner: Rig["partners"][number], rig: Rig, { x, y }: Spots, nearness: Float64Array): Float32Array {
  const projection = projectionOf(rig.camera, partner);
  const warps = new Float32Array(Warp.Length * x.length);
  for (let i = 0, at = 0; i < x.length; i++, at += Warp.Length) {
    const middle = project(projection, { x: x[i], y: y[i] }, nearness[3 * i]);
    const right = project(projection, { x: x[i] + 1, y: y[i] }, nearness[3 * i + 1]);
    const below = project(projection, { x: x[i], y: y[i] + 1 }, nearness[3 * i + 2]);
    const start = bent(partner.camera, partner.bend ?? UNBENT, middle);
    warps[at + Warp.X] = start.x;
    warps[at + Warp.Y] = start.y;
    warps[at + Warp.Xx] = right.x - middle.x;
    warps[at + Warp.Xy] = below.x - middle.x;
    warps[at + Warp.Yx] = right.y - middle.y;
    warps[at + Warp.Yy] = below.y - middle.y;
  }
  return warps;
}

/** Each match's covariance in its patch's own pixels, carried into the partner's, and then inverted. */
function sightingsOf(warps: Float32Array, patches: Float32Array, fromX: number, fromY: number): Float32Array {
  const sightings = new Float32Array((SIGHTING * warps.length) / Warp.Length).fill(Number.NaN);
  for (
    let at = 0, sums = Patch.Sums, to = 0;
    at < warps.length;
    at += Warp.Length, sums += Patch.Length, to += SIGHTING
  ) {
    const noise = (OVERLAP * warps[at + Warp.Left]) / PATCH_PIXELS;
    if (Number.isNaN(noise)) continue;
    const mean = (patches[sums] + patches[sums + 2]) / 2;
    const half = patches[sums] - mean;
    const root = Math.sqrt(half * half + patches[sums + 1] ** 2);
    const angle = Math.atan2(patches[sums + 1], half) / 2;
    const cos = Math.cos(angle);
    const sin = Math.sin(angle);
    const across = noise / (mean + root);
    const along = noise / Math.max(mean - root - 2 * ALONG_EDGES * mean, 1e-4);
    const acrossX = warps[at + Warp.Xx] * fromX * cos + warps[at + Warp.Xy] * fromY * sin;
    const acrossY = warps[at + Warp.Yx] * fromX * cos + warps[at + Warp.Yy] * fromY * sin;
    const alongX = warps[at + Warp.Xy] * fromY * cos - warps[at + Warp.Xx] * fromX * sin;
    const alongY = warps[at + Warp.Yy] * fromY * cos - warps[at + Warp.Yx] * fromX * sin;
    const xx = LEAST_SPREAD ** 2 + across * acrossX * acrossX + along * alongX * alongX;
    const xy = across * acrossX * acrossY + along * alongX * alongY;
    const yy = LEAST_SPREAD ** 2 + across * acrossY * acrossY + along * alongY * alongY;
    const inverse = 1 / (xx * yy - xy * xy);
    sightings[to] = warps[at + Warp.X];
    sightings[to + 1] = warps[at + Warp.Y];
    sightings[to + 2] = yy * inverse;
    sightings[to + 3] = -xy * inverse;
    sightings[to + 4] = xx * inverse;
  }
  return sightings;
}
