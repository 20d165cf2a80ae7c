import fc from "fast-check";
import { decode } from "fast-png";
import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { ascii } from "./bytes.ts";
import { readStoredMap } from "./depth-file.ts";
import { encodePfm } from "./netpbm.ts";
import { encodeNpy } from "./npy.ts";
import { encodeNpz } from "./npz-writer.ts";
import { readPhoto } from "./photo.ts";
import { encodeDepthPng, encodePng8, encodeStoredPng } from "./png-writer.ts";
import { sourceFromBytes } from "./source.ts";
import { fixtureBytes, METRES, PHOTO, SIZE, STORED } from "./testing/fixtures.ts";
import { valuesFromBytes } from "./values.ts";

const readBack = async (bytes: Uint8Array) => (await readStoredMap(sourceFromBytes("out", bytes))).values;
const row = (...values: number[]) => ({ width: values.length, height: 1, data: Float32Array.from(values) });

test("an NPY is byte for byte what NumPy writes", () => {
  expect(encodeNpy({ ...SIZE, data: Float32Array.from(METRES) })).toEqual(fixtureBytes("metres.npy"));
});

test("floats survive NPY, NPZ and PFM", async () => {
  const property = fc.asyncProperty(fc.float32Array({ minLength: 6, maxLength: 6 }), async (data) => {
    const depth = { width: 2, height: 3, data };
    for (const bytes of [encodeNpy(depth), encodeNpz({ depth, t: 0.15 }), encodePfm(depth)]) {
      expect(Array.from(await readBack(bytes))).toEqual(Array.from(data));
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

test("every half float is widened exactly", () => {
  const codes = Uint16Array.from({ length: 65_536 }, (_, code) => code);
  const expected = Array.from(codes, (code) => {
    const [exponent, fraction] = [(code >> 10) & 31, (code & 1023) / 1024];
    const finite = exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15);
    return (code >> 15 ? -1 : 1) * (exponent < 31 ? finite : fraction ? Number.NaN : Number.POSITIVE_INFINITY);
  });
  expect(Array.from(valuesFromBytes(new Uint8Array(codes.buffer), "float16"))).toEqual(expected);
});

test("text in an NPZ is a NumPy string, which loads without pickle", () => {
  const bytes = unzipSync(encodeNpz({ mode: "é😀" }))["mode.npy"];
  expect(ascii(bytes)).toContain("'descr': '<U2', 'fortran_order': False, 'shape': ()");
  expect(Array.from(new Uint32Array(bytes.slice(-8).buffer))).toEqual([0xe9, 0x1f600]);
});

test("every millimetre that a 16-bit PNG can hold comes back, and missing is 0", async () => {
  const stored = Array.from({ length: 65_535 }, (_, i) => i);
  const data = Float32Array.from(stored, (value) => value / 1000 || Number.NaN);
  expect(Array.from(await readBack(encodeDepthPng({ width: 255, height: 257, data })))).toEqual(stored);
});

test.each([65.535, 70, 0.0004, 0, -1, Number.POSITIVE_INFINITY])("%d m is refused, not wrapped or clipped", (value) => {
  expect(() => encodeDepthPng(row(1, value))).toThrow("does not fit a 16-bit PNG");
});

test("another unit holds a longer range", async () => {
  expect(Array.from(await readBack(encodeDepthPng(row(70), 256)))).toEqual([17_920]);
});

test.each([1.5, -1, 65_536, Number.NaN])("the stored value %d is refused", (value) => {
  expect(() => encodeStoredPng({ width: 1, height: 1, type: "float32", values: Float32Array.of(value) })).toThrow(
    "does not fit",
  );
});

test("an 8-bit PNG comes back", async () => {
  const data = Uint8Array.from(PHOTO);
  expect((await readPhoto(sourceFromBytes("a", encodePng8({ ...SIZE, data, channels: 3 })))).photo.rgb).toEqual(data);
});

test("another decoder reads our PNGs, and accepts their checksums", () => {
  const read = (bytes: Uint8Array) => [...decode(bytes, { checkCrc: true }).data];
  for (const channels of [1, 3, 4] as const) {
    const data = Uint8Array.from(PHOTO.slice(0, 35 * channels));
    expect(read(encodePng8({ width: 5, height: 7, data, channels }))).toEqual([...data]);
  }
  expect(read(encodeStoredPng({ ...SIZE, type: "uint16", values: Uint16Array.from(STORED) }))).toEqual(STORED);
});
