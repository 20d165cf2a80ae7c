// The normal equations of a bundle's sightings, with the points' depths taken out by Schur's complement.
import { BUNDLE_ROOM, BundleJob, LENS_UNKNOWNS } from "../../core/simd/bundle-job.ts";
import { inWorkspace } from "../../core/simd/workspace.ts";
import type { Camera } from "../camera.ts";
import { readoutAt, UNBENT } from "./bend.ts";
import { type Bundle, type Rig, Shared, type Tracks } from "./bundle.ts";

/** The unknowns start with the bundle's shared ones. Each partner's turn, step and bend follow. */
export const OWN = { unbent: 6, bent: 9 };

/** A point this far from its guess, in log depth, is pulled toward it half as hard. */
const OTHER_SURFACE = 0.1;
/** Of the guess's typical inverse depth. A shift puts nothing further than this. */
const FURTHEST = 0.1;

export interface Equations {
  /** Its lower half. */
  readonly normal: Float64Array;
  readonly gradient: Float64Array;
  /** For each point: a row of how its depth is tied to the unknowns, and its own equation. */
  readonly couplings: Float64Array;
  readonly depthNormal: Float64Array;
  readonly depthGradient: Float64Array;
  readonly precision: Float32Array;
  readonly misses: readonly Float32Array[];
}

/** A sighting whose squared miss is `halving` counts half (Cauchy's loss). Each depth may stray by `slack` from its guess. */
export function equationsOf(bundle: Bundle, tracks: Tracks, own: number, halving: number, slack: number): Equations {
  const count = bundle.depth.length;
  const size = Shared.Count + own * bundle.partners.length;
  return inWorkspace(({ loops, place, zeros, jobOf, floatsAt, doublesAt }) => {
    const lengths = [size * size, size, count * size, count, count];
    const sums = lengths.map((length) => zeros(2 * length));
    const all = {
      [BundleJob.Points]: count,
      [BundleJob.Unknowns]: size,
      [BundleJob.Moving]: LENS_UNKNOWNS + own,
      [BundleJob.X]: place(tracks.x),
      [BundleJob.Y]: place(tracks.y),
      [BundleJob.Nearness]: place(bundle.depth.map((depth) => Math.exp(-depth))),
      [BundleJob.Normal]: sums[0],
      [BundleJob.Gradient]: sums[1],
      [BundleJob.Couplings]: sums[2],
      [BundleJob.DepthNormal]: sums[3],
      [BundleJob.DepthGradient]: sums[4],
      [BundleJob.Precision]: zeros(count),
    };
    const misses = bundle.partners.map((partner, k) => {
      const missed = place(new Float32Array(count).fill(Number.NaN));
      loops.addSightings(
        jobOf({
          ...all,
          [BundleJob.FirstOwn]: Shared.Count + own * k,
          [BundleJob.Sightings]: place(tracks.sightings[k]),
          [BundleJob.Pair]: place(pairOf(bundle.camera, partner, halving)),
          [BundleJob.Room]: zeros(BUNDLE_ROOM),
          [BundleJob.Misses]: missed,
        }),
      );
      return floatsAt(missed, count).slice();
    });
    const precision = floatsAt(all[BundleJob.Precision], count).slice();
    const job = jobOf(all);
    const views = sums.map((address, k) => doublesAt(address, lengths[k]));
    const named = ([normal, gradient, couplings, depthNormal, depthGradient]: readonly Float64Array[]) => {
      return { normal, gradient, couplings, depthNormal, depthGradient, precision, misses };
    };
    addGuesses(named(views), bundle, tracks.guess, slack);
    loops.takeOutDepths(job);
    return named(views.map((view) => view.slice()));
  });
}

/** In the order of `Pair`. */
function pairOf(view: Camera, { camera, motion, bend = UNBENT }: Rig["partners"][number], halving: number) {
  const lenses = [view, camera].flatMap(({ fx, fy, cx, cy }) => [fx, fy, cx, cy]);
  const first = readoutAt(camera, 0, 0);
  const readout = [first, readoutAt(camera, 1, 0) - first, readoutAt(camera, 0, 1) - first];
  return Float64Array.of(...motion.slice(0, 12), ...bend, ...lenses, ...readout, halving);
}

function addGuesses(equations: Equations, { depth, shared }: Bundle, guess: Float32Array, slack: number): void {
  const { normal, gradient, couplings, depthNormal, depthGradient, precision } = equations;
  const size = gradient.length;
  const middle = guess.reduce((sum, own) => sum + own, 0) / guess.length;
  const relief = Math.exp(shared[Shared.Relief]);
  for (let i = 0; i < guess.length; i++) {
    const near = Math.max(1 + relief * Math.expm1(middle - guess[i]), FURTHEST);
    const byRelief = near > FURTHEST ? 1 / near - 1 : 0;
    const miss = middle - Math.log(near) + shared[Shared.Scale] - depth[i];
    // A spot on an edge may lie on the other surface than was guessed.
    const pull = 1 / (slack ** 2 * (1 + (miss / OTHER_SURFACE) ** 2));
    depthNormal[i] = precision[i] + pull;
    depthGradient[i] += pull * miss;
    couplings[i * size + Shared.Scale] = -pull;
    couplings[i * size + Shared.Relief] = -pull * byRelief;
    gradient[Shared.Scale] -= pull * miss;
    gradient[Shared.Relief] -= pull * miss * byRelief;
    normal[Shared.Scale * size + Shared.Scale] += pull;
    normal[Shared.Relief * size + Shared.Scale] += pull * byRelief;
    normal[Shared.Relief * size + Shared.Relief] += pull * byRelief * byRelief;
  }
}
