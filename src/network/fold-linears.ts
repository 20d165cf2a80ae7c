// Turns PyTorch's linear layers into a filter, with the norm before them and the scales after them folded in.
import { inWorkspace } from "../core/simd/workspace.ts";
import { giveBack, spareFloats } from "../core/spare-floats.ts";
import { type Dense, type Filter, type FilterWeights, type Kernels, sizesOf } from "./kernels/kernels.ts";

/** The loop works on four inputs and four outputs at a time, so it may write this many more of each. */
const OVERRUN = 3;

export function createDense(kernels: Kernels, dense: Dense): Filter {
  const folded = foldLinears(dense);
  const filter = kernels.createFilter(folded);
  giveBack([folded.kernel]);
  return filter;
}

export function foldLinears(dense: Dense): FilterWeights {
  const { linears, before } = dense;
  const { inputs, outputs } = sizesOf(dense);
  const [kernel, biases] = [spareFloats(inputs * outputs), new Float32Array(outputs)];
  const { gain = new Float32Array(inputs).fill(1), offset = new Float32Array(inputs) } = before ?? {};
  inWorkspace(({ loops, place, zeros, floatsAt }) => {
    const stored = linears.map(({ weight }) => {
      const address = zeros((weight.size * weight.bytesEach) / 4);
      weight.copyTo(loops.memory.buffer, address);
      return address;
    });
    const [gains, offsets] = [gain, offset].map(place);
    const row = 4 * (outputs + OVERRUN + 1);
    const matrix = zeros(((inputs + OVERRUN) * row) / 4);
    let column = 0;
    for (const [i, { weight, bias, after = new Float32Array(bias.length).fill(1) }] of linears.entries()) {
      const [scales, folded] = [after, bias].map(place);
      const to = matrix + 4 * column;
      loops.foldLinear(stored[i], weight.bytesEach, inputs, bias.length, gains, offsets, scales, folded, to, row);
      biases.set(floatsAt(folded, bias.length), column);
      column += bias.length;
    }
    for (let input = 0; input < inputs; input++) kernel.set(floatsAt(matrix + input * row, outputs), input * outputs);
  });
  // Every weight has a part in a bias, if only times 0. Reading a bad one names it.
  if (!biases.every(Number.isFinite)) for (const { weight } of linears) weight.read();
  return { kernel, shape: [1, 1, inputs, outputs], bias: biases, stride: 1 };
}
