// The trained convolutions, and the pieces that the networks share. Tensors are 1 × height × width × channels.
import * as tf from "@tensorflow/tfjs-core";
import { Filters } from "../filters.ts";
import type { Kernels, Maps } from "../kernels/kernels.ts";
import type { Weights } from "../safetensors.ts";
import type { BackboneManifest } from "./manifest.ts";

export const TYPICAL_LOG_DEPTH = 0.9;

export class Layers extends Filters {
  private readonly mean: tf.Tensor1D;
  private readonly deviation: tf.Tensor1D;

  constructor(kernels: Kernels, manifest: BackboneManifest, weights: Weights) {
    const features = [manifest.photoEncoder.width * manifest.photoEncoder.taps.length];
    const [mean, deviation] = ["mean", "deviation"].map((name) => weights.read(`standardiser.${name}`, features));
    super(kernels, manifest, weights);
    this.mean = tf.tensor1d(mean);
    this.deviation = tf.tensor1d(deviation);
  }

  standardise(tokens: Maps): Maps {
    return tf.div(tf.sub(tokens, this.mean), this.deviation);
  }

  /** The maps plus a block of them, or of `seen`. */
  refined(name: string, maps: Maps, seen = maps): Maps {
    return this.apply(name, [seen], { activation: "leaky", skip: maps });
  }

  /** Lets each cell see far: two convolutions at half size, and the mean of the whole map. */
  context(name: string, maps: Maps): Maps {
    const down = this.block(`${name}.down`, maps);
    const whole = this.linear(`${name}.whole`, this.kernels.mean(down));
    const coarse = this.refined(`${name}.mix`, down, tf.add(down, whole));
    return tf.add(maps, enlarge(coarse, maps.shape[1], maps.shape[2]));
  }

  override dispose(): void {
    super.dispose();
    tf.dispose([this.mean, this.deviation]);
  }
}

export function enlarge(maps: Maps, height: number, width: number): Maps {
  return tf.image.resizeBilinear(maps, [height, width], false, true);
}

export function double(maps: Maps, times = 2): Maps {
  return tf.image.resizeNearestNeighbor(maps, [maps.shape[1] * times, maps.shape[2] * times], false, true);
}
