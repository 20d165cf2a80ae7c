// A network's convolutions, loaded as its kernels want them.
import { InputError } from "../core/input-error.ts";
import { type Epilogue, type Filter, joinedShape, type Kernels, type Maps } from "./kernels/kernels.ts";
import type { CommonManifest } from "./model-files.ts";
import type { Weights } from "./safetensors.ts";

/** A manifest's trained convolutions, by name. */
export class Filters {
  private readonly filters = new Map<string, Filter>();

  constructor(
    readonly kernels: Kernels,
    manifest: CommonManifest,
    weights: Weights,
  ) {
    // All are read before any is uploaded, so that a bad one leaves no tensor behind.
    const stored = Object.entries(manifest.layers).map(([name, { shape, stride }]) => ({
      name,
      shape,
      stride,
      kernel: weights.read(`${name}.weight`, shape),
      bias: weights.read(`${name}.bias`, [shape[3]]),
    }));
    for (const filter of stored) this.filters.set(filter.name, kernels.createFilter(filter));
  }

  linear(name: string, ...inputs: Maps[]): Maps {
    return this.apply(name, inputs);
  }

  /** Batch normalisation is already folded into the convolution. */
  block(name: string, ...inputs: Maps[]): Maps {
    return this.apply(name, inputs, { activation: "leaky" });
  }

  apply(name: string, inputs: Maps[], epilogue?: Epilogue): Maps {
    const filter = this.filters.get(name);
    if (!filter) throw new InputError(`manifest.json: the layer ${name} is missing.`);
    const [, , , channels] = joinedShape(inputs);
    if (channels !== filter.shape[2]) {
      throw new InputError(`manifest.json: the layer ${name} takes ${filter.shape[2]} channels, not ${channels}.`);
    }
    return filter.apply(inputs, epilogue);
  }

  dispose(): void {
    for (const filter of this.filters.values()) filter.dispose();
  }
}
