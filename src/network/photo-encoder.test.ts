import { readFileSync } from "node:fs";
import * as tf from "@tensorflow/tfjs-core";
import { beforeAll, describe, expect, it } from "vitest";
import { startBackend } from "./backends.ts";
import type { Kernels } from "./kernels/kernels.ts";
import { createPhotoEncoder, type PhotoEncoder, photoEncoderSchema } from "./photo-encoder.ts";
import { readSafetensors } from "./safetensors.ts";
import { largestDifference } from "./testing/largest-difference.ts";

const load = (name: string) => readSafetensors(readFileSync(new URL(`fixtures/${name}`, import.meta.url)), name);
const weights = load("model.safetensors");
const expected = load("expected.safetensors");
const config = { width: 12, layers: 3, heads: 3, patch: 14, taps: [1, 3] };
const photo = { width: 61, height: 45, rgb: Uint8Array.from(expected.read("photo")) };

let kernels: Kernels;
beforeAll(async () => {
  ({ kernels } = await startBackend());
});

function encode(encoder: PhotoEncoder, rows: number, columns: number) {
  const { values, shape } = encoder.cut(photo, { rows, columns });
  return tf.tidy(() => encoder.encode(tf.tensor4d(values, shape)));
}

describe("the photo encoder", () => {
  it.each([
    [3, 4],
    [4, 3],
    [2, 7],
    [5, 5],
  ])("gives transformers' tokens on a grid of %i × %i", (rows, columns) => {
    const encoder = createPhotoEncoder(kernels, config, weights);
    const tokens = encode(encoder, rows, columns);
    expect(tokens.shape).toEqual([1, rows, columns, config.taps.length * 12]);
    // Each tap's class token leads its patches in the fixture.
    const patches = expected.read(`${rows}x${columns}`).filter((_, i) => i % ((rows * columns + 1) * 12) >= 12);
    const byTap = tf.split(tokens, config.taps.length, 3).flatMap((tap) => [...tap.dataSync()]);
    expect(largestDifference(byTap, patches)).toBeLessThan(5e-5);
  });

  it("leaves no tensor behind", () => {
    const before = tf.memory().numTensors;
    const encoder = createPhotoEncoder(kernels, config, weights);
    tf.dispose(encode(encoder, 3, 4));
    encoder.dispose();
    expect(tf.memory().numTensors).toBe(before);
  });

  it("names the tensor that another network's weights lack, and frees what it had loaded", () => {
    const before = tf.memory().numTensors;
    expect(() => createPhotoEncoder(kernels, { ...config, layers: 4, taps: [4] }, weights)).toThrow(
      /encoder\.layer\.3/,
    );
    expect(() => createPhotoEncoder(kernels, { ...config, width: 24 }, weights)).toThrow(/model\.safetensors.*shape/);
    expect(tf.memory().numTensors).toBe(before);
  });

  it("refuses a configuration that cannot be built", () => {
    expect(photoEncoderSchema.safeParse(config).success).toBe(true);
    expect(photoEncoderSchema.safeParse({ ...config, heads: 5 }).success).toBe(false);
    expect(photoEncoderSchema.safeParse({ ...config, taps: [4] }).success).toBe(false);
  });
});
