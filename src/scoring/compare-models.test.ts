import { expect, test } from "vitest";
import { seededRandom } from "../core/random.ts";
import { compareModels, pairedDifference, scenesOf } from "./compare-models.ts";
import { evaluationOf } from "./testing/maps.ts";

test("the interval is that of the mean difference, however much the frames differ", () => {
  // The differences are 2 and 0 by turns: their mean is 1, with a standard error of 1 / √400.
  const b = Array.from({ length: 400 }, (_, i) => 10 * i);
  const a = b.map((value, i) => value + 2 * (i % 2));
  const { difference, interval } = pairedDifference(a, b);
  expect(difference).toBe(1);
  expect(Math.abs((interval?.[0] ?? 0) - (1 - 1.96 / 20))).toBeLessThan(0.012);
  expect(Math.abs((interval?.[1] ?? 0) - (1 + 1.96 / 20))).toBeLessThan(0.012);
  expect(pairedDifference(a, b).interval).toEqual(interval);
});

test("one frame gives no interval", () => {
  expect(pairedDifference([3], [1])).toEqual({ difference: 2, interval: null });
});

test("each further model is compared with the first", () => {
  const [absRel] = compareModels(evaluationOf({ old: [0.5, 0.5, 0.25, 0.5], new: [0.25, 0.25, 0.5, 0.25] }));
  expect(absRel).toMatchObject({ model: "new", baseline: "old", metric: "absRel", difference: -0.125, wins: 0.75 });
});

test.each([
  ["a/1 a/2 b/1", [[0, 1], [2]]],
  ["hall_0003-0046 hall_0003-0047 hall_0008-0650", [[0, 1], [2]]],
  ["a/1/image a/2/image b/1/image", [[0, 1], [2]]],
  ["000 001 002", undefined],
  ["run/frame-01.color run/frame-02.color", undefined],
  ["1305031102.175 1305031102.211 1305031103.001", undefined],
  ["attic hall study", undefined],
  ["a/image b/image", undefined],
])("the scenes of %s", (names, scenes) => {
  expect(scenesOf(names.split(" "))).toEqual(scenes);
});

test.each([2, 4, 12])(
  "with %i scenes of like frames, the interval holds the true difference 19 times in 20",
  (count) => {
    const random = seededRandom(count);
    const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
    const scenes = Array.from({ length: count }, (_, k) => Array.from({ length: 10 }, (_, i) => 10 * k + i));
    const held = { scenes: 0, frames: 0 };
    for (let trial = 0; trial < 100; trial++) {
      const gaps = scenes.flatMap((frames) => {
        const shared = normal();
        return frames.map(() => shared + normal() / 5);
      });
      const none = gaps.map(() => 0);
      for (const unit of ["scenes", "frames"] as const) {
        const [low, high] = pairedDifference(gaps, none, unit === "scenes" ? scenes : undefined).interval ?? [1, 1];
        held[unit] += Number(low <= 0 && high >= 0);
      }
    }
    expect(held.scenes).toBeGreaterThanOrEqual(88);
    expect(held.scenes).toBeLessThan(100);
    expect(held.frames).toBeLessThan(65);
  },
);
