// Packs a filter's weights as halves, in the order that the shaders load them.
import { inWorkspace } from "../../../core/simd/workspace.ts";
import { spareFloats } from "../../../core/spare-floats.ts";
import { type FilterWeights, roundUp } from "../kernels.ts";

/** One 16-byte load holds a weight for each of this many outputs. */
export const OCTET = 8;

export interface PackedWeights {
  /** Half floats, as octet × tap × input × 8. The inputs are padded with zeros to a multiple of four. */
  readonly weights: Int32Array;
  /** For each four outputs, their scales and then their biases. */
  readonly affine: Float32Array;
}

/** Where an output's largest weight is put: high in a half's range, as a GPU may flush the smallest halves to zero. */
const TOP_EXPONENT = 14;
const LEAST_SCALE = 2 ** -100;

/** Each output has its own scale, a power of two, so weights that were stored as halves lose nothing. */
export function packWeights({ kernel, shape: [rows, columns, inputs, outputs], bias }: FilterWeights): PackedWeights {
  const taps = rows * columns;
  const [padded, octets] = [roundUp(inputs, 4), Math.ceil(outputs / OCTET)];
  const length = (octets * taps * padded * OCTET) / 2;
  const [weights, affine] = [new Int32Array(spareFloats(length).buffer), new Float32Array(2 * octets * OCTET)];
  inWorkspace(({ loops, place, zeros, floatsAt }) => {
    const [matrix, factorsAt, halves] = [place(kernel), zeros(octets * OCTET), zeros(length)];
    loops.largestByColumn(matrix, taps * inputs, outputs, factorsAt);
    const factors = floatsAt(factorsAt, octets * OCTET).fill(0, outputs);
    for (let output = 0; output < outputs; output++) {
      const scale = Math.max(2 ** (Math.ceil(Math.log2(factors[output])) - TOP_EXPONENT), LEAST_SCALE);
      factors[output] = 1 / scale;
      const at = 2 * output - (output % 4);
      affine[at] = scale;
      affine[at + 4] = bias[output];
    }
    const tapBytes = 2 * padded * OCTET;
    for (let tap = 0; tap < taps; tap++) {
      const from = matrix + 4 * tap * inputs * outputs;
      loops.narrowOctets(from, inputs, outputs, factorsAt, halves + tap * tapBytes, taps * tapBytes);
    }
    weights.set(new Int32Array(loops.memory.buffer, halves, length));
  });
  return { weights, affine };
}
