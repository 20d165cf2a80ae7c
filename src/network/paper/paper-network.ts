// DEDN as the paper draws it, and as models/dedn/paper trains it. Arrays go in and out, so no tensor outlives a call.
import * as tf from "@tensorflow/tfjs-core";
import type { Photo, Plane, Size } from "../../core/depth-map.ts";
import { InputError } from "../../core/input-error.ts";
import { resizePhoto } from "../../core/resample.ts";
import { double, TYPICAL_LOG_DEPTH } from "../dedn/layers.ts";
import { Filters } from "../filters.ts";
import type { Kernels, Maps } from "../kernels/kernels.ts";
import { createPass, type HostMaps } from "../kernels/pass.ts";
import { type ModelFiles, readManifest, readWeights } from "../model-files.ts";
import { IMAGENET_DEVIATION, IMAGENET_MEAN } from "../photo-encoder.ts";
import { type PaperManifest, paperManifestSchema, stagesOf } from "./manifest.ts";

const RELU = { activation: "relu" } as const;
const LOG_DEPTH_SPREAD = 0.4;
/** Too near, correct and too far, in that order. */
const CLASSES = 3;

/** Features at each of the decoder's levels, from the finest. They take 1.3 MB. */
export type Levels = readonly HostMaps[];

/** Of too near and too far, at the weights' own threshold. */
export interface ClassProbabilities extends Size {
  readonly under: Float32Array;
  readonly over: Float32Array;
}

export interface PaperNetwork extends Pick<PaperManifest, "threshold" | "step"> {
  readonly id: string;
  readonly square: Size;
  describePhoto(photo: Photo): Promise<Levels>;
  /** The photo's features joined with those of its prediction: log depth on the square, with no holes. */
  describeView(photo: Levels, prediction: Plane): Promise<Levels>;
  judge(view: Levels, partner?: Levels): Promise<ClassProbabilities>;
  dispose(): void;
}

export async function loadPaperNetwork(kernels: Kernels, files: ModelFiles): Promise<PaperNetwork> {
  const manifest = readManifest(paperManifestSchema, files.manifest);
  const weights = await readWeights(files, manifest);
  for (const name of ["decoder.output", "fused_decoder.output"]) {
    if (manifest.layers[name]?.shape[3] !== CLASSES) {
      throw new InputError(`manifest.json: the layer ${name} must give ${CLASSES} classes.`);
    }
  }
  return assemble(kernels, manifest, new Filters(kernels, manifest, weights));
}

function assemble(kernels: Kernels, manifest: PaperManifest, filters: Filters): PaperNetwork {
  const { sha256, size, threshold, step } = manifest;
  const square = { width: size, height: size };
  const stages = stagesOf(manifest);
  // The convolution over both encoders' features is stored as two that add up, so the photo's half runs once.
  const passes = {
    photo: createPass(kernels, (photo) =>
      encode(filters, "photo", stages, photo).map((level, i) => filters.linear(`joins.${i}.photo`, level)),
    ),
    view: createPass(kernels, (depth, ...photo) =>
      encode(filters, "depth", stages, depth).map((level, i) =>
        filters.apply(`joins.${i}.depth`, [level], { residual: photo[i], activation: "leaky" }),
      ),
    ),
    oneView: createPass(kernels, (...levels) => [decode(filters, "decoder", levels)]),
    twoViews: createPass(kernels, (...both) => {
      const view = both.splice(0, both.length / 2);
      const fused = view.map((level, i) => filters.block(`fusion.merges.${i}`, level, both[i]));
      return [decode(filters, "fused_decoder", fused)];
    }),
  };
  const onSquare = (values: Float32Array, side = size): HostMaps => ({
    shape: [1, side, side, values.length / side ** 2],
    values,
  });
  const toLevels = (outputs: Float32Array[]) => outputs.map((values, i) => onSquare(values, size >> (i + 1)));

  return {
    id: sha256,
    threshold,
    step,
    square,

    async describePhoto(photo) {
      const colours = resizePhoto(photo, square).map(
        (level, i) => (level / 255 - IMAGENET_MEAN[i % 3]) / IMAGENET_DEVIATION[i % 3],
      );
      return toLevels(await passes.photo.run([onSquare(colours)]));
    },

    async describeView(photo, prediction) {
      const depth = prediction.data.map((logDepth) => (logDepth - TYPICAL_LOG_DEPTH) / LOG_DEPTH_SPREAD);
      return toLevels(await passes.view.run([onSquare(depth), ...photo]));
    },

    async judge(view, partner) {
      const [logits] = await (partner ? passes.twoViews.run([...view, ...partner]) : passes.oneView.run(view));
      return { ...square, threshold, ...probabilities(logits) };
    },

    dispose() {
      for (const pass of Object.values(passes)) pass.dispose();
      filters.dispose();
    },
  };
}

function decode(filters: Filters, decoder: string, levels: readonly Maps[]): Maps {
  let previous: Maps[] = [];
  for (let i = levels.length - 1; i >= 0; i--) {
    previous = [filters.block(`${decoder}.steps.${i}`, double(tf.concat([levels[i], ...previous], 3)))];
  }
  return filters.linear(`${decoder}.output`, ...previous);
}

/** The three sigmoids, scaled to sum to 1, so that no pixel is flagged both ways. */
function probabilities(logits: Float32Array): Pick<ClassProbabilities, "under" | "over"> {
  const [under, over] = [0, 1].map(() => new Float32Array(logits.length / CLASSES));
  // The floor keeps the sum above 0 where depth far outside the training range drives all three down.
  const sigmoid = (at: number) => 1 / (1 + Math.exp(Math.min(-logits[at], 700)));
  for (let i = 0, at = 0; i < under.length; i++, at += CLASSES) {
    const [near, correct, far] = [sigmoid(at), sigmoid(at + 1), sigmoid(at + 2)];
    under[i] = near / (near + correct + far);
    over[i] = far / (near + correct + far);
  }
  return { under, over };
}

/** A ResNet's features at each level, from half the image's size down. */
function encode(filters: Filters, encoder: string, stages: readonly string[][], image: Maps): Maps[] {
  const levels = [filters.apply(`${encoder}.stem`, [image], RELU)];
  let maps = tf.maxPool(levels[0], 3, 2, 1, "floor");
  for (const blocks of stages) {
    for (const [i, block] of blocks.entries()) maps = bottleneck(filters, `${encoder}.${block}`, maps, i === 0);
    levels.push(maps);
  }
  return levels;
}

function bottleneck(filters: Filters, name: string, maps: Maps, isFirst: boolean): Maps {
  return tf.tidy(() => {
    const residual = isFirst ? filters.linear(`${name}.shortcut`, maps) : maps;
    const mixed = filters.apply(`${name}.mix`, [filters.apply(`${name}.reduce`, [maps], RELU)], RELU);
    return filters.apply(`${name}.expand`, [mixed], { ...RELU, residual });
  });
}
