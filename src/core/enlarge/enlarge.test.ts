import fc from "fast-check";
import { expect, test } from "vitest";
import type { Photo, Plane } from "../depth-map.ts";
import { resizeBilinear, resizeSmooth } from "../resample.ts";
import { deband } from "./deband.ts";
import { enlargeToPhoto } from "./enlarge.ts";
import { levelOf } from "./levels.ts";

function planeOf(width: number, height: number, at: (x: number, y: number) => number): Plane {
  const data = Float32Array.from({ length: width * height }, (_, i) => at(i % width, Math.floor(i / width)));
  return { width, height, data };
}

const photoOf = ({ width, height, data }: Plane): Photo => ({
  width,
  height,
  rgb: Uint8Array.from({ length: 3 * data.length }, (_, i) => data[Math.floor(i / 3)]),
});

const errorsOf = (map: Plane, truth: Plane) => map.data.map((value, i) => Math.abs(value - truth.data[i]));
const countOff = (map: Plane, truth: Plane, by: number) => errorsOf(map, truth).filter((error) => error > by).length;

/** A bright disc at 2 m before a dark wall that recedes from 4 m. */
function disc(width: number, height: number) {
  const isOn = (x: number, y: number) => Math.hypot(x - 0.47 * width, y - 0.52 * height) < 0.3 * height;
  const truth = planeOf(width, height, (x, y) => (isOn(x, y) ? 2 : 4 + x / width));
  return { truth, photo: photoOf(planeOf(width, height, (x, y) => (isOn(x, y) ? 200 : 60))) };
}

test("from an eighth of the size, an edge lands on the photo's", () => {
  const { truth, photo } = disc(160, 128);
  const small = resizeSmooth(truth, { width: 20, height: 16 });
  const blurred = countOff(resizeBilinear(small, truth), truth, 0.4);
  expect(countOff(enlargeToPhoto(small, photo, { inMetres: true }), truth, 0.4)).toBeLessThan(blurred / 20);
});

test("so does that of a map that was stretched to the photo's size before", () => {
  const { truth, photo } = disc(1280, 320);
  const stretched = resizeBilinear(resizeSmooth(truth, { width: 256, height: 64 }), truth);
  const blurred = countOff(stretched, truth, 0.4);
  expect(countOff(enlargeToPhoto(stretched, photo, { inMetres: true }), truth, 0.4)).toBeLessThan(blurred / 10);
});

test("a pattern in the photo leaves no mark on a slope, however steep", () => {
  const slope = planeOf(12, 10, (x, y) => 1 + x + y / 2);
  const [plain, checked] = [0, 255].map((white) => photoOf(planeOf(96, 80, (x, y) => white * ((x / 5 + y / 7) & 1))));
  const [first, second] = [plain, checked].map((photo) => enlargeToPhoto(slope, photo, { inMetres: true, level: 0 }));
  expect(second.data).toEqual(first.data);
});

test("bands go, an edge stays, and no value moves by more than a level", () => {
  const truth = planeOf(200, 120, (x, y) => 0.06 * x + 0.025 * y + (x < 100 ? 10 : 60));
  const rounded = { ...truth, data: truth.data.map(Math.round) };
  const smooth = deband(rounded, 1);
  expect(countOff(smooth, rounded, 1)).toBe(0);
  expect(countOff(smooth, truth, 0.15)).toBeLessThan(countOff(rounded, truth, 0.15) / 4);
});

test("8 bits are recognised in floats, and a few flat surfaces are not taken for them", () => {
  expect(levelOf(planeOf(256, 2, (x) => x / 255))).toBeCloseTo(1 / 255);
  expect(levelOf(planeOf(170, 2, (x) => Math.round(1.5 * x)))).toBe(2);
  expect([levelOf(planeOf(256, 2, (x) => x >> 6)), levelOf(planeOf(300, 2, Math.sqrt))]).toEqual([0, 0]);
});

test("any map keeps its range and its holes, at any size", () => {
  const side = fc.integer({ min: 1, max: 12 });
  const values = fc.array(fc.oneof(fc.integer({ min: 1, max: 255 }), fc.constant(Number.NaN)), { minLength: 1 });
  const property = fc.property(side, side, side, values, fc.boolean(), (width, height, factor, given, inMetres) => {
    const map = planeOf(width, height, (x, y) => given[(x + 5 * y) % given.length]);
    const photo = photoOf(planeOf(width * factor, height * factor, (x, y) => (37 * x + 11 * y) % 256));
    const { data, ...size } = enlargeToPhoto(map, photo, { inMetres, level: 1 });
    expect(size).toEqual({ width: photo.width, height: photo.height });
    expect(Array.from(data, Number.isNaN)).toEqual(Array.from(resizeBilinear(map, photo).data, Number.isNaN));
    const known = map.data.filter(Boolean);
    expect(data.some((value) => value < Math.min(...known) || value > Math.max(...known))).toBe(false);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});
