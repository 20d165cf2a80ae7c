import * as tf from "@tensorflow/tfjs-core";
import fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";
import { nodeThreads } from "../../../node/shared-backend.ts";
import { startBackend } from "../../backends.ts";
import type { Kernels } from "../kernels.ts";
import {
  attendCase,
  differenceFromStock,
  filterCase,
  joinCase,
  KERNEL_CASES,
  standardiseCase,
} from "../testing/kernel-cases.ts";
import { FUSED, PLAIN } from "./binaries.js";
import { type Engine, startEngine } from "./engine.ts";
import { Heap } from "./heap.ts";
import { wasmKernels } from "./wasm-kernels.ts";

const TOLERANCE = 5e-5;
const upTo = (max: number) => fc.integer({ min: 1, max });
const anyCase = fc.oneof(
  fc
    .record({
      height: upTo(20),
      width: upTo(20),
      side: fc.constantFrom(1, 3, 7),
      stride: upTo(2),
      inputs: upTo(40),
      outputs: upTo(90),
      activation: fc.constantFrom("linear", "relu", "leaky", "gelu"),
      residual: fc.boolean(),
    })
    .map(filterCase),
  fc
    .tuple(upTo(9), upTo(9), upTo(4), fc.array(upTo(13), { minLength: 2, maxLength: 3 }), upTo(20))
    .map((sizes) => joinCase(...sizes)),
  fc.tuple(upTo(80), fc.integer({ min: 3, max: 70 })).map((sizes) => standardiseCase(...sizes)),
  fc.tuple(upTo(80), upTo(4), upTo(20)).map((sizes) => attendCase(...sizes)),
);

beforeAll(() => startBackend({ force: "wasm" }));

describe.each([
  ["plain, on one thread", PLAIN, 1],
  ["fused, on three threads", FUSED, 3],
])("the WASM kernels, %s", (_, binary, cores) => {
  let engine: Engine;
  let kernels: Kernels;
  beforeAll(async () => {
    engine = await startEngine({ ...nodeThreads(), cores }, binary);
    kernels = wasmKernels(engine);
  });

  it.each(KERNEL_CASES)("match the stock ones: $name", async (kernelCase) => {
    expect(await differenceFromStock(kernels, kernelCase)).toBeLessThan(TOLERANCE);
  });

  it("match the stock ones at any size", () =>
    fc.assert(
      fc.asyncProperty(anyCase, async (kernelCase) => (await differenceFromStock(kernels, kernelCase)) < TOLERANCE),
      { seed: 1, numRuns: 150 },
    ));

  it("give the same bits however the tasks fall, and hold on to no memory", () => {
    const sizes = { height: 30, width: 41, side: 3, stride: 1, inputs: 32, outputs: 64 };
    const cases = [filterCase({ ...sizes, activation: "gelu", residual: true }), attendCase(150, 4, 16)];
    const runAll = () => cases.map(({ run }) => Buffer.from(tf.tidy(() => run(kernels).dataSync()).buffer));
    const first = Buffer.concat(runAll());
    const usage = () => [tf.memory().numTensors, engine.heap.memory.buffer.byteLength];
    const before = usage();
    for (let i = 0; i < 10; i++) expect(Buffer.concat(runAll()).equals(first)).toBe(true);
    expect(usage()).toEqual(before);
  });
});

it("the heap never hands out memory that is in use", () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(upTo(40_000), fc.option(fc.nat()))), (steps) => {
      const heap = new Heap();
      const live: Float32Array[] = [];
      for (const [length, dropped] of steps) {
        live.push(heap.floats(heap.allocate(length), length).fill(length));
        if (dropped !== null) heap.free(live.splice(dropped % live.length, 1)[0].byteOffset);
      }
      return live.every((block) => block.every((value) => value === block.length));
    }),
    { seed: 1, numRuns: 20 },
  );
});
