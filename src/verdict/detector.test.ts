import * as tf from "@tensorflow/tfjs-core";
import { afterAll, beforeAll, expect, it } from "vitest";
import { predictedErrors } from "../core/error-field.ts";
import { startBackend } from "../network/backends.ts";
import { firstTinyModel, tinyModel } from "../network/dedn/testing/tiny-model.ts";
import { largestDifference } from "../network/testing/largest-difference.ts";
import { takesFit } from "./abilities.ts";
import { correctedDepth } from "./corrected-depth.ts";
import { createDetector } from "./detector.ts";

const size = { width: 64, height: 48 };
const photo = { ...size, rgb: Uint8Array.from({ length: 64 * 48 * 3 }, (_, i) => (i * i) % 251) };
const plane = (at) => ({
  ...size,
  data: Float32Array.from({ length: 64 * 48 }, (_, i) => at(i % 64, Math.floor(i / 64))),
});
const depth = (x, y) => 1.5 + x / 40 + Math.sin(y / 5) / 3;
const request = (at, rest = {}) => ({ view: { photoKey: "a", name: "a", photo, prediction: plane(at) }, ...rest });

let detector: Awaited<ReturnType<typeof createDetector>>;
beforeAll(async () => {
  const { kernels } = await startBackend();
  detector = await createDetector(kernels, tinyModel());
});
afterAll(() => detector.dispose());

async function steps(asked, iterations = 15) {
  const all = [];
  for await (const step of detector.correct(asked, iterations)) all.push(step);
  return all;
}

it("leaves missing pixels missing, and judges all the others", async () => {
  const asked = request((x, y) => (x < 30 && y < 20 ? Number.NaN : depth(x, y)));
  const last = (await steps(asked)).at(-1);
  const missing = (data) => Array.from(data, Number.isNaN);
  const { error } = predictedErrors(last.detection.field, asked.view.prediction, { value: 0.15, unit: "metres" });
  expect(missing(error)).toEqual(missing(asked.view.prediction.data));
  expect(missing(correctedDepth(asked.view.prediction, last).data)).toEqual(missing(asked.view.prediction.data));
});

it("refuses a prediction with no valid pixel, by name", async () => {
  await expect(detector.detect(request(() => Number.NaN))).rejects.toThrow("a: the prediction has no valid pixels");
});

it("keeps no tensor from a correction", async () => {
  const before = tf.memory().numTensors;
  expect((await steps(request(depth))).length).toBeGreaterThan(2);
  expect(tf.memory().numTensors).toBe(before);
});

it.each(["depth", "inverse"])("judges the same shape whatever the scale and shift of %s", async (shapeOnly) => {
  const plain = await detector.detect(request(depth, { shapeOnly }));
  const moved = await detector.detect(request((x, y) => 900 * depth(x, y) - 2000, { shapeOnly }));
  expect(largestDifference(plain.field.centre, moved.field.centre)).toBeLessThan(1e-3);
});

it.each(["depth", "inverse"])("corrects %s in its own scale", async (shapeOnly) => {
  const corrected = async (scale) => {
    const asked = request((x, y) => scale * depth(x, y), { shapeOnly });
    return correctedDepth(asked.view.prediction, (await steps(asked, 1))[1]).data.map((value) => value / scale);
  };
  const plain = await corrected(1);
  expect(largestDifference(plain, plane(depth).data)).toBeGreaterThan(0.01);
  expect(largestDifference(plain, await corrected(1000))).toBeLessThan(0.01);
});

it("judges a constant relative map without a NaN", async () => {
  const { field } = await detector.detect(request(() => 0, { shapeOnly: "inverse" }));
  expect(field.centre.every(Number.isFinite)).toBe(true);
});

it("learns from a few frames that a model is right, and then leaves it alone", async () => {
  async function* frames() {
    for (let k = 0; k < 5; k++) {
      const asked = request((x, y) => depth(x + k, y));
      yield { request: asked, truth: asked.view.prediction };
    }
  }
  const adaptation = await detector.adapt(frames());
  const [first, ...moves] = await steps(request(depth, { adaptation }));
  expect([first.flagged, moves.length, first.detection.evidence.adapted]).toEqual([0, 0, true]);
  const foreign = { ...adaptation, detector: "other" };
  await expect(detector.detect(request(depth, { adaptation: foreign }))).rejects.toThrow("other weights");
});

it("judges with the first release's weights where a fit was made with them", async () => {
  const first = await createDetector((await startBackend()).kernels, firstTinyModel());
  const adaptation = { detector: first.id, frames: 5, centre: [0.5, 0.2, 0, 0.1], scale: [0.8] };
  const asked = request(depth, { adaptation });
  const [own, carried] = [await first.detect(asked), await detector.detect(asked)];
  expect(carried.field).toEqual(own.field);
  expect(carried.evidence.notes).toEqual([expect.stringContaining("first release")]);
  expect(takesFit(detector.id, detector.abilities, adaptation)).toBe(true);
  first.dispose();
});

it("states the scale of metres, and of nothing else", async () => {
  const { scale } = await detector.detect(request((x, y) => 4 * depth(x, y)));
  expect(scale.low).toBeGreaterThan(2);
  expect((await detector.detect(request(depth, { shapeOnly: "depth" }))).scale).toBeUndefined();
});

it("puts the second opinion further through a longer lens, from a camera or from EXIF", async () => {
  const { view } = request(depth);
  const centre = async (lens) => (await detector.secondOpinion({ ...view, ...lens })).data[0];
  const focalLength = 1.07 * 1.25 * Math.sqrt(64 * 48);
  const camera = { width: 128, height: 96, fx: 2 * focalLength, fy: 2 * focalLength, cx: 64, cy: 48 };
  expect((await centre({ focalLength })) / (await centre({}))).toBeCloseTo(1.25);
  expect((await centre({ camera, focalLength: 1 })) / (await centre({}))).toBeCloseTo(1.25);
});

it("gives no direction in an unfamiliar scene, however far off the map seems, and returns it unchanged", async () => {
  const files = tinyModel();
  Object.assign(files.manifest.trust, { strange: [-10, -7], unfamiliar: [-9, -8] });
  const lost = await createDetector((await startBackend()).kernels, files);
  const asked = request((x, y) => 10 * depth(x, y));
  const all = [];
  for await (const step of lost.correct(asked, 15)) all.push(step);
  const { scale, evidence } = all[0].detection;
  expect([all.length, all[0].flagged, evidence.familiar]).toEqual([1, 0, false]);
  expect([scale.low < 0.8, scale.high > 1.25]).toEqual([true, true]);
  expect(correctedDepth(asked.view.prediction, all[0])).toBe(asked.view.prediction);
  lost.dispose();
});

it("stops when it is cancelled", async () => {
  await expect(detector.detect(request(depth), AbortSignal.abort())).rejects.toMatchObject({ name: "AbortError" });
});
