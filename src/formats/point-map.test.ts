import fc from "fast-check";
import { expect, test } from "vitest";
import { readPoints } from "./point-map.ts";

const SIZE = { width: 24, height: 16 };
const depthAt = (x: number, y: number) => 2 + Math.sin(x) / 2 + y / 10;

function imageOf(pointAt: (x: number, y: number) => number[]): Float32Array {
  const pixels = Array.from({ length: SIZE.width * SIZE.height }, (_, i) => [
    i % SIZE.width,
    Math.floor(i / SIZE.width),
  ]);
  return Float32Array.from(pixels.flatMap(([x, y]) => pointAt(x, y)));
}

const seenBy = ({ fx, fy, cx, cy }: Record<string, number>, change = (point: number[]) => point) =>
  imageOf((x, y) => change([(x - cx) / fx, (y - cy) / fy, 1].map((part) => part * depthAt(x, y))));

test.each<[string, (point: number[]) => number[]]>([
  ["OpenCV's axes", (point) => point],
  ["OpenGL's axes", ([x, y, z]) => [x, -y, -z]],
  ["channels in reverse", (point) => point.toReversed()],
  ["an infinite sky", (point) => (point[2] < 2.2 ? point.map(() => Number.POSITIVE_INFINITY) : point)],
  ["holes of zeros", (point) => (point[2] < 2.2 ? [0, 0, 0] : point)],
])("a point map with %s gives its depth and its lens", (_, change) => {
  const between = (min: number, max: number) => fc.double({ min, max, noNaN: true });
  const lenses = fc.record({ fx: between(15, 40), fy: between(15, 40), cx: between(8, 16), cy: between(5, 11) });
  const property = fc.property(lenses, (lens) => {
    const read = readPoints(seenBy(lens, change), SIZE, 3);
    for (const key of ["fx", "fy", "cx", "cy"] as const) expect(read?.lens[key]).toBeCloseTo(lens[key], 3);
    expect(read?.values.at(-1)).toBeCloseTo(depthAt(23, 15), 5);
  });
  fc.assert(property, { seed: 1, numRuns: 10 });
});

const LENS = { fx: 20, fy: 20, cx: 11.5, cy: 7.5 };

test.each([
  ["the normals of a ball", seenBy(LENS, (point) => point.map((part) => part / Math.hypot(...point)))],
  ["points in the world's frame", seenBy(LENS, ([x, y, z]) => [x + 3, z, 1.5 - y])],
  ["a gradient of colours", imageOf((x, y) => [(x + 1) / 24, (y + 1) / 16, 0.5])],
  ["nothing", imageOf(() => [Number.NaN, 0, 1])],
])("%s are no point map", (_, image) => {
  expect(readPoints(image, SIZE, 3)).toBeUndefined();
});
