// The trained convolutions, and the pieces that the networks share. Tensors are 1 × height × width × channels.
import * as tf from "@tensorflow/tfjs-core";
import { InputError } from "../../depth/input-error.ts";
import type { Weights } from "../safetensors.ts";
import type { Manifest } from "./manifest.ts";

export type Maps = tf.Tensor4D;

export const LEAK = 0.1;
export const TYPICAL_LOG_DEPTH = 0.9;

interface Convolution {
  readonly kernel: tf.Tensor4D;
  readonly bias: tf.Tensor1D;
  readonly stride: number;
}

export class Layers {
  private readonly convolutions = new Map<string, Convolution>();
  private readonly mean: tf.Tensor1D;
  private readonly deviation: tf.Tensor1D;

  constructor(manifest: Manifest, weights: Weights) {
    // All are read before any is uploaded, so that a bad one leaves no tensor behind.
    const stored = Object.entries(manifest.layers).map(([name, { shape, stride }]) => ({
      name,
      shape,
      stride,
      kernel: weights.read(`${name}.weight`, shape),
      bias: weights.read(`${name}.bias`, [shape[3]]),
    }));
    const features = [manifest.photoEncoder.width * manifest.photoEncoder.taps.length];
    const [mean, deviation] = ["mean", "deviation"].map((name) => weights.read(`standardiser.${name}`, features));
    this.mean = tf.tensor1d(mean);
    this.deviation = tf.tensor1d(deviation);
    for (const { name, shape, stride, kernel, bias } of stored) {
      this.convolutions.set(name, { kernel: tf.tensor4d(kernel, shape), bias: tf.tensor1d(bias), stride });
    }
  }

  standardise(tokens: Maps): Maps {
    return tf.div(tf.sub(tokens, this.mean), this.deviation);
  }

  linear(name: string, ...inputs: Maps[]): Maps {
    const layer = this.convolutions.get(name);
    if (!layer) throw new InputError(`manifest.json: the layer ${name} is missing.`);
    const x = tf.concat(inputs, 3);
    if (x.shape[3] !== layer.kernel.shape[2]) {
      throw new InputError(
        `manifest.json: the layer ${name} takes ${layer.kernel.shape[2]} channels, not ${x.shape[3]}.`,
      );
    }
    // PyTorch pads both sides alike, where "same" would shift a strided layer by a pixel.
    const pad = Math.floor(layer.kernel.shape[0] / 2);
    return tf.fused.conv2d({ x, filter: layer.kernel, bias: layer.bias, strides: layer.stride, pad });
  }

  /** Batch normalisation is already folded into the convolution. */
  block(name: string, ...inputs: Maps[]): Maps {
    return tf.leakyRelu(this.linear(name, ...inputs), LEAK);
  }

  /** Lets each cell see far: two convolutions at half size, and the mean of the whole map. */
  context(name: string, maps: Maps): Maps {
    const down = this.block(`${name}.down`, maps);
    const whole = this.linear(`${name}.whole`, tf.mean<Maps>(down, [1, 2], true));
    const coarse = tf.add<Maps>(down, this.block(`${name}.mix`, tf.add(down, whole)));
    return tf.add(maps, enlarge(coarse, maps.shape[1], maps.shape[2]));
  }

  dispose(): void {
    for (const { kernel, bias } of this.convolutions.values()) tf.dispose([kernel, bias]);
    tf.dispose([this.mean, this.deviation]);
  }
}

export function enlarge(maps: Maps, height: number, width: number): Maps {
  return tf.image.resizeBilinear(maps, [height, width], false, true);
}

export function double(maps: Maps, times = 2): Maps {
  return tf.image.resizeNearestNeighbor(maps, [maps.shape[1] * times, maps.shape[2] * times], false, true);
}

/** The mean over a square about each cell, counting only the cells inside the map. */
export function localMean(maps: Maps, size: number): Maps {
  return tf.avgPool(tf.avgPool(maps, [1, size], 1, "same"), [size, 1], 1, "same");
}
