import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { runCli, tempFolder } from "../cli/testing/run-cli.ts";
import { giveBack } from "../core/spare-floats.ts";
import { diskSource } from "../node/disk.ts";
import { chooseMap } from "./depth-file.ts";
import { type Haste, readLargeMap } from "./large-map.ts";
import { encodeNpy } from "./npy.ts";
import { openFile } from "./open-file.ts";

const SIZE = { width: 1200, height: 900 };
const floor = (change = (depth: number, _pixel: number) => depth) =>
  new Float64Array(SIZE.width * SIZE.height).map((_, i) => change(5 - Math.floor(i / SIZE.width) / 256, i));
const npy = (values: Float32Array | Float64Array) => encodeNpy({ ...SIZE, type: "float32", values });

async function read(path: string, haste: Haste) {
  const source = await diskSource(path);
  return readLargeMap(source, chooseMap(source, await openFile(source)), undefined, haste);
}

test("a map is read whole into the last one's memory, or at a glance unless it is sparse", async () => {
  const at = tempFolder({
    "a.npy": npy(floor()),
    "sparse.npy": npy(Float32Array.from(floor((depth, i) => (i % 99 ? 0 : depth)))),
  });
  const first = await read(`${at}/sparse.npy`, "once");
  giveBack(first ? [first.values] : []);
  const second = await read(`${at}/a.npy`, "once");
  expect(second?.values).toBe(first?.values);
  expect(floor().every((depth, i) => depth === second?.values[i])).toBe(true);
  const glance = await read(`${at}/a.npy`, "glance");
  expect([glance?.width, glance?.height, glance?.values.at(-1)]).toEqual([592, 444, 5 - 898 / 256]);
  expect(await read(`${at}/sparse.npy`, "glance")).toBeUndefined();
});

test("a skim is no glance where one pixel that it passes over lies near 0 or below", async () => {
  const withSecond = (value: number) => npy(Float32Array.from(floor((depth, i) => (i === 2 ? value : depth))));
  const at = tempFolder({ "hole.npy": withSecond(0), "near.npy": withSecond(0.01), "below.npy": withSecond(-1) });
  const widths = (haste: Haste) =>
    Promise.all(["hole", "near", "below"].map(async (name) => (await read(`${at}/${name}.npy`, haste))?.width));
  expect(await widths("glance")).toEqual([592, 592, 592]);
  expect(await widths("skim")).toEqual([592, undefined, undefined]);
});

test("a map that is scored in parts gets the scores of the whole map, however it is read", async () => {
  const rough = (depth: number, i: number) => (i % 37 === 0 ? 0 : depth * (1 + (i % 11) / 40 + (i % 1200) / 9000));
  const at = tempFolder({
    "pred/a.npy": npy(floor(rough)),
    "pred/b.npy": npy(floor((depth, i) => (i % 500 === 1 ? -1 : rough(depth, i)))),
    "truth/a.npy": npy(Float32Array.from(floor((depth, i) => (i % 53 ? 1000 * depth : 7)))),
    "truth/b.npy": npy(floor((depth) => 1000 * depth)),
  });
  const given = ["--pred", `${at}/pred`, "--truth", `${at}/truth`, "--truth-unit", "1000", "--truth-missing", "7"];
  const framesWith = async (flags: string[]) =>
    JSON.parse((await runCli(["evaluate", "--json", ...given, ...flags])).stdout).frames;
  for (const flags of [[], ["--pred-flip", "horizontal"], ["--max-depth", "4"]]) {
    const inParts = await framesWith(flags);
    expect(inParts).toHaveLength(2);
    // A band that holds every distance changes no score, and needs the whole maps.
    expect(inParts).toEqual(await framesWith([...flags, "--between", "0,1000"]));
  }
}, 30_000);

test("large maps get the scores, the questions and the faults that small ones do", async () => {
  const scaled = (scale: number) => npy(Float32Array.from(floor((depth) => scale * depth)));
  const files = { a: 1.25, b: 1.5, c: 1 };
  const at = tempFolder(
    Object.fromEntries(
      Object.entries(files).flatMap(([name, scale]) => [
        [`pred/${name}.npy`, scaled(scale)],
        [`truth/${name}.npy`, scaled(1)],
      ]),
    ),
  );
  writeFileSync(`${at}/pred/c.npy`, readFileSync(`${at}/pred/c.npy`).subarray(0, 3e6));
  const evaluate = (...flags: string[]) =>
    runCli(["evaluate", "--pred", `${at}/pred`, "--truth", `${at}/truth`, "--json", ...flags]);
  const { models } = JSON.parse((await evaluate("--align", "none", "--align", "median")).stdout);
  expect(models).toMatchObject([
    { frames: [{ absRel: 0.25, pixels: 1_080_000 }, { absRel: 0.5 }], skipped: [{ name: "c" }] },
    { mean: { absRel: expect.closeTo(0, 6) } },
  ]);
  for (const name of Object.keys(files)) writeFileSync(`${at}/truth/${name}.npy`, scaled(1000));
  expect(await evaluate()).toMatchObject({ status: 2, stderr: expect.stringContaining("--truth-unit 1000") });
});
