// A small computation with a known result, which the WASM kernels must get right before they are used.
import * as tf from "@tensorflow/tfjs-core";
import type { Kernels } from "./kernels/kernels.ts";
import { createPass } from "./kernels/pass.ts";

const TOKENS = 45;
const CHANNELS = 8;
/** As in the photo encoder. */
const HEAD = 64;
const OUTPUTS = 4;
const OFFSET = 1000;

/** Throws unless the kernels get a layer norm, a product, attention, a convolution and an element-wise step right. */
export async function checkKnownAnswer(kernels: Kernels): Promise<void> {
  const signs = Array.from({ length: TOKENS }, (_, token) => (token % 3 === 0 ? 1 : -1));
  const values = await runSteps(kernels, signs);
  // A token scores 1 against those of its own sign and −1 against the rest.
  const mixed = signs.map((own) => {
    const shares = signs.map((other) => Math.exp(own * other));
    return sum(shares.map((share, i) => share * signs[i])) / sum(shares);
  });
  const expected = (token: number) =>
    ((HEAD * (HEAD + 1)) / 2) * sum(mixed.slice(Math.max(token - 1, 0), token + 2)) - OFFSET;
  for (let i = 0; i < TOKENS * OUTPUTS; i++) {
    if (!(Math.abs(values[i] - expected(Math.floor(i / OUTPUTS))) < 1)) {
      throw new Error("it gave a wrong answer to a known sum");
    }
  }
}

async function runSteps(kernels: Kernels, signs: number[]): Promise<Float32Array> {
  // A token's channels alternate about their mean, so the layer norm leaves its sign in the first.
  const tokens = Float32Array.from({ length: TOKENS * CHANNELS }, (_, i) => {
    const token = Math.floor(i / CHANNELS);
    return 7 + (token + 1) * signs[token] * (-1) ** i;
  });
  const projection = new Float32Array(CHANNELS * 3 * HEAD).fill(HEAD ** -0.5, 0, 2 * HEAD);
  for (let channel = 0; channel < HEAD; channel++) projection[2 * HEAD + channel] = channel + 1;
  const create = (kernel: Float32Array, side: number, inputs: number, outputs: number) =>
    kernels.createFilter({ kernel, shape: [side, side, inputs, outputs], bias: new Float32Array(outputs), stride: 1 });
  const project = create(projection, 1, CHANNELS, 3 * HEAD);
  const addUp = create(new Float32Array(9 * HEAD * OUTPUTS).fill(1), 3, HEAD, OUTPUTS);
  const pass = createPass(kernels, (maps) => [
    tf.sub(addUp.apply([kernels.attend(project.apply([kernels.standardise(maps)]), 1)]), OFFSET),
  ]);
  try {
    return (await pass.run([{ shape: [1, 1, TOKENS, CHANNELS], values: tokens }]))[0];
  } finally {
    for (const owned of [pass, project, addUp]) owned.dispose();
  }
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
