// The shapes on which each backend's kernels are held to the stock ones.
import * as tf from "@tensorflow/tfjs-core";
import { noise } from "../../../core/random.ts";
import { largestDifference } from "../../testing/largest-difference.ts";
import { abs, add, channelsOf, exp, log, min, mul, sigmoid, sub, tanh } from "../formula.ts";
import { type Activation, filteredShape, type Kernels, type Maps, type Pooling } from "../kernels.ts";
import { stockKernels } from "../stock.ts";

export interface KernelCase {
  readonly name: string;
  run(kernels: Kernels): Maps;
}

export function noiseMaps(shape: Maps["shape"], seed: number, size = 1): Maps {
  return tf.tensor4d(noise(tf.util.sizeFromShape(shape), seed, size), shape);
}

export interface FilterCase {
  readonly height: number;
  readonly width: number;
  readonly side: number;
  readonly stride: number;
  readonly inputs: number;
  readonly outputs: number;
  readonly activation: Activation;
  readonly residual: boolean;
}

export function filterCase(settings: FilterCase): KernelCase {
  const { height, width, side, stride, inputs, outputs, activation, residual } = settings;
  const shape = [side, side, inputs, outputs] as const;
  const window = side * side * inputs;
  return {
    name: `filter ${JSON.stringify(settings)}`,
    run(kernels) {
      // Weights that half precision holds exactly, as the shipped ones are.
      const step = 2 ** -(8 + Math.floor(Math.log2(window) / 2));
      const kernel = noise(window * outputs, 1, 1000).map((value) => Math.round(value) * step);
      const filter = kernels.createFilter({ kernel, shape, stride, bias: noise(outputs, 2) });
      const maps = noiseMaps([1, height, width, inputs], 3);
      const added = residual ? noiseMaps(filteredShape(maps.shape, { shape, stride }), 4) : undefined;
      const result = filter.apply([maps], { activation, residual: added });
      filter.dispose();
      return result;
    },
  };
}

/** Inputs of `channels` each, of which the first is `times` smaller, with a skip. */
export function joinCase(
  height: number,
  width: number,
  times: number,
  channels: number[],
  outputs: number,
): KernelCase {
  const inputs = channels.reduce((sum, count) => sum + count);
  return {
    name: `join ${channels} channels on ${height} × ${width}, enlarged ${times} times, into ${outputs}`,
    run(kernels) {
      const kernel = noise(9 * inputs * outputs, 1, 1000).map((value) => Math.round(value) / 4096);
      const filter = kernels.createFilter({
        kernel,
        shape: [3, 3, inputs, outputs],
        stride: 1,
        bias: noise(outputs, 2),
      });
      const sized = (by: number, count: number, seed: number) => noiseMaps([1, by * height, by * width, count], seed);
      const joined = channels.map((count, i) => sized(i === 0 ? 1 : times, count, 3 + i));
      const result = filter.apply(joined, { activation: "leaky", skip: sized(times, outputs, 9) });
      filter.dispose();
      return result;
    },
  };
}

export function computeCase(height: number, width: number): KernelCase {
  return {
    name: `compute every operator on ${height} × ${width}`,
    run(kernels) {
      const [a, b, c] = channelsOf(noiseMaps([1, height, width, 3], 7, 3));
      const [, everywhere] = channelsOf(noiseMaps([1, 1, 1, 2], 8));
      const far = mul(a, 100);
      const logs = [log(add(abs(b), 0.002)), log(add(abs(far), 1))];
      return kernels.compute([sub(a, everywhere), exp(min(c, 1)), ...logs, tanh(b), tanh(far), sigmoid(far), c]);
    },
  };
}

export function meanCase(height: number, width: number, channels: number): KernelCase {
  return {
    name: `mean of ${height} × ${width} × ${channels}`,
    run: (kernels) => kernels.mean(tf.add(noiseMaps([1, height, width, channels], 9), 0.5)),
  };
}

export function poolCase(height: number, width: number, side: number, pooling: Pooling): KernelCase {
  return {
    name: `pool the ${pooling} of ${side} × ${side} on ${height} × ${width}`,
    run: (kernels) => kernels.pool(noiseMaps([1, height, width, 1], 10), side, pooling),
  };
}

export function standardiseCase(rows: number, channels: number): KernelCase {
  return {
    name: `standardise ${rows} × ${channels}`,
    run: (kernels) => kernels.standardise(tf.add(noiseMaps([1, 1, rows, channels], 5, 3), 2)),
  };
}

export function attendCase(tokens: number, heads: number, depth: number, size = 1): KernelCase {
  return {
    name: `attend ${tokens} tokens, ${heads} heads of ${depth}, values up to ${size}`,
    run: (kernels) => tf.div(kernels.attend(noiseMaps([1, 1, tokens, 3 * heads * depth], 6, size), heads), size),
  };
}

const filterRows: [number, number, number, number, number, number, Activation, boolean][] = [
  [1, 1, 1, 1, 1, 1, "linear", false],
  [1, 37, 1, 1, 48, 72, "gelu", false],
  [1, 67, 1, 1, 130, 12, "linear", true],
  [5, 7, 1, 2, 16, 32, "relu", true],
  [9, 13, 3, 1, 7, 5, "leaky", false],
  [12, 16, 3, 1, 16, 24, "leaky", true],
  [11, 10, 3, 2, 20, 64, "linear", false],
  [15, 17, 7, 2, 3, 8, "relu", false],
];

export const KERNEL_CASES: readonly KernelCase[] = [
  ...filterRows.map(([height, width, side, stride, inputs, outputs, activation, residual]) =>
    filterCase({ height, width, side, stride, inputs, outputs, activation, residual }),
  ),
  joinCase(3, 5, 2, [8, 4], 12),
  joinCase(4, 3, 1, [3, 5, 1], 6),
  computeCase(1, 1),
  computeCase(13, 23),
  meanCase(1, 1, 1),
  meanCase(9, 15, 5),
  poolCase(5, 27, 21, "mean"),
  poolCase(9, 7, 3, "mean"),
  poolCase(6, 11, 3, "greatest"),
  poolCase(2, 1, 5, "least"),
  standardiseCase(1, 3),
  standardiseCase(37, 13),
  standardiseCase(70, 384),
  attendCase(1, 1, 1),
  attendCase(13, 3, 5),
  attendCase(71, 2, 64),
  // Scores in the hundreds, which overflow a softmax that does not subtract their maximum.
  attendCase(35, 2, 8, 8),
];

export async function differenceFromStock(kernels: Kernels, { name, run }: KernelCase): Promise<number> {
  const [ours, stock] = [kernels, stockKernels].map((each) => tf.tidy(() => run(each)));
  try {
    if (String(ours.shape) !== String(stock.shape)) throw new Error(`${name}: [${ours.shape}] is not [${stock.shape}]`);
    return largestDifference(await ours.data(), await stock.data());
  } finally {
    tf.dispose([ours, stock]);
  }
}
