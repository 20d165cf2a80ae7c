import { join } from "node:path";
import { expect, test } from "vitest";
import type { Plane } from "../core/depth-map.ts";
import { extentOf } from "../core/fit/pairs.ts";
import { quantiles } from "../core/quantiles.ts";
import type { Kind } from "../dataset/options.ts";
import {
  clipFiles,
  mapped,
  misscaled,
  type Shot,
  spreadOfScale,
  standStill,
  walk,
  withSquare,
} from "../flicker/testing/clips.ts";
import { inspect } from "../node/api.ts";
import { tempFolder } from "../node/testing/temp-folder.ts";

async function steady(shots: readonly Shot[], given = shots.map(({ truth }) => truth), kind: Kind = "metric") {
  const folder = tempFolder(clipFiles(shots, given));
  const paths = { rgb: join(folder, "rgb"), pred: join(folder, "pred") };
  const set = await inspect(paths, { options: { prediction: { kind, missing: [] } } }, { threads: 1 });
  const [maps, wheres]: Plane[][] = [[], []];
  const found = await set.steady({
    onFrame({ depth, where }) {
      maps.push(depth);
      wheres.push(where);
    },
  });
  await set.close();
  return { ...found, maps, wheres };
}

/** The relative error that this share of the pixels stays within, in the worst frame. */
function worstError(maps: readonly Plane[], shots: readonly Shot[], share: number): number {
  const errors = maps.map(({ data }, i) => data.map((depth, k) => Math.abs(depth / shots[i].truth.data[k] - 1)));
  return Math.max(...errors.map((all) => quantiles(all, share)[0]));
}

test("what the camera's motion explains is no flicker, and is left alone", async () => {
  const shots = walk(8);
  const { flicker, drift, cuts, maps } = await steady(shots);
  expect(cuts).toBe(0);
  expect(flicker).toBeLessThan(0.004);
  expect(drift).toBeLessThan(0.004);
  expect(worstError(maps, shots, 0.99)).toBeLessThan(0.01);
});

test("random scales are measured as flicker, and removed", async () => {
  const shots = walk(10);
  const given = misscaled(shots);
  const { flicker, steadiedFlicker, maps } = await steady(shots, given);
  const scales = given.map(({ data }, i) => Math.log(data[0] / shots[i].truth.data[0]));
  const steps = scales.slice(1).map((scale, i) => Math.abs(scale - scales[i]));
  expect(flicker).toBeCloseTo(steps.reduce((sum, step) => sum + step) / steps.length, 1.7);
  expect(steadiedFlicker).toBeLessThan(0.004);
  expect(spreadOfScale(given, shots)).toBeGreaterThan(0.06);
  expect(spreadOfScale(maps, shots)).toBeLessThan(0.005);
});

test("a still camera's slow drift is told from flicker, and removed across the ends of the runs", async () => {
  const shots = standStill(51);
  const given = shots.map(({ truth }, i) => mapped(truth, (depth) => depth * Math.exp(0.005 * i)));
  const { flicker, drift, cuts, frames, maps } = await steady(shots, given);
  expect(drift).toBeCloseTo(spreadOfScale(given, shots), 2);
  expect(flicker).toBeLessThan(0.001);
  expect(cuts).toBe(0);
  expect(frames.filter(({ steadiedFlicker }) => steadiedFlicker === null)).toHaveLength(1);
  expect(spreadOfScale(maps, shots)).toBeLessThan(0.001);
});

test("a patch that flickers shows in the map, and is damped", async () => {
  const shots = standStill(10);
  const isInPatch = (pixel: number) => pixel % 320 < 100 && pixel < 100 * 320;
  const given = shots.map(({ truth }, i) =>
    mapped(truth, (depth, k) => (isInPatch(k) ? depth * (i % 2 ? 1.05 : 0.95) : depth)),
  );
  const { maps, wheres } = await steady(shots, given);
  const { width, data } = wheres[5];
  expect(data[20 * width + 20]).toBeCloseTo(0.1, 2);
  expect(data[100 * width + 100]).toBeLessThan(0.002);
  expect(worstError(maps, shots, 0.97)).toBeLessThan(0.015);
});

test.each([
  ["crosses the picture", (shot: Shot, i: number) => withSquare(shot, 10 + 24 * i, 1)],
  ["slides along just in front of the wall", (shot: Shot, i: number) => withSquare(shot, 10 + 6 * i, 1.75)],
  ["comes nearer", (shot: Shot, i: number) => withSquare(shot, 60 + i, 1.6 - 0.08 * i)],
  ["has the wall's own look", (shot: Shot, i: number) => withSquare(shot, 10 + 24 * i, 1, false)],
])("a thing that %s leaves no ghost", async (_, withThing) => {
  const shots = standStill(8).map(withThing);
  const { maps, cuts } = await steady(shots);
  expect(cuts).toBe(0);
  expect(worstError(maps, shots, 0.995)).toBeLessThan(0.02);
});

test("nothing crosses a cut", async () => {
  const second = walk(5, 7).map(({ photo, truth }) => ({ photo, truth: mapped(truth, (depth) => 3 * depth) }));
  const shots = [...walk(5), ...second];
  const { frames, maps } = await steady(shots);
  expect(frames.filter(({ cut }) => cut)).toMatchObject([{ index: 5, flicker: null }]);
  expect(worstError(maps, shots, 0.99)).toBeLessThan(0.01);
});

test("maps that were stretched one by one then take one α and β", async () => {
  const shots = walk(10).map((shot, i) => (i % 4 < 2 ? withSquare(shot, 10 + 20 * i, 1 - 0.03 * i) : shot));
  const given = shots.map(({ truth }) => {
    const [near, far] = extentOf(truth.data);
    return mapped(truth, (depth) => (1 / depth - 1 / far) / (1 / near - 1 / far));
  });
  const underFirstFit = (maps: readonly Plane[]) => {
    const [[low, high], [near, far]] = [maps[0].data, shots[0].truth.data].map(extentOf);
    return maps.map((map) =>
      mapped(map, (value) => 1 / (1 / far + ((value - low) / (high - low)) * (1 / near - 1 / far))),
    );
  };
  const { maps } = await steady(shots, given, "inverse");
  expect(worstError(underFirstFit(given), shots, 0.5)).toBeGreaterThan(0.3);
  expect(worstError(underFirstFit(maps), shots, 0.9)).toBeLessThan(0.04);
  expect(Math.min(...maps.map(({ data }) => extentOf(data)[0]))).toBeGreaterThanOrEqual(0);
});

test("holes stay as they are, and blank frames come out as they went in", async () => {
  const { photo, truth } = standStill(1)[0];
  const blank = { ...photo, rgb: photo.rgb.map(() => 90) };
  const flat = mapped(truth, (_, k) => (k % 7 === 0 || k < 9000 ? Number.NaN : 2));
  const { maps } = await steady(new Array(3).fill({ photo: blank, truth: flat }));
  for (const { data } of maps)
    expect(data.every((depth, k) => Object.is(depth, flat.data[k]) || Math.abs(depth - flat.data[k]) < 1e-4)).toBe(
      true,
    );
});
