// The few operations that take nearly all of a network's time. Each backend has its own; stock.ts defines their results.
import type * as tf from "@tensorflow/tfjs-core";
import type { Pass, Steps } from "./pass.ts";

/** 1 × height × width × channels. A transformer's tokens are one row. */
export type Maps = tf.Tensor4D;

export const LEAK = 0.1;
export const NORM_EPSILON = 1e-6;

export type Activation = "linear" | "relu" | "leaky" | "gelu";

export interface FilterWeights {
  readonly kernel: Float32Array;
  readonly shape: readonly [rows: number, columns: number, inputs: number, outputs: number];
  readonly bias: Float32Array;
  readonly stride: number;
}

/** What follows a convolution in the same pass: activation(result + residual). */
export interface Epilogue {
  readonly residual?: Maps;
  readonly activation?: Activation;
}

/** A convolution, whose weights stay in the layout that its backend reads fastest. A dense layer is a 1×1 one. */
export interface Filter {
  readonly shape: FilterWeights["shape"];
  /** Pads both sides by half the kernel, as PyTorch does. */
  apply(maps: Maps, epilogue?: Epilogue): Maps;
  dispose(): void;
}

export interface Kernels {
  /** The filter outlives any `tf.tidy` that it is made in. */
  createFilter(weights: FilterWeights): Filter;
  /** A layer norm over the channels, without its gain and offset. */
  standardise(maps: Maps): Maps;
  /** softmax(Q Kᵀ) V for each head. The channels hold all queries, then all keys, then all values. */
  attend(tokens: Maps, heads: number): Maps;
  /** Where a backend can replay steps faster than tfjs issues them. Call it through `createPass`. */
  record?(steps: Steps): Pass;
}

export function filteredShape(
  [, height, width]: Maps["shape"],
  { shape, stride }: Omit<FilterWeights, "kernel" | "bias">,
) {
  return [1, Math.ceil(height / stride), Math.ceil(width / stride), shape[3]] satisfies Maps["shape"];
}

export function roundUp(value: number, step: number): number {
  return Math.ceil(value / step) * step;
}
