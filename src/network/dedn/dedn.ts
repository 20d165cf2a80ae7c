// DEDN as its callers see it: small arrays in and out, so no tensor outlives a call.
import * as tf from "@tensorflow/tfjs-core";
import type { Photo, Plane, Size } from "../../depth/depth-map.ts";
import type { ErrorField } from "../../depth/error-field.ts";
import { InputError } from "../../depth/input-error.ts";
import { resizePhoto } from "../../depth/resample.ts";
import type { Kernels, Maps } from "../kernels/kernels.ts";
import { type ModelFiles, readManifest, readWeights } from "../model-files.ts";
import { createPhotoEncoder, type PhotoEncoder } from "../photo-encoder.ts";
import { readSafetensors } from "../safetensors.ts";
import type { Belief } from "./belief.ts";
import { CELLS_PER_TOKEN, tokenGrid } from "./grid.ts";
import { Layers } from "./layers.ts";
import { type Manifest, manifestSchema } from "./manifest.ts";
import { secondOpinion } from "./second-opinion.ts";
import { fuseSweeps } from "./sweep-fusion.ts";
import { judgeView, type ViewInput } from "./u-net.ts";

/** All that the network needs of a photo. It takes about 160 kB. */
export interface PhotoFeatures {
  readonly colours: Float32Array;
  readonly projected: Float32Array;
  /** The second opinion, in log depth. Its size is the grid's. */
  readonly opinion: Plane;
}

export interface GridView {
  readonly features: PhotoFeatures;
  /** The original prediction, in log depth on the grid, with no holes. */
  readonly prediction: Plane;
  /** How far correction has moved it. */
  readonly shift?: Float32Array;
}

export interface GridPartner extends GridView {
  /** How much further its second opinion puts the same points, in log depth, beyond the camera's own motion. */
  readonly difference: number;
}

export interface Sweeps {
  readonly aroundPrediction: Float32Array;
  readonly aroundOpinion: Float32Array;
}

export interface Dedn {
  readonly id: string;
  describePhoto(photo: Photo): Promise<PhotoFeatures>;
  /** The errors of the original prediction, whatever its shift. */
  judge(view: GridView, partners: readonly GridPartner[]): Promise<ErrorField>;
  addSweeps(view: GridView, prior: ErrorField, sweeps: Sweeps): Promise<ErrorField>;
  dispose(): void;
}

export async function loadDedn(kernels: Kernels, files: ModelFiles): Promise<Dedn> {
  const manifest = readManifest(manifestSchema, files.manifest);
  if (!files.encoder) throw new InputError("model.safetensors: these weights need the photo encoder.");
  const layers = new Layers(kernels, manifest, readWeights(files.weights, manifest));
  try {
    const encoder = createPhotoEncoder(
      kernels,
      manifest.photoEncoder,
      readSafetensors(files.encoder, "model.safetensors"),
    );
    return assemble(manifest, layers, encoder);
  } catch (error) {
    layers.dispose();
    throw error;
  }
}

function assemble(manifest: Manifest, layers: Layers, encoder: PhotoEncoder): Dedn {
  return {
    id: manifest.sha256,

    async describePhoto(photo) {
      const tokens = tokenGrid(photo, manifest.tokens);
      const grid = { width: tokens.columns * CELLS_PER_TOKEN, height: tokens.rows * CELLS_PER_TOKEN };
      const [opinion, projected] = await compute(() => {
        const patches = tf.concat(encoder.encode(photo, tokens), 3);
        return [secondOpinion(layers, manifest.heads, patches), layers.linear("projection.components", patches)];
      });
      return { colours: resizePhoto(photo, grid), projected, opinion: { ...grid, data: opinion } };
    },

    judge: (view, partners) =>
      computeField(view.prediction, () =>
        judgeView(
          layers,
          upload(view),
          partners.map((partner) => ({ ...upload(partner), difference: partner.difference })),
        ),
      ),

    addSweeps: ({ features, prediction: grid }, prior, { aroundPrediction, aroundOpinion }) =>
      computeField(grid, () => {
        const belief = { centre: toMaps(prior.centre, grid), scale: toMaps(prior.scale, grid) };
        const gap = tf.sub<Maps>(toMaps(features.opinion.data, grid), toMaps(grid.data, grid));
        return fuseSweeps(layers, belief, gap, toMaps(aroundPrediction, grid), toMaps(aroundOpinion, grid));
      }),

    dispose() {
      layers.dispose();
      encoder.dispose();
    },
  };
}

function upload({ features, prediction: grid, shift }: GridView): ViewInput {
  const tokens = { width: grid.width / CELLS_PER_TOKEN, height: grid.height / CELLS_PER_TOKEN };
  return {
    photo: toMaps(features.colours, grid),
    projected: toMaps(features.projected, tokens),
    opinion: toMaps(features.opinion.data, grid),
    prediction: toMaps(grid.data, grid),
    shift: toMaps(shift ?? new Float32Array(grid.data.length), grid),
  };
}

function toMaps(values: Float32Array, { width, height }: Size): Maps {
  return tf.tensor4d(values, [1, height, width, values.length / (width * height)]);
}

async function computeField({ width, height }: Size, run: () => Belief): Promise<ErrorField> {
  const [centre, scale] = await compute(() => {
    const belief = run();
    return [belief.centre, belief.scale];
  });
  return { width, height, centre, scale };
}

async function compute(run: () => Maps[]): Promise<Float32Array[]> {
  const outputs = tf.tidy(run);
  try {
    return await Promise.all(outputs.map((output) => output.data<"float32">()));
  } finally {
    tf.dispose(outputs);
  }
}
