import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { npy, png16, row } from "../../dataset/testing/files.ts";
import { readStoredMap } from "../../formats/depth-file.ts";
import { encodeNpy } from "../../formats/npy.ts";
import { fixtureBytes, METRES, STORED } from "../../formats/testing/fixtures.ts";
import { diskSource } from "../../node/disk.ts";
import { floor, photoPng } from "../testing/room.ts";
import { runCli, tempFolder } from "../testing/run-cli.ts";

async function convert(file: string | Uint8Array, out: string, ...flags: string[]) {
  const name = typeof file === "string" ? file : "in";
  const content = typeof file === "string" ? fixtureBytes(file) : file;
  const folder = tempFolder({
    [name]: content,
    "stored_Depth_metadata.csv": fixtureBytes("stored_Depth_metadata.csv"),
  });
  const result = await runCli(["convert", join(folder, name), join(folder, out), ...flags]);
  const written = existsSync(join(folder, out)) ? await readStoredMap(await diskSource(join(folder, out))) : undefined;
  return { ...result, type: written?.type, values: written && Array.from(written.values) };
}

test.each(["npy", "npz", "pfm", "png", "exr", "tif"])("--raw keeps the stored values in a .%s", async (extension) => {
  expect(await convert("stored_Depth.raw", `out.${extension}`, "--raw")).toMatchObject({ status: 0, values: STORED });
});

test("--raw keeps the type and the codes for missing, and asks nothing", async () => {
  expect(await convert(png16(row(65_535, 65_535)), "out.npy", "--raw")).toMatchObject({
    stderr: "",
    type: "uint16",
    values: [65_535, 65_535],
  });
});

test("floats are written in metres with NaN for missing, and the assumption is told", async () => {
  const assumed = await convert(png16(row(0, 500)), "out.npy");
  expect(assumed).toMatchObject({ values: [Number.NaN, 0.5], stderr: expect.stringContaining("1000 units a metre") });
  expect((await convert(png16(row(768)), "out.npy", "--truth-unit", "256")).values).toEqual([3]);
});

test("a PNG is in millimetres, and what does not fit is refused", async () => {
  expect((await convert(npy(row(Number.NaN, 8.213)), "out.png")).values).toEqual([0, 8213]);
  expect(await convert(npy(row(70)), "out.png")).toMatchObject({ status: 2, values: undefined });
  expect((await convert(npy(row(70)), "out.png", "--out-unit", "256")).values).toEqual([17_920]);
});

test.each(["exr", "tiff"])("a .%s holds metres", async (extension) => {
  expect((await convert(png16(row(0, 500)), `out.${extension}`)).values).toEqual([Number.NaN, 0.5]);
});

test("a relative map fills the PNG's range in its own direction, even where it was read the other way", async () => {
  for (const reversed of ["no", "yes"]) {
    const flags = ["--pred-kind", "inverse", "--pred-missing", "none", "--pred-reversed", reversed];
    expect(await convert(npy(row(0, 0.125, 0.625)), "out.png", ...flags)).toMatchObject({
      values: [0, 13_107, 65_535],
      stderr: expect.stringContaining("value = stored / 104856"),
    });
  }
});

test("the name's ending decides over --format, which serves a name that has none", async () => {
  expect((await convert(npy(row(2)), "out.png", "--format", "exr")).values).toEqual([2000]);
  expect((await convert(npy(row(2)), "out", "--format", "png")).values).toEqual([2000]);
});

test("--enlarge takes the photo's size, and needs the photo", async () => {
  const [map, photo] = [encodeNpy(floor()), join(tempFolder({ "a.png": photoPng() }), "a.png")];
  expect((await convert(map, "out.exr", "--enlarge", "--rgb", photo)).values).toHaveLength(32 * 24);
  expect(await convert(map, "out.exr", "--enlarge")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("--rgb"),
  });
});

test("a map of another shape than its photo is asked about, and the flag that is offered works", async () => {
  const square = encodeNpy({ width: 12, height: 12, data: floor().data.slice(0, 144) });
  const flags = ["--enlarge", "--rgb", join(tempFolder({ "a.png": photoPng() }), "a.png")];
  expect((await convert(square, "out.npy", ...flags)).stderr).toContain("--pred-placement stretch");
  expect((await convert(square, "out.npy", ...flags, "--pred-placement", "stretch")).values).toHaveLength(32 * 24);
});

test("--out-size makes up no depth between two surfaces", async () => {
  expect((await convert(npy(row(2, 2, 2, 8, 8, 8, 8, 8)), "out.npy", "--out-size", "4")).values).toEqual([2, 8, 8, 8]);
});

test("a container's array and a stack's frame are picked by flags that the errors name", async () => {
  expect(await convert("stack-nyu.mat", "out.npy")).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/rawDepths.*--key/),
  });
  expect((await convert("stack-nyu.mat", "out.npy", "--key", "depths")).stderr).toContain("--frame");
  const { values } = await convert("stack-nyu.mat", "out.npy", "--key", "depths", "--frame", "2");
  expect(values).toEqual(METRES.map((value) => value + 1));
});

test("a picture is refused, even with --raw", async () => {
  expect(await convert("picture-inferno.png", "out.npy", "--raw")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("picture"),
  });
});

test("the input is never overwritten", async () => {
  const path = join(tempFolder({ "a.npy": npy(row(0, 2)) }), "a.npy");
  expect((await runCli(["convert", path, path, "--overwrite"])).status).toBe(2);
  expect(new Uint8Array(readFileSync(path))).toEqual(npy(row(0, 2)));
});
