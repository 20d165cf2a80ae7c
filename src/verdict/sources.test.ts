import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { valueAt } from "../core/places.ts";
import { invertPose } from "../geometry/projection.ts";
import { boxMean } from "../geometry/sweep/cell-filters.ts";
import { inOpenGlAxes, inUnit, poseAt, viewOfWalls } from "../geometry/testing/two-walls.ts";
import { startBackend } from "../network/backends.ts";
import { tinyModel } from "../network/dedn/testing/tiny-model.ts";
import { correctedDepth } from "./corrected-depth.ts";
import { createDetector } from "./detector.ts";

const walls = viewOfWalls("a", poseAt([0.1, 0, 0.05], 3));
const beside = viewOfWalls("b", poseAt([0.35, 0.03, 0.1], -2));
const truth = walls.prediction;
const bent = (size, factor = 1) => ({
  ...truth,
  data: truth.data.map((depth, i) => factor * depth * Math.exp(size * Math.sin((i % 320) / 35) * Math.cos(i / 16_000))),
});
const withPose = (view, change) => ({ ...view, camera: { ...view.camera, pose: change(view.camera.pose) } });
const unposed = (view) => withPose(view, () => undefined);

let detector: Awaited<ReturnType<typeof createDetector>>;
beforeAll(async () => {
  const model = tinyModel();
  // Its second opinion is random, so it is told that no scene is familiar, and that no map is a dated model's.
  const manifest = {
    ...model.manifest,
    trust: { ...model.manifest.trust, unfamiliar: [-101, -100], dated: [100, 101], plainlyDated: [100, 101] },
  };
  detector = await createDetector((await startBackend()).kernels, { ...model, manifest });
});
afterAll(() => detector.dispose());

async function corrected(view, rest = {}, { data: wanted } = truth) {
  const steps = [];
  for await (const step of detector.correct({ view, ...rest }, 15)) steps.push(step);
  const last = steps.at(-1);
  const logs = correctedDepth(view.prediction, last).data.map((depth, i) => Math.log(depth / wanted[i]));
  const scale = logs.toSorted()[logs.length >> 1];
  const shape = logs.reduce((sum, log) => sum + Math.abs(log - scale), 0) / logs.length;
  return { ...last.detection, scaleError: Math.abs(scale), shape };
}

