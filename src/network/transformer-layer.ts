// One layer of the photo encoder.
import { createDense } from "./fold-linears.ts";
import type { Filter, Kernels, LayerWeights, TransformerLayer } from "./kernels/kernels.ts";
import type { Weights } from "./safetensors.ts";

export function readLayer(weights: Weights, index: number, width: number, heads: number): LayerWeights {
  const prefix = `encoder.layer.${index}`;
  const [hidden] = weights.shape(`${prefix}.mlp.fc1.weight`);
  const vector = (name: string) => weights.read(`${prefix}.${name}`, [width]);
  const norm = (name: string) => ({ gain: vector(`${name}.weight`), offset: vector(`${name}.bias`) });
  const linear = (name: string, outputs: number, inputs: number, after?: Float32Array) => ({
    weight: weights.stored(`${prefix}.${name}.weight`, [outputs, inputs]),
    bias: weights.read(`${prefix}.${name}.bias`, [outputs]),
    after,
  });
  const projections = [
    linear("attention.attention.query", width, width, new Float32Array(width).fill((width / heads) ** -0.5)),
    linear("attention.attention.key", width, width),
    linear("attention.attention.value", width, width),
  ];
  return {
    project: { linears: projections, before: norm("norm1") },
    mix: { linears: [linear("attention.output.dense", width, width, vector("layer_scale1.lambda1"))] },
    expand: { linears: [linear("mlp.fc1", hidden, width)], before: norm("norm2") },
    contract: { linears: [linear("mlp.fc2", width, hidden, vector("layer_scale2.lambda1"))] },
  };
}

export function createLayer(kernels: Kernels, weights: LayerWeights, heads: number): TransformerLayer {
  const fused = kernels.fuseLayer?.(weights, heads);
  if (fused) return fused;
  const filters: Filter[] = [];
  const dispose = () => {
    for (const filter of filters) filter.dispose();
  };
  try {
    for (const dense of [weights.project, weights.mix, weights.expand, weights.contract]) {
      filters.push(createDense(kernels, dense));
    }
  } catch (error) {
    dispose();
    throw error;
  }
  const [project, mix, expand, contract] = filters;
  return {
    apply(tokens) {
      const mixed = kernels.attend(project.apply([kernels.standardise(tokens)]), heads);
      const attended = mix.apply([mixed], { residual: tokens });
      const hidden = expand.apply([kernels.standardise(attended)], { activation: "gelu" });
      return contract.apply([hidden], { residual: attended });
    },
    dispose,
  };
}
