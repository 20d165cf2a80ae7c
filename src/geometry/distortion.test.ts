import fc from "fast-check";
import { expect, test } from "vitest";
import { distort, openCvDistortion, pixelOfRay, rayOfPixel, undistort } from "./distortion.ts";
import { pinholeFor, resample } from "./straighten.ts";

const within = (size: number) => fc.double({ min: -size, max: size, noNaN: true });

test("undoing a distortion gives the ray back", () => {
  const lenses = fc.tuple(within(0.25), within(0.05), within(0.01), within(0.01));
  const holds = fc.property(lenses, fc.boolean(), within(0.6), within(0.45), (numbers, fisheye, x, y) => {
    const lens = openCvDistortion(numbers, fisheye) ?? { radial: [] };
    expect(undistort(lens, distort(lens, [x, y]))).toEqual([expect.closeTo(x, 6), expect.closeTo(y, 6)]);
  });
  fc.assert(holds, { seed: 1 });
});

test.each([-0.25, 0.2])("a picture through a lens with k1 = %f is straightened, and fills its pinhole's view", (k1) => {
  const size = { width: 160, height: 120 };
  const from = { ...size, fx: 150, fy: 150, cx: 82, cy: 58, distortion: openCvDistortion([k1]) };
  const to = pinholeFor(from);
  const rays = (camera: typeof to) =>
    Float32Array.from({ length: 160 * 120 }, (_, i) => rayOfPixel(camera, i % 160, Math.floor(i / 160))[0]);
  const [straight, wanted] = [resample(rays(from), size, { from, to }, Number.NaN), rays(to)];
  expect(straight.reduce((most, ray, i) => Math.max(most, Math.abs(ray - wanted[i])), 0) * to.fx).toBeLessThan(0.7);
  expect(Math.sign(to.fx - from.fx)).toBe(Math.sign(k1));
  expect(pixelOfRay(to, [0, 0])).toEqual([82, 58]);
});
