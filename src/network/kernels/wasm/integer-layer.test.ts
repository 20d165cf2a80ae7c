import * as tf from "@tensorflow/tfjs-core";
import fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";
import { noise } from "../../../core/random.ts";
import { toHalves } from "../../../node/half-precision.ts";
import { nodeThreads } from "../../../node/shared-backend.ts";
import { startBackend } from "../../backends.ts";
import { largestDifference } from "../../testing/largest-difference.ts";
import { storedTensor } from "../../testing/stored-tensor.ts";
import { createLayer } from "../../transformer-layer.ts";
import type { Dense, LayerWeights, Maps } from "../kernels.ts";
import { stockKernels } from "../stock.ts";
import { noiseMaps } from "../testing/kernel-cases.ts";
import { FUSED, PLAIN } from "./binaries.js";
import { type Engine, startEngine } from "./engine.ts";
import { favoursIntegers, integerLayer } from "./integer-layer.ts";

/** Of the largest value. Half precision rounds each number by up to 5 × 10⁻⁴ of itself. */
const TOLERANCE = 3e-4;
const HEADS = 2;

const weightsOf = (inputs: number, outputs: number, seed = 0) =>
  noise(inputs * outputs, inputs + outputs + seed, inputs ** -0.5);

function dense(weight: Float32Array, bias: Float32Array): Dense {
  return { linears: [{ weight: storedTensor(weight), bias }] };
}

/** The first product has all that can be folded in, and is stored as halves. */
function layerOf(width: number, hidden: number): LayerWeights {
  const plain = (inputs: number, outputs: number) => dense(weightsOf(inputs, outputs), noise(outputs, 2));
  const linears = [1, 2, 3].map((seed) => ({
    weight: storedTensor(toHalves(weightsOf(width, width, seed))),
    bias: noise(width, seed),
    after: noise(width, seed + 3),
  }));
  const project = { linears, before: { gain: noise(width, 7), offset: noise(width, 8) } };
  return { project, mix: plain(width, width), expand: plain(width, hidden), contract: plain(hidden, width) };
}

beforeAll(() => startBackend({ force: "wasm" }));

it("integers are chosen on x86 alone", () => expect(favoursIntegers()).toBe(process.arch === "x64"));

describe.each([
  ["plain, on one thread", PLAIN, 1],
  ["fused, on three threads", FUSED, 3],
])("a layer in integers, %s", (_, binary, cores) => {
  let engine: Engine;
  beforeAll(async () => {
    engine = await startEngine({ ...nodeThreads(), cores }, binary);
  });

  function relativeDifference(weights: LayerWeights, tokensOf: () => Maps): number {
    const [ours, stock] = [integerLayer(engine, weights, HEADS), createLayer(stockKernels, weights, HEADS)].map(
      (layer) => {
        if (!layer) throw new Error("The layer was not made.");
        const values = tf.tidy(() => layer.apply(tokensOf()).dataSync<"float32">());
        layer.dispose();
        return values;
      },
    );
    return largestDifference(ours, stock) / largestDifference(stock, new Float32Array(stock.length));
  }

  it("matches the stock one at any size", () => {
    const upTo = (max: number) => fc.integer({ min: 1, max });
    fc.assert(
      fc.property(upTo(3), upTo(120), upTo(90), (wider, octets, tokens) => {
        const width = 112 + 16 * wider;
        const difference = relativeDifference(layerOf(width, 8 * octets), () => noiseMaps([1, 1, tokens, width], 1, 3));
        expect(difference).toBeLessThan(TOLERANCE);
      }),
      { seed: 1, numRuns: 8 },
    );
  });

  it("does not overflow where a row and a column point the same way, or where one value outweighs the rest", () => {
    const [width, hidden] = [128, 1536];
    // With no weights, every token's hidden values are the biases.
    const none = new Float32Array(width * hidden);
    for (const bias of [new Float32Array(hidden).fill(5), new Float32Array(hidden).fill(500, 7, 8)]) {
      const kernel = Float32Array.from(
        { length: hidden * width },
        (_, i) => bias[i % hidden] * (-1) ** Math.floor(i / hidden),
      );
      const weights = {
        ...layerOf(width, hidden),
        expand: dense(none, bias),
        contract: dense(kernel, noise(width, 2)),
      };
      expect(relativeDifference(weights, () => noiseMaps([1, 1, 5, width], 1))).toBeLessThan(1e-3);
    }
  });

  it.each([Number.NaN, Number.POSITIVE_INFINITY])(
    "is not made from a weight of %s, so that the reader names it",
    (bad) => {
      const floats = weightsOf(64, 128).fill(bad, 5000, 5001);
      for (const values of [floats, toHalves(floats)]) {
        const contract = { linears: [{ weight: storedTensor(values), bias: noise(128, 2) }] };
        expect(integerLayer(engine, { ...layerOf(128, 64), contract }, HEADS)).toBeUndefined();
      }
    },
  );

  it("takes tokens that are all zeros", () => {
    expect(relativeDifference(layerOf(128, 64), () => tf.zeros([1, 1, 3, 128]))).toBeLessThan(TOLERANCE);
  });
});
