// The few operations that take nearly all of a network's time. Each backend has its own; stock.ts defines their results.
import type * as tf from "@tensorflow/tfjs-core";
import type { Term } from "./formula.ts";
import type { Pass, Steps } from "./pass.ts";

/** 1 × height × width × channels. A transformer's tokens are one row. */
export type Maps = tf.Tensor4D;

export const LEAK = 0.1;
export const NORM_EPSILON = 1e-6;

export type Activation = "linear" | "relu" | "leaky" | "gelu";

export type Pooling = "mean" | "greatest" | "least";

export interface FilterWeights {
  readonly kernel: Float32Array;
  readonly shape: readonly [rows: number, columns: number, inputs: number, outputs: number];
  readonly bias: Float32Array;
  readonly stride: number;
}

/** What follows a convolution in the same pass: activation(result + residual), or else activation(result) + skip. */
export interface Epilogue {
  readonly residual?: Maps;
  readonly skip?: Maps;
  readonly activation?: Activation;
}

/** A convolution, whose weights stay in the layout that its backend reads fastest. A dense layer is a 1×1 one. */
export interface Filter {
  readonly shape: FilterWeights["shape"];
  /**
   * Pads both sides by half the kernel, as PyTorch does. The inputs' channels lie side by side, and one that is a whole
   * number of times smaller than the others has its pixels repeated.
   */
  apply(inputs: readonly Maps[], epilogue?: Epilogue): Maps;
  dispose(): void;
}

/** A tensor as its file holds it. */
export interface StoredTensor {
  /** How many values it has. */
  readonly size: number;
  /** Copies its bytes to there. */
  copyTo(memory: ArrayBufferLike, address: number): void;
  /** Of a value: 2 for halves, and 4 for float32. */
  readonly bytesEach: number;
  /** A copy. It throws for values that are not finite. */
  read(): Float32Array;
}

export interface Linear {
  /** In PyTorch's [outputs, inputs] order. */
  readonly weight: StoredTensor;
  readonly bias: Float32Array;
  /** Multiplies each output. */
  readonly after?: Float32Array;
}

/** Linear layers that read the same input, with their outputs side by side. */
export interface Dense {
  readonly linears: readonly Linear[];
  /** What a layer norm does to the input once it is standardised. */
  readonly before?: { readonly gain: Float32Array; readonly offset: Float32Array };
}

/** One DINOv2 layer, as its four products. */
export type LayerWeights = Record<"project" | "mix" | "expand" | "contract", Dense>;

export interface TransformerLayer {
  apply(tokens: Maps): Maps;
  dispose(): void;
}

export interface Kernels {
  /** The filter has its own copy of the kernel, and outlives any `tf.tidy` that it is made in. */
  createFilter(weights: FilterWeights): Filter;
  /** A layer norm over the channels, without its gain and offset. */
  standardise(maps: Maps): Maps;
  /** softmax(Q Kᵀ) V for each head. The channels hold all queries, then all keys, then all values. */
  attend(tokens: Maps, heads: number): Maps;
  /** Maps with one channel for each term. The terms read at most seven maps, which is all that a shader can bind. */
  compute(terms: readonly Term[]): Maps;
  /** Each channel's mean over the whole map, as one pixel. */
  mean(maps: Maps): Maps;
  /** For one channel: over a square with this odd side about each pixel, counting only the pixels inside the map. */
  pool(plane: Maps, side: number, pooling: Pooling): Maps;
  /** Where a backend has a faster way through such a layer than one kernel at a time. Call `createLayer`. */
  fuseLayer?(weights: LayerWeights, heads: number): TransformerLayer | undefined;
  /** Where a filter's shader depends on its size: the same kernels once for each shader, whatever the size. */
  readonly eachTiling?: readonly Kernels[];
  /** Where a backend can replay steps faster than tfjs issues them. Call it through `createPass`. */
  record?(steps: Steps): Pass;
}

export function joinedShape(inputs: readonly Maps[]): Maps["shape"] {
  const [height, width] = [1, 2].map((axis) => Math.max(...inputs.map(({ shape }) => shape[axis])));
  return [1, height, width, inputs.reduce((channels, { shape }) => channels + shape[3], 0)];
}

export function filteredShape(
  [, height, width]: Maps["shape"],
  { shape, stride }: Omit<FilterWeights, "kernel" | "bias">,
) {
  return [1, Math.ceil(height / stride), Math.ceil(width / stride), shape[3]] satisfies Maps["shape"];
}

export function sizesOf({ linears }: Dense): { inputs: number; outputs: number } {
  const [{ weight, bias }] = linears;
  const outputs = linears.reduce((sum, linear) => sum + linear.bias.length, 0);
  return { inputs: weight.size / bias.length, outputs };
}

export function roundUp(value: number, step: number): number {
  return Math.ceil(value / step) * step;
}
