// One layer of the photo encoder.
import { giveBack } from "../core/spare-floats.ts";
import { foldLinears } from "./fold-linears.ts";
import type { Kernels, LayerWeights, TransformerLayer } from "./kernels/kernels.ts";
import type { Weights } from "./safetensors.ts";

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

/** It may use the weights up. */
export function createLayer(kernels: Kernels, weights: LayerWeights, heads: number): TransformerLayer {
  const fused = kernels.fuseLayer?.(weights, heads);
  if (fused) {
    giveBack(Object.values(weights).map(({ kernel }) => kernel));
    return fused;
  }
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
