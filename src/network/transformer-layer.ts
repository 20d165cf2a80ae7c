import * as tf from "@tensorflow/tfjs-core";
import type { Weights } from "./safetensors.ts";

const NORM_EPSILON = 1e-6;

export type Linear = { kernel: tf.Tensor2D; bias: tf.Tensor1D };

/** One DINOv2 layer. Its norms' gains, its layer scales and every constant factor are folded into the six products. */
export type TransformerLayer = Record<"query" | "key" | "value" | "mix" | "expand" | "contract", Linear>;

interface Folding {
  /** Stands for `input · gain + offset` before the product. */
  readonly before?: { gain: Float32Array; offset: Float32Array };
  /** Multiplies each output. */
  readonly after?: Float32Array;
}

export function loadLayer(weights: Weights, index: number, width: number, heads: number): TransformerLayer {
  const prefix = `encoder.layer.${index}`;
  const [hidden] = weights.shape(`${prefix}.mlp.fc1.weight`);
  const vector = (name: string) => weights.read(`${prefix}.${name}`, [width]);
  const norm = (name: string) => ({ gain: vector(`${name}.weight`), offset: vector(`${name}.bias`) });
  const constant = (length: number, value: number) => new Float32Array(length).fill(value);
  const linear = (name: string, outputs: number, inputs: number, folding: Folding) =>
    foldLinear(
      weights.read(`${prefix}.${name}.weight`, [outputs, inputs]),
      weights.read(`${prefix}.${name}.bias`, [outputs]),
      folding,
    );
  const before = norm("norm1");
  return {
    query: linear("attention.attention.query", width, width, {
      before,
      after: constant(width, (width / heads) ** -0.5),
    }),
    key: linear("attention.attention.key", width, width, { before }),
    value: linear("attention.attention.value", width, width, { before }),
    mix: linear("attention.output.dense", width, width, { after: vector("layer_scale1.lambda1") }),
    // With u = x / √2, GELU(x) = u (1 + erf u) / √2.
    expand: linear("mlp.fc1", hidden, width, { before: norm("norm2"), after: constant(hidden, Math.SQRT1_2) }),
    contract: linear("mlp.fc2", width, hidden, {
      before: { gain: constant(hidden, Math.SQRT1_2), offset: constant(hidden, 0) },
      after: vector("layer_scale2.lambda1"),
    }),
  };
}

/** Takes PyTorch's [outputs, inputs] order. The kernel is stored the other way, as WASM is fast only with no transpose. */
export function foldLinear(weight: Float32Array, bias: Float32Array, { before, after }: Folding = {}): Linear {
  const outputs = bias.length;
  const inputs = weight.length / outputs;
  const kernel = new Float32Array(weight.length);
  const folded = bias.map((sum, o) => {
    const factor = after ? after[o] : 1;
    for (let i = 0; i < inputs; i++) {
      const value = weight[o * inputs + i];
      kernel[i * outputs + o] = value * factor * (before ? before.gain[i] : 1);
      if (before) sum += value * before.offset[i];
    }
    return sum * factor;
  });
  return { kernel: tf.tensor2d(kernel, [inputs, outputs]), bias: tf.tensor1d(folded) };
}

export function applyLinear(x: tf.Tensor2D, { kernel, bias }: Linear): tf.Tensor2D {
  return tf.fused.matMul({ a: x, b: kernel, bias }) as tf.Tensor2D;
}

/** A layer norm without its gain and offset. */
export function standardise(tokens: tf.Tensor2D): tf.Tensor2D {
  return tf.tidy(() => {
    const centred = tf.sub(tokens, tf.mean(tokens, 1, true));
    const variance = tf.mean(tf.mul(centred, centred), 1, true);
    return tf.mul<tf.Tensor2D>(centred, tf.rsqrt(tf.add(variance, NORM_EPSILON)));
  });
}

export function applyLayer(tokens: tf.Tensor2D, layer: TransformerLayer, heads: number): tf.Tensor2D {
  return tf.tidy(() => {
    const attended = tf.add<tf.Tensor2D>(tokens, attention(standardise(tokens), layer, heads));
    const u = applyLinear(standardise(attended), layer.expand);
    return tf.add<tf.Tensor2D>(attended, applyLinear(tf.mul(u, tf.add(tf.erf(u), 1)), layer.contract));
  });
}

/** One 2-D product a head: WASM's batched product is a plain loop, several times slower. */
function attention(tokens: tf.Tensor2D, layer: TransformerLayer, heads: number): tf.Tensor2D {
  return tf.tidy(() => {
    const queries = tf.split<tf.Tensor2D>(applyLinear(tokens, layer.query), heads, 1);
    const keys = tf.split<tf.Tensor2D>(tf.transpose(applyLinear(tokens, layer.key)), heads, 0);
    const values = tf.split<tf.Tensor2D>(applyLinear(tokens, layer.value), heads, 1);
    const mixed = queries.map((query, head) =>
      tf.tidy(() => tf.matMul<tf.Tensor2D>(tf.softmax(tf.matMul(query, keys[head])), values[head])),
    );
    return applyLinear(tf.concat(mixed, 1), layer.mix);
  });
}
