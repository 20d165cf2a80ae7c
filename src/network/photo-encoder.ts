// The photo encoder, DINOv2.
import * as tf from "@tensorflow/tfjs-core";
import { LRUCache } from "lru-cache";
import * as z from "zod/mini";
import type { Photo } from "../core/depth-map.ts";
import { resizePhoto } from "../core/resample.ts";
import { inWorkspace } from "../core/simd/workspace.ts";
import { createDense } from "./fold-linears.ts";
import type { Filter, Kernels, Maps, TransformerLayer } from "./kernels/kernels.ts";
import type { HostMaps } from "./kernels/pass.ts";
import type { Weights } from "./safetensors.ts";
import { createLayer, readLayer } from "./transformer-layer.ts";

const positive = z.int().check(z.positive());

export const photoEncoderSchema = z
  .object({
    width: positive,
    layers: positive,
    heads: positive,
    patch: positive,
    /** The layers whose outputs are returned, counted from 1. */
    taps: z.array(positive).check(z.minLength(1)),
  })
  .check(
    z.refine(({ width, heads }) => width % heads === 0, "the heads must divide the width"),
    z.refine(({ layers, taps }) => Math.max(...taps) <= layers, "a tap lies past the last layer"),
  );

export type PhotoEncoderConfig = z.infer<typeof photoEncoderSchema>;

export interface PhotoEncoder {
  /** The photo as `encode` takes it: 1 × rows × columns × a patch's values. */
  cut(photo: Photo, grid: TokenGrid): HostMaps;
  /** Each patch's tokens after the final layer norm, with the taps side by side. The caller disposes of them. */
  encode(patches: Maps): Maps;
  dispose(): void;
}

const KEPT_GRIDS = 4;
export const IMAGENET_MEAN = [0.485, 0.456, 0.406];
export const IMAGENET_DEVIATION = [0.229, 0.224, 0.225];

/** DINOv2 on the current backend, from weights named as transformers' Dinov2Model names them. */
export function createPhotoEncoder(kernels: Kernels, config: PhotoEncoderConfig, weights: Weights): PhotoEncoder {
  const { width, patch, taps } = config;
  // No closure here may mention `weights`, or the file's bytes would live as long as the encoder.
  const { projection, layers, constants, positions, dispose } = loadModel(kernels, config, weights);
  const placesOf = new LRUCache<string, Float32Array, TokenGrid>({
    max: KEPT_GRIDS,
    memoMethod: (_key, _stale, { context }) => resizePositions(positions, width, context),
  });

  const embed = (patches: Maps) => {
    const [, rows, columns] = patches.shape;
    const places = placesOf.memo(`${rows}×${columns}`, { context: { rows, columns } });
    const embedded = projection.apply([patches], { residual: tf.tensor4d(places, [1, rows, columns, width]) });
    return tf.concat([constants.classToken, tf.reshape<tf.Rank.R4>(embedded, [1, 1, -1, width])], 2);
  };
  const readOut = (tapped: Maps[], [, rows, columns]: Maps["shape"]): Maps => {
    const tokens = tf.reshape<tf.Rank.R4>(tf.slice(tf.concat(tapped, 3), [0, 0, 1]), [1, 1, -1, width]);
    const normed = tf.add(tf.mul(kernels.standardise(tokens), constants.gain), constants.offset);
    return tf.reshape(normed, [1, rows, columns, -1]);
  };
  return {
    cut: (photo, grid) => cutIntoPatches(photo, grid, patch),
    encode: (patches) =>
      tf.tidy(() => {
        const outputs = [embed(patches)];
        for (const [i, layer] of layers.entries()) outputs.push(tf.tidy(() => layer.apply(outputs[i])));
        const tapped = taps.map((tap) => outputs[tap]);
        return readOut(tapped, patches.shape);
      }),
    dispose,
  };
}

