// Leaves out of the page the kernels that tfjs registers for operations which we never call, and its optimisers.
import { readFileSync } from "node:fs";
import type { Plugin } from "vite";

const KERNELS = new Set(
  `Abs Add AddN AvgPool BatchMatMul Bincount Cast Complex ComplexAbs Concat Conv2D Conv2DBackpropFilter Conv2DBackpropInput
  DepthToSpace Einsum Elu Erf Exp ExpandDims Fill FloorDiv FusedConv2D Greater Identity Imag LeakyRelu LessEqual Log
  MaxPool Mean Minimum Multiply Neg Prelu Range Real RealDiv Relu Relu6 Reshape ResizeBilinear ResizeNearestNeighbor
  Round Rsqrt Select Sigmoid Slice Softmax SplitV Step Sub Sum Tanh Tile Transpose Unpack ZerosLike _FusedMatMul`.split(
    /\s+/,
  ),
);

/** `tf.image` and `tf.fused` bring all of their operations into the bundle, and we call only these. */
const UNCALLED = /ops.(image.(?!resize_)|fused.depthwise)/;

export const leanTfjs: Plugin = {
  name: "lean-tfjs",
  transform(code, id) {
    if (/tfjs-core.dist.index\.js$/.test(id)) return code.replace(/^.*registerOptimizers.*$/gm, "");
    if (!/tfjs-backend-\w+.dist.register_all_kernels\.js$/.test(id)) return;
    const kept = [...code.matchAll(/^import \{ (\w+) \} from '\.\/kernels\/(\w+)';$/gm)].filter(([, , name]) =>
      KERNELS.has(name),
    );
    return [
      'import { registerKernel } from "@tensorflow/tfjs-core";',
      ...kept.map(([line, config]) => `${line}\nregisterKernel(${config});`),
    ].join("\n");
  },
  generateBundle(_, bundle) {
    const lacking = Object.values(bundle)
      .flatMap((chunk) => (chunk.type === "chunk" ? Object.entries(chunk.modules) : []))
      .filter(([id, { renderedLength }]) => renderedLength > 0 && /tfjs-core.dist.ops/.test(id) && !UNCALLED.test(id))
      .flatMap(([id]) => [...readFileSync(id, "utf8").matchAll(/runKernel\((\w+)/g)].map(([, name]) => name))
      .filter((name) => !KERNELS.has(name));
    if (lacking.length > 0) this.error(`Add these kernels to lean-tfjs.ts: ${[...new Set(lacking)].sort().join(" ")}`);
  },
};
