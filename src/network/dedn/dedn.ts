// DEDN as its callers see it: small arrays in and out, so no tensor outlives a call.
import type { Photo, Plane } from "../../core/depth-map.ts";
import type { ErrorField } from "../../core/error-field.ts";
import { resizePhoto } from "../../core/resample.ts";
import { giveBack } from "../../core/spare-floats.ts";
import { triangleFilter } from "../../core/triangle-filter.ts";
import { greyOf } from "../../geometry/grey.ts";
import type { Kernels, Maps } from "../kernels/kernels.ts";
import { createPass, type HostMaps, hostMaps } from "../kernels/pass.ts";
import type { PhotoEncoder } from "../photo-encoder.ts";
import type { Weights } from "../safetensors.ts";
import { type Backbone, createBackbone, USUAL_PHOTO } from "./backbone.ts";
import { describeScene } from "./familiarity.ts";
import { FINE_CELLS_PER_TOKEN, gridOf } from "./grid.ts";
import { judgeShape } from "./judge.ts";
import { Layers } from "./layers.ts";
import type { Manifest, Trust } from "./manifest.ts";

/** All that a verdict needs of a photo. It takes about 650 kB. */
export interface PhotoFeatures {
  /** The second opinion, in log depth, as through the lens of the training photos. Its grid is half the verdict's. */
  readonly opinion: Plane;
  /** How far the photo lies from those of training. */
  readonly novelty: number;
  /** What the photo itself suggests of ln(its focal length / that of the training photos). */
  readonly lens: number;
  /** Its brightness, on a grid twice as fine as the verdict's. */
  readonly guide: Plane;
  readonly colours: HostMaps;
  readonly projected: HostMaps;
}

export interface ShapeQuestion {
  /** The prediction in log depth on the verdict's grid, with no holes, less its median. */
  readonly depth: Plane;
  /** Second opinion − prediction, less its median. */
  readonly gap: Float32Array;
  /** From 0 for a photo like those of training, to 1. */
  readonly strangeness: number;
  /** Whether the prediction has no scale of its own, and was laid over the second opinion. */
  readonly laid: boolean;
}

export interface Judgement {
  /** Were the map weak. */
  readonly directed: ErrorField;
  /** The logistic's scale where no direction is claimed. */
  readonly risk: Float32Array;
  /** The probability that the map is no better than the second opinion. */
  readonly weak: number;
  /** The probability that a weak, blurry model made the map. */
  readonly dated: number;
}

export interface Dedn extends Backbone {
  readonly id: string;
  readonly trust: Trust;
  describePhoto(photo: Photo): Promise<PhotoFeatures>;
  judge(features: PhotoFeatures, question: ShapeQuestion): Promise<Judgement>;
}

export function shrinkPhoto(photo: Photo, tokens: number): Pick<PhotoFeatures, "guide" | "colours"> {
  const [grid, finer] = [1, 2].map((times) => gridOf(photo, tokens, times * FINE_CELLS_PER_TOKEN));
  const rgb = resizePhoto(photo, finer);
  const shrunk = { guide: greyOf(rgb, finer), colours: hostMaps(triangleFilter(rgb, finer, grid, 3), grid) };
  giveBack([rgb]);
  return shrunk;
}

export function createDedn(kernels: Kernels, manifest: Manifest, weights: Weights, encoder: PhotoEncoder): Dedn {
  const layers = new Layers(kernels, manifest, weights);
  const backbone = createBackbone(kernels, manifest, layers, encoder, (standard) => describeScene(layers, standard));
  const judging = createPass(kernels, (photo, projected, depth, gap, facts) =>
    judgeShape(layers, photo, projected, depth, gap, facts),
  );
  const usual = (cellsPerToken: number, channels: number): Maps["shape"] => {
    const { width, height } = gridOf(USUAL_PHOTO, manifest.tokens, cellsPerToken);
    return [1, height, width, channels];
  };
  const [colours, plane] = [3, 1].map((channels) => usual(FINE_CELLS_PER_TOKEN, channels));
  const projected = usual(1, manifest.layers["projection.components"]?.shape[3]);
  judging.prepare([colours, projected, plane, plane, [1, 1, 1, 2]]);

  return {
    ...backbone,
    id: manifest.sha256,
    trust: manifest.trust,

    async describePhoto(photo) {
      // The photo is shrunk once the pass is under way, so that a GPU works meanwhile.
      const [{ described, ...read }, shrunk] = await Promise.all([
        backbone.readPhoto(photo),
        Promise.resolve().then(() => shrinkPhoto(photo, manifest.tokens)),
      ]);
      const [[novelty], [lens]] = described;
      return { ...read, ...shrunk, novelty, lens };
    },

    async judge({ colours, projected }, { depth, gap, strangeness, laid }) {
      const facts = hostMaps(Float32Array.of(strangeness, Number(laid)));
      const inputs = [colours, projected, hostMaps(depth.data, depth), hostMaps(gap, depth), facts];
      const [centre, scale, risk, [weak, dated]] = await judging.run(inputs);
      return { directed: { width: depth.width, height: depth.height, centre, scale }, risk, weak, dated };
    },

    dispose() {
      judging.dispose();
      backbone.dispose();
    },
  };
}