function loadModel(kernels: Kernels, { width, heads, patch, taps }: PhotoEncoderConfig, weights: Weights) {
  const [, positionCount] = weights.shape("embeddings.position_embeddings");
  const side = Math.round(Math.sqrt(positionCount - 1));
  const positions = weights.read("embeddings.position_embeddings", [1, side * side + 1, width]);
  const classToken = weights.read("embeddings.cls_token", [1, 1, width]).map((value, i) => value + positions[i]);
  const [gain, offset] = ["weight", "bias"].map((name) => weights.read(`layernorm.${name}`, [width]));
  const weight = weights.stored("embeddings.patch_embeddings.projection.weight", [width, 3, patch, patch]);
  const bias = weights.read("embeddings.patch_embeddings.projection.bias", [width]);

  const constants = {
    classToken: tf.tensor4d(classToken, [1, 1, 1, width]),
    gain: tf.tensor1d(gain),
    offset: tf.tensor1d(offset),
  };
  const layers: TransformerLayer[] = [];
  try {
    for (let index = 0; index < Math.max(...taps); index++) {
      layers.push(createLayer(kernels, readLayer(weights, index, width, heads), heads));
    }
    const projection = createDense(kernels, { linears: [{ weight, bias }] });
    return {
      projection,
      layers,
      constants,
      positions: positions.subarray(width),
      dispose: disposer([projection, ...layers], constants),
    };
  } catch (error) {
    disposer(layers, constants)();
    throw error;
  }
}

function disposer(parts: readonly (Filter | TransformerLayer)[], tensors: tf.TensorContainer) {
  return () => {
    for (const part of parts) part.dispose();
    tf.dispose(tensors);
  };
}

/** A patch's values are ordered by channel, y and x, as the projection's weights are. */
function cutIntoPatches(photo: Photo, { rows, columns }: TokenGrid, patch: number): HostMaps {
  const rgb = resizePhoto(photo, { width: columns * patch, height: rows * patch });
  // The patches take the place of the resized photo.
  inWorkspace(({ loops, place, zeros, floatsAt }) => {
    const [from, to] = [place(rgb), zeros(rgb.length)];
    for (const [channel, deviation] of IMAGENET_DEVIATION.entries()) {
      const [gain, offset] = [1 / (255 * deviation), IMAGENET_MEAN[channel] / deviation];
      loops.cutChannel(from + 4 * channel, to + 4 * channel * patch * patch, rows, columns, patch, gain, offset);
    }
    rgb.set(floatsAt(to, rgb.length));
  });
  return { values: rgb, shape: [1, rows, columns, 3 * patch * patch] };
}

/** A photo's size in patches. */
export interface TokenGrid {
  readonly rows: number;
  readonly columns: number;
}

/** PyTorch's constant; other libraries use −0.5. */
const CUBIC_A = -0.75;

/** Resizes a square table of embeddings as PyTorch's bicubic mode does, with half-pixel centres and no antialiasing. */
function resizePositions(table: Float32Array, width: number, { rows, columns }: TokenGrid): Float32Array {
  const side = Math.sqrt(table.length / width);
  return inWorkspace(({ loops, place, zeros, floatsAt }) => {
    /** Mixes `side` maps of so many values into `count` of them. */
    const resize = (from: number, to: number, count: number, values: number) => {
      for (let target = 0; target < count; target++) {
        const { first, weights } = cubicTaps(target, side, count);
        const [source, result] = [from + 4 * first * values, to + 4 * target * values];
        loops.mixMaps(source, result, place(weights), weights.length - 1, values, Number.NEGATIVE_INFINITY);
      }
    };
    const [lower, result] = [zeros(rows * side * width), zeros(rows * columns * width)];
    resize(place(table), lower, rows, side * width);
    for (let row = 0; row < rows; row++)
      resize(lower + 4 * row * side * width, result + 4 * row * columns * width, columns, width);
    return floatsAt(result, rows * columns * width).slice();
  });
}

/** A weight for each of the sources from the `first` on that count, and then a bias of 0. */
function cubicTaps(target: number, from: number, to: number): { first: number; weights: Float32Array } {
  const centre = ((target + 0.5) * from) / to - 0.5;
  const [low, high] = [Math.floor(centre) - 1, Math.floor(centre) + 2];
  const [first, last] = [Math.max(low, 0), Math.min(high, from - 1)];
  const weights = new Float32Array(last - first + 2);
  for (let index = low; index <= high; index++) {
    const d = Math.abs(index - centre);
    const weight = d <= 1 ? ((CUBIC_A + 2) * d - (CUBIC_A + 3)) * d * d + 1 : CUBIC_A * (((d - 5) * d + 8) * d - 4);
    weights[Math.min(Math.max(index, first), last) - first] += weight;
  }
  return { first, weights };
}
