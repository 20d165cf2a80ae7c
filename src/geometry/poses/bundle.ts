// A view, its partners' motions and the points that they share, as a bundle adjustment holds them.
import type { Camera } from "../camera.ts";
import { invertPose, projectionInto } from "../projection.ts";
import type { Bend } from "./bend.ts";
import { type Motion, STILL } from "./motion.ts";

/** The unknowns that all partners share: the log of the focal length, the lens's centre in pixels, and the logs of the guess's scale and of the relief of its inverse. */
export enum Shared {
  Focal = 0,
  CentreX = 1,
  CentreY = 2,
  Scale = 3,
  Relief = 4,
  Count = 5,
}
const UNCHANGED: readonly number[] = Array(Shared.Count).fill(0);

export interface Rig {
  /** All cameras are at their photos' working sizes. */
  readonly camera: Camera;
  readonly partners: readonly { readonly camera: Camera; readonly motion: Motion; readonly bend?: Bend }[];
}

export interface Tracks {
  /** In the view's pixels. */
  readonly x: Float32Array;
  readonly y: Float32Array;
  /** The guess at each point's log depth. */
  readonly guess: Float32Array;
  readonly sightings: readonly Float32Array[];
}

export interface Bundle extends Rig {
  /** In log depth. */
  readonly depth: Float32Array;
  /** Of each point's log depth, from its sightings alone, were the motions exact. */
  readonly precision: Float32Array;
  /** Each sighting's squared miss, in its own deviations. */
  readonly misses: readonly Float32Array[];
  /** How far each of `Shared` has changed. */
  readonly shared: readonly number[];
}

export function startBundle(rig: Rig, { guess }: Tracks, depth = guess, shared = UNCHANGED): Bundle {
  return { ...rig, depth, precision: new Float32Array(guess.length), misses: [], shared };
}

/** Takes (x, y, 1, 1/z) in the view to homogeneous pixels of a partner. */
export function projectionOf(camera: Camera, partner: Rig["partners"][number]): readonly number[] {
  return projectionInto({ ...camera, pose: STILL }, { ...partner.camera, pose: invertPose(partner.motion) });
}
