// The depth that the photo alone suggests, and how far this scene and this lens let it be believed.
import { scaledAndShifted } from "../core/add-maps.ts";
import type { Plane } from "../core/depth-map.ts";
import { mix, ramp } from "../core/ramp.ts";
import type { PhotoFeatures } from "../network/dedn/dedn.ts";
import type { Trust } from "../network/dedn/manifest.ts";
import type { View } from "./view.ts";

/** The focal length of the training photos, over the square root of their area. */
export const USUAL_FOCAL_LENGTH = 1.07;
/** Of a known lens's effect on the scale, the share that stays in doubt. */
const LENS_DOUBT = 0.25;

export interface Belief {
  /** 1 where it may give a direction, and 0 where it may not. The predicted depth has no part in this. */
  readonly familiarity: number;
  /** Of the error in its scale. */
  readonly spread: number;
}

export interface SecondOpinion extends Belief {
  /** In log depth, on a grid half as fine as the verdict's. */
  readonly depth: Plane;
  /** From 0 for a photo like those of training, to 1. */
  readonly strangeness: number;
  /** 1 for a scene like those of training, whatever the lens, and 0 for one unlike them. */
  readonly knownScene: number;
  /** It still beats a plainly dated map in odd rooms and close-ups, as far as training saw any. */
  readonly overDated: Belief;
}

/** ln(focal length / the usual one), where a camera or EXIF gives it. */
export function knownLens({ camera, focalLength, photo }: Pick<View, "camera" | "focalLength" | "photo">) {
  const relative = camera
    ? Math.sqrt((camera.fx * camera.fy) / (camera.width * camera.height))
    : focalLength && focalLength / Math.sqrt(photo.width * photo.height);
  return relative ? Math.log(relative / USUAL_FOCAL_LENGTH) : undefined;
}

/** It judges distance by apparent size, so through a longer lens everything lies further than it seems. */
export function secondOpinionOf(features: PhotoFeatures, view: View, trust: Trust): SecondOpinion {
  const { opinion, novelty } = features;
  const lens = knownLens(view);
  const strangeness = ramp(novelty, trust.strange);
  const knownScene = 1 - ramp(novelty, trust.unfamiliar);
  const oddLens =
    lens === undefined
      ? Math.max(1 - ramp(features.lens, trust.looksWide), ramp(features.lens, trust.unfamiliarLens))
      : ramp(Math.abs(lens), trust.unfamiliarLens);
  const { usual, strange, unfamiliar } = trust.opinionSpread;
  const beliefIn = (scene: number): Belief => {
    const familiarity = scene * (1 - oddLens);
    const ofScene = mix(unfamiliar, mix(usual, strange, strangeness ** 2), familiarity);
    return { familiarity, spread: Math.hypot(ofScene, LENS_DOUBT * (lens ?? 0)) };
  };
  const [rarestRoom, strangest] = [trust.unfamiliar[1], trust.strange[1]];
  const overDated = beliefIn(strangest > rarestRoom ? 1 - ramp(novelty, [rarestRoom, strangest]) : knownScene);
  const longer = lens ?? Math.max(features.lens - trust.looksLong, 0);
  return { depth: shifted(opinion, longer), strangeness, knownScene, overDated, ...beliefIn(knownScene) };
}

export function shifted(logDepth: Plane, by: number): Plane {
  return { ...logDepth, data: scaledAndShifted(logDepth.data, 1, by) };
}

export function inMetres(logDepth: Plane): Plane {
  const data = logDepth.data.slice();
  for (let i = 0; i < data.length; i++) data[i] = Math.exp(data[i]);
  return { ...logDepth, data };
}
