import { decode } from "fast-png";
import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { noise } from "../core/random.ts";
import { row } from "../scoring/testing/maps.ts";
import { classOf } from "../verdict/classes.ts";
import { CLASS_COLOURS, CORRECT, colourTable, MASK_OPACITY, MISSING, TOO_FAR, TOO_NEAR } from "./colour-maps.ts";
import { maskCover, masksPng, paintOverlay, paintPlane } from "./pictures.ts";
import { pointCloudPly } from "./ply.ts";
import { zipFiles } from "./zip.ts";

test("too near is orange and too far is blue, and missing is neither", () => {
  const { rgb } = paintPlane(row(Number.NaN, -1, 0, 1, 99), { map: "error", min: -2, max: 2 });
  [...MISSING[0], ...TOO_NEAR, ...CORRECT, ...TOO_FAR].forEach((channel, i) => {
    expect(Math.abs(rgb[i] - channel)).toBeLessThanOrEqual(2);
  });
  expect(rgb.subarray(12)).toEqual(colourTable("error").subarray(-4, -1));
});

test("the overlay gives each class its colour, more where it is surer, and leaves the photo alone", () => {
  const photo = { width: 6, height: 1, rgb: new Uint8Array(18).fill(100) };
  // Cannot tell, too near twice, too far, doubtful and likely right.
  const [under, over] = [row(0.5, 0.6, 1, 0, 0.5, 0.05), row(0, 0, 0, 1, 0.5, 0.05)];
  const errors = { ...under, under: under.data, over: over.data, error: under.data, errorIs: "median" } as const;
  const { rgb } = paintOverlay(photo, errors);
  expect([0, 3, 6, 9, 12, 15].map((at) => rgb[at])).toEqual([100, 155, 198, 52, 167, 93]);
  expect(photo.rgb.every((value) => value === 100)).toBe(true);
});

test("the overlay follows `maskCover` in every pixel of a large map, and stripes the missing ones", () => {
  const size = { width: 101, height: 53 };
  const count = size.width * size.height;
  const under = noise(count, 1, 0.5).map((value, i) => (i % 7 === 0 ? Number.NaN : value + 0.5));
  const over = noise(count, 2, 0.5).map((value, i) => (value + 0.5) * (1 - under[i]));
  const photo = { ...size, rgb: Uint8Array.from(noise(3 * count, 3, 127), (value) => value + 128) };
  const { rgb } = paintOverlay(photo, { ...size, under, over, error: under, errorIs: "median" });
  const misses = [...rgb].map((found, at) => {
    const i = Math.floor(at / 3);
    const errorClass = classOf(under[i], over[i]);
    const stripe = MISSING[(((i % size.width) + Math.floor(i / size.width)) >> 2) & 1];
    const colour = (i % 7 === 0 ? stripe : CLASS_COLOURS[errorClass])[at % 3];
    const grey = 0.299 * photo.rgb[3 * i] + 0.587 * photo.rgb[3 * i + 1] + 0.114 * photo.rgb[3 * i + 2];
    const pale = photo.rgb[at] + MASK_OPACITY * (grey - photo.rgb[at]);
    return Math.abs(pale + MASK_OPACITY * maskCover(errorClass, under[i], over[i]) * (colour - pale) - found);
  });
  expect(Math.max(...misses)).toBeLessThan(0.501);
});

test("the masks' PNG stores the classes themselves, each with a colour of its own", () => {
  const { data, palette } = decode(masksPng({ width: 3, height: 2, classes: Uint8Array.of(0, 1, 2, 3, 4, 5) }));
  expect([...data]).toEqual([0, 1, 2, 3, 4, 5]);
  expect(palette?.slice(1, 3)).toEqual([TOO_NEAR, TOO_FAR]);
  expect(new Set(palette?.map(String)).size).toBe(6);
});

test("a PLY has one unprojected, coloured point for each valid pixel", () => {
  // At the map's half size, the focal length is 2 and the centre is (0.5, 0).
  const camera = { width: 4, height: 2, fx: 4, fy: 4, cx: 1.5, cy: 0.5 };
  const bytes = pointCloudPly(row(Number.NaN, 8), camera, { ...camera, rgb: new Uint8Array(24).fill(7) });
  expect(new TextDecoder().decode(bytes.subarray(0, -15))).toMatch(/^ply\n.*element vertex 1\n.*end_header\n$/s);
  expect([...new Float32Array(bytes.slice(-15, -3).buffer), ...bytes.slice(-3)]).toEqual([2, 0, 8, 7, 7, 7]);
});

test("a ZIP gives back its files", async () => {
  const files = { "a/é.png": Uint8Array.of(1, 2), "b.csv": new Uint8Array(5000).fill(65) };
  const chunks = [];
  for await (const chunk of zipFiles(Object.entries(files).map(([path, bytes]) => ({ path, bytes }))))
    chunks.push(chunk);
  expect(unzipSync(new Uint8Array(Buffer.concat(chunks)))).toEqual(files);
});
