import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { joinBytes } from "./bytes.ts";
import { KeyNeeded, readStoredMap } from "./depth-file.ts";
import { unpackPng } from "./png-pixels.ts";
import { sourceFromBytes } from "./source.ts";
import { fixture, fixtureNames, METRES, npyHeader, SIZE, STEPS, STORED, textSource } from "./testing/fixtures.ts";

const valuesOf = async (...args: Parameters<typeof readStoredMap>) => Array.from((await readStoredMap(...args)).values);

describe("each format gives its stored values, top row first, whatever the file is called", () => {
  test.each(fixtureNames(/^(metres|stored)[-.]/))("%s", async (name) => {
    const map = await readStoredMap(fixture(name, "download.jpg"));
    expect(map).toMatchObject(SIZE);
    expect(Array.from(map.values)).toEqual(name.startsWith("metres") ? METRES : STORED);
  });

  test.each(fixtureNames(/^stack[-.]/))("%s, frame by frame in any order", async (name) => {
    const key = name === "stack-nyu.mat" ? "depths" : undefined;
    for (const index of [4, 0, 2]) {
      expect(await valuesOf(fixture(name), { key, index })).toEqual(METRES.map((value) => value + index));
    }
    await expect(readStoredMap(fixture(name), { key })).rejects.toThrow("stack of 5 maps");
    await expect(readStoredMap(fixture(name), { key, index: 5 })).rejects.toThrow("no frame 6");
  });

  test("PNG's Paeth filter, for any three neighbours", () => {
    const byte = fc.oneof(fc.nat(3), fc.nat(255));
    const property = fc.property(byte, byte, byte, (corner, up, left) => {
      const distance = (value: number) => Math.abs(left + up - corner - value);
      const nearest = [left, up, corner].reduce((best, value) => (distance(value) < distance(best) ? value : best));
      const rows = Uint8Array.of(0, corner, up, 4, left - corner, 0);
      return unpackPng(rows, { width: 2, height: 2, bits: 8, channels: 1, interlaced: false })?.[3] === nearest;
    });
    fc.assert(property, { seed: 1, numRuns: 3000 });
  });

  test("8-bit grey", async () => {
    expect(await valuesOf(fixture("steps-8-bit.png"))).toEqual(STEPS);
  });

  test("LZW whose codes widen and whose table is cleared", async () => {
    expect(await valuesOf(fixture("cubes-lzw.tiff"))).toEqual(Array.from({ length: 3600 }, (_, i) => i ** 3 % 65_521));
  });

  test("PIZ with so many different words that its wavelet wraps", async () => {
    const words = Uint32Array.from({ length: 32 * 1024 }, (_, i) => 0x3f80_0000 + 3 * Math.min(i, 20_000));
    expect(await valuesOf(fixture("many-words.exr"))).toEqual(Array.from(new Float32Array(words.buffer)));
  });

  test("lossy EXR", async () => {
    const errors = (await valuesOf(fixture("lossy.exr"))).map((value, i) => Math.abs(value / METRES[i] - 1));
    expect(Math.max(...errors)).toBeLessThan(0.03);
  });

  test("a RealSense snapshot takes its size from its metadata, also after a spreadsheet has saved that", async () => {
    const raw = fixture("stored_Depth.raw");
    expect(await valuesOf(raw, { sidecar: fixture("stored_Depth_metadata.csv") })).toEqual(STORED);
    const resaved = '\uFEFF"Format";"Z16";\r\n"Resolution x";"21";\r\n"Resolution y";"35";\r\n';
    expect(await valuesOf(raw, { sidecar: textSource("m.csv", resaved) })).toEqual(STORED);
    await expect(readStoredMap(raw)).rejects.toThrow("_metadata.csv");
    const sidecar = textSource("m.csv", resaved.replace("35", "34"));
    await expect(readStoredMap(raw, { sidecar })).rejects.toThrow("gives 21×34");
  });
});

describe("PFM", () => {
  const pfm = (header: string, littleEndian: boolean, first = 1) => {
    const data = new DataView(new ArrayBuffer(8));
    data.setFloat32(0, first, littleEndian);
    data.setFloat32(4, 2, littleEndian);
    return sourceFromBytes("a.pfm", joinBytes([new TextEncoder().encode(header), new Uint8Array(data.buffer)]));
  };

  test.each([
    ["Pf\n1 2\n-1.0\n", true],
    ["Pf\n1 2\n1.0\n", false],
    ["Pf \n1 2 \n-0.003922  \n", true],
    ["Pf\r\n1 2\r\n-1\r\n", true],
  ])("the first stored row is the bottom one, and only the scale's sign counts: %j", async (header, littleEndian) => {
    expect(await valuesOf(pfm(header, littleEndian))).toEqual([2, 1]);
  });

  test("data whose first byte looks like a line break is data", async () => {
    const [first] = new Float32Array(Uint8Array.of(10, 32, 128, 63).buffer);
    expect(await valuesOf(pfm("Pf\n1 2\n-1\n", true, first))).toEqual([2, first]);
  });
});

describe("containers", () => {
  test("with no array called depth, the user picks", async () => {
    const error = await readStoredMap(fixture("two-maps.npz")).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(KeyNeeded);
    expect(error.keys).toEqual(["pred", "smooth"]);
    expect(await valuesOf(fixture("two-maps.npz"), { key: "smooth" })).toEqual(METRES.map((value) => value + 1));
  });

  test("a key that is not there is answered with those that are", async () => {
    await expect(readStoredMap(fixture("two-maps.npz"), { key: "z" })).rejects.toThrow("only pred, smooth");
  });

  test("an HDF5 file far past the size limit is read in parts", async () => {
    const small = fixture("metres.h5");
    let fetched = 0;
    const read = async (start: number, end: number) => {
      fetched += end - start;
      const bytes = new Uint8Array(end - start);
      bytes.set(await small.read(start, end));
      return bytes;
    };
    expect(await valuesOf({ path: "large.h5", size: 3 * 2 ** 30, read })).toEqual(METRES);
    expect(fetched).toBeLessThan(2 ** 21);
  });
});

describe("what is not depth is named for what it is", () => {
  test.each([
    [fixture("picture-inferno.png", "kitchen.png"), /colour picture.*kitchen\.npy/],
    [fixture("picture-side-by-side.png"), /colour picture/],
    [fixture("picture-turbo.jpg", "a_depth_colored.jpg"), /picture.*depth_npy\/a_depth\.npy/],
    [fixture("pickled.npy"), /pickled objects/],
    [fixture("lzf.h5"), /compressed with lzf/],
    [fixture("set.zip"), /ZIP of other files/],
    [sourceFromBytes("v.npy", npyHeader([7])), /shape \(7\)/],
    [textSource("a.png", ""), /is empty/],
    [textSource("a.png", "version https://git-lfs.github.com/spec/v1\n"), /Git LFS pointer/],
    [textSource("a.npy", "1.0 2.0\n"), /is text/],
    [textSource("n.bin", "2&2&3&"), /normal map/],
  ])("%#", async (source, cause) => {
    const error = await readStoredMap(source).catch((thrown) => thrown);
    expect(error.name).toBe("InputError");
    expect(error.message).toMatch(cause);
    expect(error.message).toContain(source.path);
  });
});
