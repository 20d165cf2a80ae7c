// Holds each kernel that an adapter will run to tfjs's numbers on WASM, before the adapter is used. A faulty driver
// tends to return zeros and no error, which would read as "this depth is correct".
import * as tf from "@tensorflow/tfjs-core";
import { noise } from "../core/random.ts";
import { type SweepView, sweep } from "../geometry/plane-sweep.ts";
import { PIXELS_PER_CELL } from "../geometry/sweep/settings.ts";
import { abs, add, channelsOf, exp, log, min, mul, sigmoid, sub, tanh } from "./kernels/formula.ts";
import type { FilterWeights, Kernels, Maps } from "./kernels/kernels.ts";
import { createPass, type HostMaps } from "./kernels/pass.ts";
import { stockKernels } from "./kernels/stock.ts";
import { startStockWasm, type WasmOptions } from "./wasm-backend.ts";

/** Results are about 1. WGSL promises few digits of `exp` and `tanh`, and a fault costs far more than that. */
const TOLERANCE = 0.02;

/** A little more than the largest tile each way, so that the edges of tiles count too. */
const [HEIGHT, WIDTH, OUTPUTS] = [6, 12, 68];
/** As in the photo encoder, since a head's size is part of its shader. */
const HEAD = 64;

/** Channels that come in fours have shaders of their own, and so has a dense layer. */
const FILTERS = [
  { side: 1, inputs: 3 * HEAD, outputs: OUTPUTS, activation: "gelu" },
  { side: 3, inputs: 8, outputs: OUTPUTS, activation: "leaky" },
  { side: 3, inputs: 7, outputs: OUTPUTS - 1, activation: "relu" },
] as const;

function noiseMaps(channels: number, height = HEIGHT, width = WIDTH): HostMaps {
  return { shape: [1, height, width, channels], values: noise(height * width * channels, channels) };
}

function weightsOf({ side, inputs, outputs }: (typeof FILTERS)[number]): FilterWeights {
  const window = side * side * inputs;
  const kernel = noise(window * outputs, 1, 2 / Math.sqrt(window));
  return { kernel, shape: [side, side, inputs, outputs], bias: noise(outputs, 2), stride: 1 };
}

/** Throws if the kernels, which are those of the current backend, get anything wrong. */
export async function checkGpu(kernels: Kernels, wasm?: WasmOptions): Promise<void> {
  const backend = tf.getBackend();
  await startStockWasm(wasm);
  const expected = await results(stockKernels).finally(() => tf.setBackend(backend));
  const found = await results(kernels);
  for (const [name, values] of found) {
    const right = expected.find(([other]) => other === name)?.[1];
    if (values.length !== right?.length || values.some((value, i) => !(Math.abs(value - right[i]) < TOLERANCE))) {
      throw new Error(`it gave a wrong answer in a test of ${name}`);
    }
  }
}

/** All but the sweep are one pass, so that their shaders compile together and there is one wait. */
async function results(kernels: Kernels): Promise<(readonly [string, Float32Array])[]> {
  const weights = FILTERS.map(weightsOf);
  const filters = (kernels.eachTiling ?? [kernels]).map(({ createFilter }) => weights.map(createFilter));
  let names: string[] = [];
  const pass = createPass(kernels, (plane, coarse, ...inputs) => {
    const filtered = filters.flatMap((each) =>
      FILTERS.map(({ side, inputs: channels, activation }, i) => {
        const name = `a ${side}×${side} convolution of ${channels} channels`;
        return [name, each[i].apply([inputs[i]], { activation })] as const;
      }),
    );
    const named = [...filtered, ...Object.entries(otherSteps(kernels, plane, coarse, inputs))];
    names = named.map(([name]) => name);
    return named.map(([, maps]) => maps);
  });
  try {
    const inputs = [
      noiseMaps(1),
      noiseMaps(4, HEIGHT / 2, WIDTH / 2),
      ...FILTERS.map(({ inputs }) => noiseMaps(inputs)),
    ];
    const [outputs, swept] = await Promise.all([pass.run(inputs), sweepNoise()]);
    return [...outputs.map((values, i) => [names[i], values] as const), ["the plane sweep", swept]];
  } finally {
    for (const owned of [pass, ...filters.flat()]) owned.dispose();
  }
}

function otherSteps(kernels: Kernels, plane: Maps, coarse: Maps, [wide, , odd]: Maps[]): Record<string, Maps> {
  const [a, b, c] = channelsOf(odd);
  const enlarged = tf.image.resizeNearestNeighbor(coarse, [HEIGHT, WIDTH], false, true);
  const joined = tf.concat([enlarged, tf.image.resizeBilinear(coarse, [HEIGHT, WIDTH], false, true)], 3);
  const shares = tf.softmax(tf.sub(tf.mul(tf.slice(joined, [0, 0, 0, 2]), 3), plane));
  return {
    "a layer norm": kernels.standardise(wide),
    "an odd layer norm": kernels.standardise(odd),
    attention: kernels.attend(tf.reshape(wide, [1, 1, HEIGHT * WIDTH, 3 * HEAD]), 1),
    "a formula": kernels.compute([sub(exp(min(a, b)), log(add(abs(c), 0.5))), mul(tanh(a), sigmoid(b))]),
    "a mean": kernels.mean(odd),
    pooling: kernels.pool(plane, 3, "greatest"),
    "tfjs's own kernels": tf.add(tf.sum(tf.mul(shares, shares), 3, true), tf.depthToSpace(coarse, 2)),
  };
}

/** A textured wall, seen from two places. */
function sweepNoise(): Promise<Float32Array> {
  const cells = { width: 6, height: 4 };
  const [width, height] = [cells.width * PIXELS_PER_CELL, cells.height * PIXELS_PER_CELL];
  const texture = noise(width * height + 2, 3, 0.5).map((value) => value + 0.5);
  const viewFrom = (pixels: number): SweepView => {
    const pose = [1, 0, 0, pixels / width, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
    return {
      grey: { width, height, data: texture.slice(pixels, pixels + width * height) },
      camera: { width, height, fx: width, fy: width, cx: width / 2, cy: height / 2, pose },
    };
  };
  const guess = { ...cells, data: new Float32Array(cells.width * cells.height).fill(0.11) };
  return sweep(viewFrom(0), [viewFrom(2)], guess);
}
