import fc from "fast-check";
import { expect, test } from "vitest";
import type { Plane } from "../core/depth-map.ts";
import { DEFAULT_PROTOCOL } from "../core/protocol.ts";
import type { Camera } from "../geometry/camera.ts";
import { openCvDistortion, rayOfPixel } from "../geometry/distortion.ts";
import { normalDegrees } from "./normal-error.ts";
import { pointRel, type Surface } from "./point-error.ts";
import { scoreFrame } from "./score-frame.ts";

const CAMERA = { width: 21, height: 15, fx: 20, fy: 20, cx: 10, cy: 7 };

/** From the depth along the ray through (x / z, y / z). */
function surface(depthAt: (across: number, down: number) => number, camera: Camera = CAMERA): Surface {
  const { width, height } = camera;
  const data = new Float32Array(width * height).map((_, i) =>
    depthAt(...rayOfPixel(camera, i % width, Math.floor(i / width))),
  );
  return { depth: { width, height, data }, camera };
}

const wall = (degrees: number) => (across: number) => 2 / (1 - Math.tan((degrees * Math.PI) / 180) * across);
const bumpy = (across: number, down: number) => 3 + Math.sin(9 * across) / 2 + down;

test("the normals of two walls differ by the angle between the walls, at any distance", () => {
  const turn = fc.integer({ min: -40, max: 40 });
  const property = fc.property(turn, turn, fc.integer({ min: 1, max: 50 }), (a, b, scale) => {
    expect(
      normalDegrees(
        surface((across) => scale * wall(a)(across)),
        surface(wall(b)),
      ),
    ).toBeCloseTo(Math.abs(a - b), 2);
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test("and through a lens that distorts", () => {
  const distortion = openCvDistortion([-0.25, 0.05]);
  const camera = { width: 84, height: 60, fx: 80, fy: 80, cx: 40, cy: 30, distortion };
  expect(normalDegrees(surface(wall(40), camera), surface(wall(0), camera))).toBeCloseTo(40, 1);
});

test("a pixel needs two neighbours at a right angle to have a normal", () => {
  const holed = surface((across, down) => (across === 0 && down > 0 ? Number.NaN : 2));
  const line = surface((_, down) => (down === 0 ? 2 : Number.NaN));
  expect(normalDegrees(surface(wall(30)), holed)).toBeCloseTo(30, 3);
  expect(normalDegrees(surface(wall(30)), line)).toBeUndefined();
});

test("points that are right but for a scale have no error, in any unit", () => {
  for (const scale of [1e-3, 1.3, 1e3]) {
    expect(
      pointRel(
        surface((u, v) => scale * bumpy(u, v)),
        surface(bumpy),
      ),
    ).toBeCloseTo(0, 6);
  }
});

test("nor have those that are right but for a shift, as a wall seen through another lens is", () => {
  const shifted = surface(() => 3, { ...CAMERA, fx: 30, fy: 30, cx: 12 });
  expect(
    pointRel(
      shifted,
      surface(() => 2),
    ),
  ).toBeCloseTo(0, 6);
});

test("a few wrong points do not move the alignment, and each counts by its distance from the camera", () => {
  // Three of 21 columns are half as far again, along their rays.
  const spoiled = surface((u, v) => bumpy(u, v) * (Math.abs(u) < 0.06 ? 1.5 : 1));
  expect(pointRel(spoiled, surface(bumpy))).toBeCloseTo((0.5 * 3) / 21, 4);
});

const scoreOf = (prediction: Plane, truth: Plane, lens?: typeof CAMERA) =>
  scoreFrame([{ name: "p", prediction, align: "none", lens }], truth, { ...DEFAULT_PROTOCOL, metrics: "all" }, "g", {
    camera: CAMERA,
  })[0].score;

test("a point map with the right depth and the wrong lens has a wrong shape", () => {
  const { depth } = surface(bumpy);
  const [right, wrong] = [CAMERA, { ...CAMERA, fx: 10, fy: 10 }].map((lens) => scoreOf(depth, depth, lens));
  expect([right.pointRel, right.normalDegrees, wrong.absRel]).toEqual([0, 0, 0].map(() => expect.closeTo(0, 4)));
  expect(wrong.pointRel).toBeGreaterThan(0.05);
  expect(wrong.normalDegrees).toBeGreaterThan(5);
});
