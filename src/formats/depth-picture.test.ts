import { expect, test } from "vitest";
import type { Photo } from "../core/depth-map.ts";
import { seededRandom } from "../core/random.ts";
import { colourTables } from "./colour-tables.ts";
import { readStoredMap } from "./depth-file.ts";
import { readLevels } from "./depth-picture.ts";
import { openFile } from "./open-file.ts";
import { choosePhoto, previewRgb, readPhoto } from "./photo.ts";
import { sourceFromBytes } from "./source.ts";
import { fixture, PAINTS, paint, pngOf, sideBySide } from "./testing/fixtures.ts";

const size = { width: 256, height: 40 };
const levels = { ...size, data: new Float32Array(256 * 40).map((_, i) => i % 256) };
const random = seededRandom(1);
const photo = { ...size, rgb: new Uint8Array(256 * 40 * 3).map(() => 256 * random()) };

const file = (image: Photo) => sourceFromBytes("a.png", pngOf(image));
const read = (image: Photo) => readStoredMap(file(image), { colours: "picture" });

test.each([...PAINTS.entries()])("every level comes back from row %d, %s", async (row, name) => {
  const { values, picture } = await read(await paint(levels, row));
  const worst = Math.max(...Array.from(values, (value, i) => Math.abs(value - levels.data[i])));
  expect(picture).toEqual({ colourMap: name, lossy: false });
  // matplotlib's jet paints four levels alike, and it truncates where the tables for inferno and magma round.
  expect(worst).toBeLessThanOrEqual(name === "jet" ? 4 : name === "Spectral" ? 0 : 2);
});

test.each([
  ["Depth Anything V2", 6, 50, 0],
  ["Depth Anything V1, with captions", 0, 50, 60],
  ["their grey variant", -1, 50, 60],
  ["MiDaS, with no gap", 0, 0, 0],
])("%s: one picture gives the photo and the map", async (_, row, gap, top) => {
  const map = await paint(levels, row);
  const both = sideBySide(photo, map, gap, top);
  expect(await read(both)).toEqual(await read(map));
  expect((await readPhoto(file(both))).photo).toEqual(photo);
});

test("two photos with a white stripe between them stay one photo, and are no map", async () => {
  const both = sideBySide(photo, photo);
  expect((await readPhoto(file(both))).photo).toEqual(both);
  await expect(read(both)).rejects.toThrow("no colour map that is known");
});

test("a grey map that is white down its middle stays whole", async () => {
  const data = levels.data.map((x) => (Math.abs(x - 127.5) < 25 ? 255 : x / 2));
  expect(await read(await paint({ ...size, data }))).toMatchObject(size);
});

test("a JPEG's smeared edges give few wild levels, and no holes", async () => {
  const { values, picture } = await readStoredMap(fixture("picture-spectral.jpg"), { colours: "picture" });
  const misses = Array.from(values, (value, i) => {
    const [x, y] = [i % 96, Math.floor(i / 96)];
    return Math.abs(value - ((x - 48) ** 2 + (y - 36) ** 2 < 400 ? 255 : 2 * y));
  });
  expect(picture).toEqual({ colourMap: "Spectral", lossy: true });
  expect(misses.filter(Number.isNaN)).toHaveLength(0);
  expect(misses.filter((miss) => miss > 16).length / misses.length).toBeLessThan(0.01);
});

test("a colour near a table reads as the level that a search of all 256 finds", async () => {
  for (const table of await colourTables()) {
    const rgb = Uint8Array.from(new Uint8ClampedArray(768).map((_, i) => table.rgb[i] + 16 * (random() - 0.5)));
    const distance = (pixel: number, level: number) => {
      const [red, green, blue] = [0, 1, 2].map((channel) => rgb[3 * pixel + channel] - table.rgb[3 * level + channel]);
      const brightness = 0.299 * red + 0.587 * green + 0.114 * blue;
      return 3 * brightness ** 2 + 0.5 * ((red - brightness) ** 2 + (blue - brightness) ** 2);
    };
    const nearest = Array.from({ length: 256 }, (_, pixel) => {
      const all = Array.from({ length: 256 }, (_, level) => distance(pixel, level));
      return all.indexOf(Math.min(...all));
    });
    expect([...readLevels({ width: 256, height: 1, rgb }, table)], table.name).toEqual(nearest);
  }
});

test("a preview serves only its own file's photo, and only once", async () => {
  const [first, second] = [photo, { ...photo, rgb: photo.rgb.toReversed() }].map(file);
  const preview = await previewRgb(first, choosePhoto(first, await openFile(first)));
  expect((await readPhoto(second)).photo.rgb).toEqual(photo.rgb.toReversed());
  const [taken, again] = [await readPhoto(first), await readPhoto(first)].map((read) => read.photo.rgb);
  expect(taken).toBe(preview.rgb);
  expect(again).not.toBe(preview.rgb);
  expect(again).toEqual(photo.rgb);
});
