import * as tf from "@tensorflow/tfjs-core";
import { type Camera, resizeCamera } from "../../depth/camera.ts";
import type { Photo, Plane, Size } from "../../depth/depth-map.ts";
import { resizeBilinear } from "../../depth/resample.ts";
import { greyPlane } from "./grey.ts";
import { isPosed, type PosedCamera, projectionInto } from "./projection.ts";
import { matchScores, summarise } from "./sweep/scores.ts";
import { OFFSETS, PIXELS_PER_CELL } from "./sweep/settings.ts";
import { warpMoments } from "./sweep/warp.ts";
import { warpMomentsOnGpu } from "./sweep/warp-webgpu.ts";

export interface SweepView {
  readonly grey: Plane;
  readonly camera: PosedCamera;
}

/** `cells` is the network's grid for this photo. */
export function sweepView(photo: Photo, camera: Camera, cells: Size): SweepView {
  const size = { width: cells.width * PIXELS_PER_CELL, height: cells.height * PIXELS_PER_CELL };
  const resized = resizeCamera(camera, size);
  if (!isPosed(resized)) throw new Error("The plane sweep needs a pose.");
  return { grey: greyPlane(photo, size), camera: resized };
}

/**
 * How far the partners say that a guess is off, as cells × SWEEP_CHANNELS.
 * The guess is log depth on the view's grid, with no NaN.
 */
export async function sweep(view: SweepView, partners: readonly SweepView[], guess: Plane): Promise<Float32Array> {
  const inverseDepth = resizeBilinear(guess, view.grey).data.map((logDepth) => Math.exp(-logDepth));
  const warp = tf.getBackend() === "webgpu" ? warpMomentsOnGpu : warpMoments;
  const mean = new Float32Array(guess.data.length * OFFSETS.length);
  for (const partner of partners) {
    const projection = projectionInto(view.camera, partner.camera);
    const moments = await warp({ view: view.grey, partner: partner.grey, inverseDepth, projection });
    const scores = matchScores(view.grey, moments, guess);
    for (let i = 0; i < mean.length; i++) mean[i] += scores[i] / partners.length;
  }
  return summarise(mean, guess);
}
