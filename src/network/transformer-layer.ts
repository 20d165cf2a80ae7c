// One layer of the photo encoder.
import type { FilterWeights, Kernels, LayerWeights, TransformerLayer } from "./kernels/kernels.ts";
import type { Weights } from "./safetensors.ts";

/** In floats. */
const CACHE_LINE = 16;

/** In PyTorch's [outputs, inputs] order. */
interface Linear {
  readonly weight: Float32Array;
  readonly bias: Float32Array;
  /** Multiplies each output. */
  readonly after?: Float32Array;
}

interface Norm {
  readonly gain: Float32Array;
  readonly offset: Float32Array;
}

export function readLayer(weights: Weights, index: number, width: number, heads: number): LayerWeights {
  const prefix = `encoder.layer.${index}`;
  const [hidden] = weights.shape(`${prefix}.mlp.fc1.weight`);
  const vector = (name: string) => weights.read(`${prefix}.${name}`, [width]);
  const norm = (name: string) => ({ gain: vector(`${name}.weight`), offset: vector(`${name}.bias`) });
  const linear = (name: string, outputs: number, inputs: number, after?: Float32Array) => ({
    weight: weights.read(`${prefix}.${name}.weight`, [outputs, inputs]),
    bias: weights.read(`${prefix}.${name}.bias`, [outputs]),
    after,
  });
  const projections = [
    linear("attention.attention.query", width, width, new Float32Array(width).fill((width / heads) ** -0.5)),
    linear("attention.attention.key", width, width),
    linear("attention.attention.value", width, width),
  ];
  return {
    project: foldLinears(projections, norm("norm1")),
    mix: foldLinears([linear("attention.output.dense", width, width, vector("layer_scale1.lambda1"))]),
    expand: foldLinears([linear("mlp.fc1", hidden, width)], norm("norm2")),
    contract: foldLinears([linear("mlp.fc2", width, hidden, vector("layer_scale2.lambda1"))]),
  };
}

/** Layers that read the same input as one filter, with their outputs side by side. */
export function foldLinears(linears: readonly Linear[], before?: Norm): FilterWeights {
  const inputs = linears[0].weight.length / linears[0].bias.length;
  const outputs = linears.reduce((sum, { bias }) => sum + bias.length, 0);
  const kernel = new Float32Array(inputs * outputs);
  const folded = new Float32Array(outputs);
  const { gain = new Float32Array(inputs).fill(1), offset = new Float32Array(inputs) } = before ?? {};
  let column = 0;
  for (const { weight, bias, after = new Float32Array(bias.length).fill(1) } of linears) {
    for (let o = 0; o < bias.length; o++) folded[column + o] = (bias[o] + dot(weight, o * inputs, offset)) * after[o];
    // A few outputs at a time, so that both the reads and the writes stay in the cache.
    for (let first = 0; first < bias.length; first += CACHE_LINE) {
      const end = Math.min(first + CACHE_LINE, bias.length);
      for (let i = 0; i < inputs; i++) {
        const row = i * outputs + column;
        for (let o = first; o < end; o++) kernel[row + o] = weight[o * inputs + i] * after[o] * gain[i];
      }
    }
    column += bias.length;
  }
  return { kernel, shape: [1, 1, inputs, outputs], bias: folded, stride: 1 };
}

function dot(matrix: Float32Array, start: number, vector: Float32Array): number {
  let sum = 0;
  for (let i = 0; i < vector.length; i++) sum += matrix[start + i] * vector[i];
  return sum;
}

export function createLayer(kernels: Kernels, weights: LayerWeights, heads: number): TransformerLayer {
  const fused = kernels.fuseLayer?.(weights, heads);
  if (fused) return fused;
  const filters = [weights.project, weights.mix, weights.expand, weights.contract].map(kernels.createFilter);
  const [project, mix, expand, contract] = filters;
  return {
    apply(tokens) {
      const mixed = kernels.attend(project.apply([kernels.standardise(tokens)]), heads);
      const attended = mix.apply([mixed], { residual: tokens });
      const hidden = expand.apply([kernels.standardise(attended)], { activation: "gelu" });
      return contract.apply([hidden], { residual: attended });
    },
    dispose() {
      for (const filter of filters) filter.dispose();
    },
  };
}
