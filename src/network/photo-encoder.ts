import * as tf from "@tensorflow/tfjs-core";
import { z } from "zod";
import type { Photo } from "../depth/depth-map.ts";
import { resizePhoto } from "../depth/resample.ts";
import { resizePositions, type TokenGrid } from "./position-embedding.ts";
import type { Weights } from "./safetensors.ts";
import { applyLayer, applyLinear, foldLinear, loadLayer, standardise } from "./transformer-layer.ts";

const positive = z.int().positive();

export const photoEncoderSchema = z
  .object({
    width: positive,
    layers: positive,
    heads: positive,
    patch: positive,
    /** The layers whose outputs are returned, counted from 1. */
    taps: z.array(positive).nonempty(),
  })
  .refine(({ width, heads }) => width % heads === 0, "the heads must divide the width")
  .refine(({ layers, taps }) => Math.max(...taps) <= layers, "a tap lies past the last layer");

export type PhotoEncoderConfig = z.infer<typeof photoEncoderSchema>;

/** One layer's output, after the encoder's final layer norm. */
export type PhotoTokens = {
  /** [1, rows, columns, width] */
  patches: tf.Tensor4D;
  classToken: tf.Tensor1D;
};

export interface PhotoEncoder {
  /** One entry a tap. The caller disposes of them. */
  encode(photo: Photo, grid: TokenGrid): PhotoTokens[];
  dispose(): void;
}

const IMAGENET_MEAN = [0.485, 0.456, 0.406];
const IMAGENET_DEVIATION = [0.229, 0.224, 0.225];

/** DINOv2 on the current backend, from weights named as transformers' Dinov2Model names them. */
export function createPhotoEncoder(config: PhotoEncoderConfig, weights: Weights): PhotoEncoder {
  const { width, heads, patch, taps } = config;
  // No closure here may mention `weights`, or the file's bytes would live as long as the encoder.
  const { model, positions } = loadModel(config, weights);

  const embed = (photo: Photo, grid: TokenGrid) => {
    const patches = applyLinear(cutIntoPatches(photo, grid, patch), model.projection);
    const placed = tf.add<tf.Tensor2D>(patches, tf.tensor2d(resizePositions(positions, width, grid), patches.shape));
    return tf.concat([model.classToken, placed]);
  };
  const readOut = (tokens: tf.Tensor2D, { rows, columns }: TokenGrid): PhotoTokens => {
    const normalised = tf.add(tf.mul(standardise(tokens), model.gain), model.offset);
    return {
      patches: tf.reshape(tf.slice(normalised, 1), [1, rows, columns, width]),
      classToken: tf.reshape(tf.slice(normalised, 0, 1), [width]),
    };
  };
  return {
    encode: (photo, grid) =>
      tf.tidy(() => {
        const outputs = [embed(photo, grid)];
        for (const [index, layer] of model.layers.entries()) outputs.push(applyLayer(outputs[index], layer, heads));
        return taps.map((tap) => readOut(outputs[tap], grid));
      }),
    dispose: () => tf.dispose(model),
  };
}

function loadModel({ width, heads, patch, taps }: PhotoEncoderConfig, weights: Weights) {
  const [, positionCount] = weights.shape("embeddings.position_embeddings");
  const side = Math.round(Math.sqrt(positionCount - 1));
  const positions = weights.read("embeddings.position_embeddings", [1, side * side + 1, width]);
  // Inside tidy, a fault in a later tensor frees the earlier ones.
  const model = tf.tidy(() => ({
    classToken: tf.tensor2d(
      weights.read("embeddings.cls_token", [1, 1, width]).map((value, i) => value + positions[i]),
      [1, width],
    ),
    projection: foldLinear(
      weights.read("embeddings.patch_embeddings.projection.weight", [width, 3, patch, patch]),
      weights.read("embeddings.patch_embeddings.projection.bias", [width]),
    ),
    layers: Array.from({ length: Math.max(...taps) }, (_, index) => loadLayer(weights, index, width, heads)),
    gain: tf.tensor1d(weights.read("layernorm.weight", [width])),
    offset: tf.tensor1d(weights.read("layernorm.bias", [width])),
  }));
  return { model, positions: positions.subarray(width) };
}

/** One row a patch, ordered by channel, y and x as the projection's weights are. */
function cutIntoPatches(photo: Photo, { rows, columns }: TokenGrid, patch: number): tf.Tensor2D {
  const stride = columns * patch;
  const rgb = resizePhoto(photo, { width: stride, height: rows * patch });
  const values = new Float32Array(rgb.length);
  let out = 0;
  for (let token = 0; token < rows * columns; token++) {
    const corner = (Math.floor(token / columns) * stride + (token % columns)) * patch;
    for (let channel = 0; channel < 3; channel++) {
      for (let y = 0; y < patch; y++) {
        for (let x = 0; x < patch; x++) {
          const level = rgb[(corner + y * stride + x) * 3 + channel] / 255;
          values[out++] = (level - IMAGENET_MEAN[channel]) / IMAGENET_DEVIATION[channel];
        }
      }
    }
  }
  return tf.tensor2d(values, [rows * columns, 3 * patch * patch]);
}