describe("other photos", () => {
  const view = { ...walls, prediction: bent(0.12, 1.2) };

  it("mend the shape with no poses, and leave the scale", async () => {
    const { shape, scaleError, evidence } = await corrected(unposed(view), { partners: [unposed(beside)] });
    expect(evidence.views).toBe("unposed views");
    expect(shape).toBeLessThan((await corrected(view)).shape / 2);
    expect(scaleError).toBeGreaterThan(0.14);
  });

  it.each([
    ["as documented", (pose) => pose, undefined],
    ["world-to-camera", invertPose, "world-to-camera"],
    ["in OpenGL's axes", inOpenGlAxes, "OpenGL"],
  ])("mend the scale too with poses that are %s", async (_, change, note) => {
    const { scaleError, evidence } = await corrected(withPose(view, change), { partners: [withPose(beside, change)] });
    expect(scaleError).toBeLessThan(0.03);
    expect(evidence.notes).toEqual(note ? [expect.stringContaining(note)] : []);
  });

  it("take no scale from a reconstruction's poses, even where it looks like metres", async () => {
    const [own, partner] = [view, beside].map((one) => ({ ...one, camera: { ...one.camera, scaleFree: true } }));
    const { scaleError, shape, evidence } = await corrected(own, { partners: [partner] });
    expect(evidence).toMatchObject({ views: "posed views", notes: [] });
    expect(shape).toBeLessThan((await corrected(view)).shape / 2);
    expect(scaleError).toBeGreaterThan(0.14);
  });

  it("mend a map through a distorting lens, on the photo's own pixels", async () => {
    const [own, partner] = [walls, beside].map(({ name, camera }) =>
      viewOfWalls(`${name} bent`, camera.pose, 0, { radial: [-0.25, 0.08] }),
    );
    const prediction = {
      ...truth,
      data: view.prediction.data.map((depth, i) => (depth / truth.data[i]) * own.prediction.data[i]),
    };
    const judge = (lens) => corrected({ ...lens(own), prediction }, { partners: [lens(partner)] }, own.prediction);
    const [undone, ignored] = [
      await judge((one) => one),
      await judge((one) => ({ ...one, camera: { ...one.camera, distortion: undefined } })),
    ];
    expect(undone.scaleError).toBeLessThan(0.03);
    expect(undone.shape).toBeLessThan(0.7 * ignored.shape);
  });

  it("mend the shape by a reconstruction's sparse points, whatever their unit", async () => {
    const places = Array.from({ length: 300 }, (_, i) => ({ u: (i * 0.754878) % 1, v: (i * 0.56984) % 1 }));
    const sparse = places.map((place) => ({ ...place, depth: 37 * valueAt(truth, place), photos: 4 }));
    const { scaleError, shape, evidence } = await corrected({ ...view, sparse });
    expect(evidence.sparsePoints).toBeGreaterThan(250);
    expect(shape).toBeLessThan((await corrected(view)).shape / 2);
    expect(scaleError).toBeGreaterThan(0.14);
  });

  it("use poses in millimetres for the shape alone, and say so", async () => {
    const [own, partner] = [{ ...walls, prediction: bent(0.12) }, beside].map((one) => withPose(one, inUnit(1000)));
    const { scaleError, shape, evidence } = await corrected(own, { partners: [partner] });
    expect([scaleError < 0.04, shape < 0.025]).toEqual([true, true]);
    expect(evidence.notes).toEqual([expect.stringContaining("shape alone")]);
  });

  it.each([
    ["across the camera's step", 0, 9],
    ["along it", 22, 0],
  ])("leave right depth where a thing has moved %s", async (_, dx, dy) => {
    const { width, rgb } = beside.photo;
    const isThing = (pixel) => Math.abs((pixel % width) - 100) < 35 && Math.abs(pixel / width - 120) < 45;
    const photo = {
      ...beside.photo,
      rgb: rgb.map((value, i) => (isThing(i / 3) ? rgb[i + 3 * (dx + dy * width)] : value)),
    };
    const partners = [unposed({ ...beside, photo, photoKey: `moved ${dx}` })];
    const { field, evidence } = await detector.detect({ view: unposed(walls), partners });
    expect(evidence.views).toBe("unposed views");
    expect(field.centre.filter((move) => Math.abs(move) > 0.05).length).toBeLessThan(0.005 * field.centre.length);
  });

  it.each([
    ["only turned", viewOfWalls("turned", poseAt([0.1, 0, 0.05], 9)), "step to the side"],
    ["saw another place", viewOfWalls("other", poseAt([0.35, 0, 0]), 7), "unrelated"],
  ])("give no evidence from a camera that %s", async (_, partner, reason) => {
    const { views, field } = await detector.detect({ view: unposed(view), partners: [unposed(partner)] });
    expect(views).toEqual({ used: [], setAside: [{ name: partner.name, reason: expect.stringContaining(reason) }] });
    expect(field.centre).toEqual((await detector.detect({ view: unposed(view) })).field.centre);
  });
});

describe("measured depth", () => {
  const sparse = (factor) => ({
    ...truth,
    data: truth.data.map((depth, i) => (i % 251 ? Number.NaN : factor * depth)),
  });

  it("puts inverse depth in metres", async () => {
    const prediction = { ...truth, data: bent(0.1).data.map((depth) => 700 / depth - 200) };
    const { shape, scaleError } = await corrected(
      { ...walls, prediction, sensor: sparse(1) },
      { shapeOnly: "inverse" },
    );
    expect([shape < 0.012, scaleError < 0.01]).toEqual([true, true]);
  });

  it.each([
    [1000, "another unit"],
    [Number.NaN, "no valid pixel"],
  ])("goes on without a sensor that is %d times the truth", async (factor, cause) => {
    const { evidence, scaleError } = await corrected({ ...walls, sensor: sparse(factor) });
    expect([evidence.points, evidence.notes, scaleError]).toEqual([undefined, [expect.stringContaining(cause)], 0]);
  });
});

it("moves a weak model toward two good ones, leaves those, and counts a repeated map once", async () => {
  const maps = { weak: bent(0.3), good: bent(0.02), better: bent(-0.02), again: bent(0.02, 3) };
  const among = (own, ...rest) =>
    corrected({ ...walls, prediction: maps[own], others: rest.map((model) => ({ model, prediction: maps[model] })) });
  const weak = await among("weak", "good", "better", "again");
  expect([weak.evidence.models, weak.shape < 0.04]).toEqual([["good", "better"], true]);
  expect((await among("good", "weak", "better")).shape).toBe((await among("good")).shape);
});

it("judges each other model by its own edges, so that a crisp one counts for more", async () => {
  const softened = (map) => ({ ...map, data: boxMean(map.data, map, 3) });
  const shareOfFirst = async (first, second) => {
    const others = [first, second].map((prediction, k) => ({ model: `${k}`, prediction }));
    const { models } = await detector.detect({ view: { ...walls, prediction: truth, others } });
    return models[0].share / models[1].share;
  };
  const [a, b] = [bent(0.08), bent(-0.08)];
  expect(await shareOfFirst(a, softened(b))).toBeGreaterThan(3 * (await shareOfFirst(softened(a), b)));
});
