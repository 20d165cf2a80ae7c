import { readFileSync } from "node:fs";
import * as tf from "@tensorflow/tfjs-core";
import { beforeAll, describe, expect, it } from "vitest";
import { startBackend } from "../backends.ts";
import type { Kernels } from "../kernels/kernels.ts";
import { readSafetensors } from "../safetensors.ts";
import { largestDifference } from "../testing/largest-difference.ts";
import { loadDedn } from "./dedn.ts";
import { fillHoles, logDepthOnGrid, tokenGrid } from "./grid.ts";
import { tinyModel } from "./testing/tiny-model.ts";

const expected = readSafetensors(readFileSync(new URL("fixtures/expected.safetensors", import.meta.url)), "expected");
const TOLERANCE = 1e-4;

async function gridView(dedn, prefix) {
  const [height, width] = expected.shape(`${prefix}photo`);
  const features = await dedn.describePhoto({ width, height, rgb: Uint8Array.from(expected.read(`${prefix}photo`)) });
  const depth = { width, height, data: expected.read(`${prefix}depth`) };
  return { features, prediction: fillHoles(logDepthOnGrid(depth, features.opinion)) };
}

function expectBelief(field, name) {
  expect(largestDifference(field.centre, expected.read(`${name}.centre`))).toBeLessThan(TOLERANCE);
  expect(largestDifference(field.scale, expected.read(`${name}.scale`))).toBeLessThan(TOLERANCE / 10);
}

let kernels: Kernels;
beforeAll(async () => {
  ({ kernels } = await startBackend());
});

describe("against PyTorch", () => {
  it("gives the same second opinion and beliefs", async () => {
    const dedn = await loadDedn(kernels, tinyModel());
    const view = { ...(await gridView(dedn, "")), shift: expected.read("shift") };
    expect(largestDifference(view.features.opinion.data, expected.read("opinion"))).toBeLessThan(TOLERANCE);
    const single = await dedn.judge(view, []);
    expectBelief(single, "single");
    expectBelief(await dedn.judge(view, [{ ...(await gridView(dedn, "partner.")), difference: 0.15 }]), "siamese");
    const sweeps = {
      aroundPrediction: expected.read("aroundPrediction"),
      aroundOpinion: expected.read("aroundOpinion"),
    };
    expectBelief(await dedn.addSweeps(view, single, sweeps), "swept");
    dedn.dispose();
  });

  it("has a fixture in which the partner and the sweeps matter", () => {
    for (const name of ["siamese", "swept"]) {
      expect(largestDifference(expected.read(`${name}.centre`), expected.read("single.centre"))).toBeGreaterThan(
        50 * TOLERANCE,
      );
    }
  });
});

describe("bad weights", () => {
  const model = tinyModel();
  const reshaped = structuredClone(model.manifest);
  reshaped.layers["decoder.output"].shape[3] = 6;
  it.each([
    ["cut", { weights: model.weights.subarray(0, 20_000) }, /dedn\.safetensors/],
    ["changed", { weights: model.weights.with(model.weights.length - 2, ~model.weights.at(-2)) }, /SHA-256/],
    ["of the wrong shape", { manifest: reshaped }, /decoder\.output/],
    ["from a newer version", { manifest: { formatVersion: 2 } }, /newer version/],
    ["with no manifest", { manifest: [] }, /not a detector's manifest/],
    ["with a cut encoder", { encoder: model.encoder.subarray(0, 9000) }, /model\.safetensors/],
  ])("%s are refused, and leave no tensor", async (_, change, message) => {
    const before = tf.memory().numTensors;
    await expect(loadDedn(kernels, { ...model, ...change })).rejects.toThrow(message);
    expect(tf.memory().numTensors).toBe(before);
  });
});

it.each([
  [640, 480, 16, 21],
  [480, 640, 21, 16],
  [1242, 375, 10, 34],
  [9000, 2, 2, 168],
  [2, 9000, 168, 2],
])("gives a %i×%i photo %i rows of %i patches", (width, height, rows, columns) => {
  expect(tokenGrid({ width, height }, 336)).toEqual({ rows, columns });
});
