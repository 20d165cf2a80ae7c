// Convolutions and matrix products on WebGPU.
import type { WebGPUBackend } from "@tensorflow/tfjs-backend-webgpu";
import * as tf from "@tensorflow/tfjs-core";
import { runShader } from "../../../core/shader.ts";
import { giveBackBytes } from "../../../core/spare-floats.ts";
import { type Filter, type FilterWeights, filteredShape } from "../kernels.ts";
import { join } from "../stock.ts";
import { ACTIVATION_CODES, filterParts, type Tiling } from "./filter-parts.ts";
import { packWeights } from "./packed-weights.ts";

export type ChooseTiling = (pixels: number, outputs: number) => Tiling;

/** Weights are kept as halves. All arithmetic is in single precision, which DINOv2's outliers need. */
export function createFilter(stored: FilterWeights, chooseTiling: ChooseTiling): Filter {
  const { shape, stride } = stored;
  const [tapRows, tapColumns, inputs, outputs] = shape;
  const packed = packWeights(stored);
  const [weights, affine] = [upload(packed.weights), upload(packed.affine)];
  giveBackBytes([packed.weights]);
  const aligned = inputs % 4 === 0 && outputs % 4 === 0;
  // Unaligned layers are few and small, so they all share one pipeline.
  const variant = { aligned, dense: aligned && tapRows * tapColumns * stride === 1 };
  const components = aligned ? 4 : 1;
  const quads = Math.ceil(inputs / 4);
  const sizes = { tapRows, tapColumns, stride, inputs, outputs, quads, depth: tapRows * tapColumns * quads };

  return {
    shape,
    apply(joined, { residual, skip, activation = "linear" } = {}) {
      const maps = join(joined);
      const [, height, width] = maps.shape;
      const outShape = filteredShape(maps.shape, { shape, stride });
      const pixels = outShape[1] * outShape[2];
      const tiling = chooseTiling(pixels, outputs);
      return runShader({
        key: `filter_${tiling.name}_${variant.dense}_${variant.aligned}`,
        code: () => filterParts(variant) + tiling.main(variant),
        inputs: {
          maps: [maps, components],
          weights: [weights, 4],
          affine: [affine, 4],
          residual: [residual ?? skip ?? affine, components],
        },
        uniforms: {
          ...sizes,
          height,
          width,
          pixels,
          outWidth: outShape[2],
          hasResidual: residual ? 1 : 0,
          hasSkip: skip ? 1 : 0,
          activation: ACTIVATION_CODES[activation],
        },
        output: [outShape, components],
        threads: tiling.threads,
        workgroups: [Math.ceil(pixels / tiling.pixels), Math.ceil(outputs / tiling.outputs)],
      });
    },
    dispose: () => tf.dispose([weights, affine]),
  };
}

/** At once, so that the host's copy is free again. */
function upload(values: Int32Array | Float32Array): tf.Tensor {
  const tensor = tf.keep(tf.tensor1d(values, values instanceof Int32Array ? "int32" : "float32"));
  (tf.backend() as WebGPUBackend).uploadToGPU(tensor.dataId);
  return tensor;
}
