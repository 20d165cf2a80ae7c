import * as tf from "@tensorflow/tfjs-core";
import fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";
import { noise } from "../../../core/random.ts";
import { nodeThreads } from "../../../node/shared-backend.ts";
import { startBackend } from "../../backends.ts";
import { largestDifference } from "../../testing/largest-difference.ts";
import { createLayer } from "../../transformer-layer.ts";
import type { FilterWeights, LayerWeights, Maps } from "../kernels.ts";
import { stockKernels } from "../stock.ts";
import { noiseMaps } from "../testing/kernel-cases.ts";
import { FUSED, PLAIN } from "./binaries.js";
import { type Engine, startEngine } from "./engine.ts";
import { favoursIntegers, integerLayer } from "./integer-layer.ts";

/** Of the largest value. Half precision rounds each number by up to 5 × 10⁻⁴ of itself. */
const TOLERANCE = 3e-4;
const HEADS = 2;

function dense(inputs: number, outputs: number, kernel = noise(inputs * outputs, inputs + outputs, inputs ** -0.5)) {
  return { kernel, bias: noise(outputs, 2), shape: [1, 1, inputs, outputs], stride: 1 } satisfies FilterWeights;
}

function layerOf(width: number, hidden: number): LayerWeights {
  const [project, mix] = [dense(width, 3 * width), dense(width, width)];
  return { project, mix, expand: dense(width, hidden), contract: dense(hidden, width) };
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
    const expand = dense(width, hidden, new Float32Array(width * hidden));
    for (const bias of [new Float32Array(hidden).fill(5), new Float32Array(hidden).fill(500, 7, 8)]) {
      const kernel = Float32Array.from({ length: hidden * width }, (_, i) => bias[Math.floor(i / width)] * (-1) ** i);
      const weights = {
        ...layerOf(width, hidden),
        expand: { ...expand, bias },
        contract: dense(hidden, width, kernel),
      };
      expect(relativeDifference(weights, () => noiseMaps([1, 1, 5, width], 1))).toBeLessThan(1e-3);
    }
  });

  it("takes tokens that are all zeros", () => {
    expect(relativeDifference(layerOf(128, 64), () => tf.zeros([1, 1, 3, 128]))).toBeLessThan(TOLERANCE);
  });
});
