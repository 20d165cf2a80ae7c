import { expect, it } from "vitest";
import type { Plane } from "../core/depth-map.ts";
import { FIRST_ORBIT, projector, unprojector } from "./orbit.ts";
import { pixelAt, pixelCentre } from "./sample.ts";
import { cloudPicker, surfaceDepth } from "./surfaces.ts";
import { planeOf, uncalibrated } from "./testing/planes.ts";

const camera = { width: 40, height: 30, fx: 36, fy: 36, cx: 19.5, cy: 14.5 };
const PANE = { width: 400, height: 300 };
const cloudOf = (values: Plane, orbit = FIRST_ORBIT) => ({ depth: uncalibrated(values), camera, pivot: 3, orbit });

function keptDepths(values: Plane): Set<number> {
  const fine = { width: 160, height: 120 };
  const { data } = planeOf(fine.width, fine.height, (x, y) =>
    surfaceDepth(cloudOf(values), pixelCentre(fine, { x, y })),
  );
  return new Set(data);
}

it("leaves nothing between the two sides of a step from 1 m to 5 m", () => {
  expect(keptDepths(planeOf(40, 30, (x) => (x < 20 ? 1 : 5)))).toEqual(new Set([1, 5]));
});

it("drops the pixels that a model has smeared across the step", () => {
  const smeared = planeOf(40, 30, (x) => Math.min(Math.max(x - 18, 1), 5));
  expect(keptDepths(smeared)).toEqual(new Set([1, Number.NaN, 5]));
});

it("keeps a pole one pixel wide, and a floor", () => {
  expect(keptDepths(planeOf(40, 30, (x) => (x === 20 ? 1 : 5)))).toEqual(new Set([1, 5]));
  expect(keptDepths(planeOf(40, 30, (_, y) => 36 / (y + 10))).has(Number.NaN)).toBe(false);
});

it("looks like the photo from the camera's own place", () => {
  const cloud = cloudOf(
    planeOf(1, 1, () => 1),
    { yaw: 0, pitch: 0, distance: 1, x: 0, y: 0 },
  );
  const seen = projector(cloud, PANE)(unprojector(camera)({ u: 0.25, v: 0.9 }, 7));
  expect(seen).toMatchObject({ x: expect.closeTo(100), y: expect.closeTo(270) });
});

it("finds the pixel that the cursor's own mark stands on, and nothing in empty space", () => {
  const cloud = cloudOf(planeOf(40, 30, (x, y) => (x > 10 && x < 20 && y > 10 && y < 20 ? 2 : 4)));
  const pick = cloudPicker(cloud, PANE);
  const mark = projector(cloud, PANE)(unprojector(camera)(pixelCentre(camera, { x: 15, y: 15 }), 2));
  const picked = mark && pick(mark);
  expect(picked && pixelAt(camera, picked)).toEqual({ x: 15, y: 15 });
  expect(pick({ x: 0, y: 0 })).toBeUndefined();
});
