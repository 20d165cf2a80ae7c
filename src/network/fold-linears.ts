// Turns PyTorch's linear layers into a filter, with the norm before them and the scales after them folded in.
import { FOLD, FOLD_DOTS, FOLD_FROM, FOLD_GAINS, FOLD_OFFSETS, FOLD_SCALES, FOLD_TO } from "../core/simd/layout.ts";
import { floatsAt, simd } from "../core/simd/simd.ts";
import { giveBack, spareFloats } from "../core/spare-floats.ts";
import { type Dense, type FilterWeights, sizesOf } from "./kernels/kernels.ts";

const [from, to] = [FOLD_FROM, FOLD_TO].map((address) => floatsAt(address, FOLD * FOLD));
const [gains, offsets, scales, dots] = [FOLD_GAINS, FOLD_OFFSETS, FOLD_SCALES, FOLD_DOTS].map((at) =>
  floatsAt(at, FOLD),
);

export function foldLinears(dense: Dense): FilterWeights {
  const { linears, before } = dense;
  const { inputs, outputs } = sizesOf(dense);
  const kernel = spareFloats(inputs * outputs);
  const folded = new Float64Array(outputs);
  const { gain = new Float32Array(inputs).fill(1), offset = new Float32Array(inputs) } = before ?? {};
  let column = 0;
  for (const { weight: stored, bias, after = new Float32Array(bias.length).fill(1) } of linears) {
    const weight = stored.read();
    for (let o = 0; o < bias.length; o++) folded[column + o] = bias[o] * after[o];
    for (let output = 0; output < bias.length; output += FOLD) {
      for (let input = 0; input < inputs; input += FOLD) {
        const [across, down] = [Math.min(FOLD, inputs - input), Math.min(FOLD, bias.length - output)];
        if (across < FOLD || down < FOLD) from.fill(0);
        copyRows(weight.subarray(output * inputs + input), inputs, from, FOLD, down, across);
        gains.fill(0).set(gain.subarray(input, input + across));
        offsets.fill(0).set(offset.subarray(input, input + across));
        scales.fill(0).set(after.subarray(output, output + down));
        simd.foldTile();
        copyRows(to, FOLD, kernel.subarray(input * outputs + column + output), outputs, across, down);
        for (let o = 0; o < down; o++) folded[column + output + o] += dots[o];
      }
    }
    column += bias.length;
    giveBack([weight]);
  }
  return { kernel, shape: [1, 1, inputs, outputs], bias: Float32Array.from(folded), stride: 1 };
}

function copyRows(
  source: Float32Array,
  step: number,
  target: Float32Array,
  targetStep: number,
  rows: number,
  length: number,
) {
  for (let row = 0; row < rows; row++) target.set(source.subarray(row * step, row * step + length), row * targetStep);
}
