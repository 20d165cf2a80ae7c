import fc from "fast-check";
import { expect, test } from "vitest";
import { tornMesh } from "../export/mesh.ts";
import { pointRel } from "../scoring/point-error.ts";
import { assumedCamera, type Camera, resizeCamera } from "./camera.ts";
import { openCvDistortion, rayOfPixel } from "./distortion.ts";
import { raysOf } from "./rays.ts";

const SIZE = { width: 40, height: 30 };
const PINHOLE = assumedCamera({ width: 640, height: 480 }, 70);
const BARREL = { ...PINHOLE, distortion: openCvDistortion([-0.2, 0.05, 0.004, -0.003]) };
/** Its corners lie more than 90° from its axis. */
const FISHEYE = { ...PINHOLE, fx: 210, fy: 210, distortion: openCvDistortion([0, 0, 0, 0], true) };

/** The plane z = 2 + x / 2, as the camera sees it. */
function wall(camera: Camera) {
  const lens = resizeCamera(camera, SIZE);
  const data = new Float32Array(SIZE.width * SIZE.height);
  return {
    ...SIZE,
    data: data.map((_, i) => 2 / (1 - rayOfPixel(lens, i % SIZE.width, Math.floor(i / SIZE.width))[0] / 2)),
  };
}

test.each([PINHOLE, BARREL])("a map's rays are its lens's", (camera) => {
  const { across, down } = raysOf(camera, SIZE);
  const holds = fc.property(fc.nat(SIZE.width - 1), fc.nat(SIZE.height - 1), (x, y) => {
    const exact = rayOfPixel(resizeCamera(camera, SIZE), x, y);
    expect([across(x, y), down(x, y)]).toEqual(exact.map((value) => expect.closeTo(value, 3)));
  });
  fc.assert(holds, { seed: 1 });
});

test("a flat wall through a lens that distorts gives a flat mesh", () => {
  const { positions } = tornMesh(wall(BARREL), BARREL);
  expect(positions).toHaveLength(3 * SIZE.width * SIZE.height);
  for (let i = 0; i < positions.length; i += 3) expect(-positions[i + 2]).toBeCloseTo(2 + positions[i] / 2, 3);
});

test("a point map that takes such a lens for a pinhole has a pointRel above 0", () => {
  const actual = { depth: wall(BARREL), camera: BARREL };
  expect(pointRel(actual, actual)).toBeLessThan(1e-6);
  expect(pointRel({ ...actual, camera: PINHOLE }, actual)).toBeGreaterThan(0.01);
});

test("pixels that have no ray are left out", () => {
  const surface = { depth: { ...SIZE, data: new Float32Array(SIZE.width * SIZE.height).fill(2) }, camera: FISHEYE };
  const { positions } = tornMesh(surface.depth, FISHEYE);
  expect(positions.length).toBeLessThan(3 * SIZE.width * SIZE.height);
  expect(positions.length > 0 && positions.every(Number.isFinite)).toBe(true);
  expect(pointRel(surface, surface)).toBeLessThan(1e-6);
});
