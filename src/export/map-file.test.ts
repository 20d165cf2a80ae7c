import fc from "fast-check";
import { decode } from "fast-png";
import { fromArrayBuffer } from "geotiff";
import { EXRLoader } from "three/addons/loaders/EXRLoader.js";
import { expect, test } from "vitest";
import { interpret } from "../dataset/meaning/interpret.ts";
import { readStoredMap } from "../formats/depth-file.ts";
import { sourceFromBytes } from "../formats/source.ts";
import { flipRows } from "../formats/stored-array.ts";
import { METRES, SIZE } from "../formats/testing/fixtures.ts";
import { mapFile } from "./map-file.ts";

const readBack = (bytes: Uint8Array) => readStoredMap(sourceFromBytes("out", bytes));
const plane = (...values: number[]) => ({ width: values.length, height: 1, data: Float32Array.from(values) });
const stretched = (values: number[], range?: [number, number]) =>
  mapFile(plane(...values), { format: "png", inMetres: false, range });

test.each(["npy", "exr", "tiff"] as const)("any floats survive %s, at any size", async (format) => {
  const maps = fc
    .record({ width: fc.integer({ min: 1, max: 9 }), height: fc.integer({ min: 1, max: 35 }) })
    .chain(({ width, height }) => {
      const data = fc.float32Array({ minLength: width * height, maxLength: width * height });
      return fc.record({ width: fc.constant(width), height: fc.constant(height), data });
    });
  const property = fc.asyncProperty(maps, async (map) => {
    const { width, height, values } = await readBack(mapFile(map, { format, inMetres: true }).bytes);
    expect([width, height, ...values]).toEqual([map.width, map.height, ...map.data]);
  });
  await fc.assert(property, { seed: 1, numRuns: 25 });
});

test("other decoders read our EXR and TIFF", async () => {
  const map = { ...SIZE, data: Float32Array.from(METRES) };
  const [exr, tiff] = (["exr", "tiff"] as const).map((format) =>
    mapFile(map, { format, inMetres: true }).bytes.slice(),
  );
  expect(exr.length).toBeLessThan(map.data.byteLength);
  const { data } = new EXRLoader().setDataType(1015).setOutputFormat(1028).parse(exr.buffer);
  expect(flipRows(data as Float32Array, SIZE.width)).toEqual(map.data);
  expect((await (await (await fromArrayBuffer(tiff.buffer)).getImage()).readRasters())[0]).toEqual(map.data);
});

test("a relative map fills the PNG's range in its own direction, and the coding gives it back", () => {
  const values = fc.uniqueArray(fc.integer({ min: -1e6, max: 1e6 }), { minLength: 2 });
  const property = fc.property(values, (given) => {
    const { bytes, png } = stretched(given);
    const stored = [...decode(bytes, { checkCrc: true }).data];
    expect([Math.min(...stored), Math.max(...stored)]).toEqual([0, 65_535]);
    const { unit = 0, offset = 0 } = png ?? {};
    for (const [i, value] of given.entries()) expect(Math.abs((value - offset) * unit - stored[i])).toBeLessThan(0.501);
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test("a relative PNG's holes read back as holes, and its least value does not", async () => {
  const { depth } = interpret(await readBack(stretched([2, Number.NaN, 0, 1]).bytes), "a.png", "prediction", {});
  expect([...depth.data]).toEqual([65_535, Number.NaN, 1, 32_768]);
});

test("a shared range gives a value the same grey in every frame, and a flat map is black", () => {
  expect([...decode(stretched([1, 2, 9], [1, 4]).bytes).data]).toEqual([0, 21_845, 65_535]);
  expect([...decode(stretched([3, 3]).bytes).data]).toEqual([0, 0]);
});
