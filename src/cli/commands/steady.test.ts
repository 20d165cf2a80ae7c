import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { decode } from "fast-png";
import { expect, test } from "vitest";
import { resizeSmooth } from "../../core/resample.ts";
import { clipFiles, mapped, misscaled, spreadOfScale, standStill } from "../../flicker/testing/clips.ts";
import { readFrames } from "../../node/api.ts";
import { runCli, tempFolder } from "../testing/run-cli.ts";

const SHOTS = standStill(4);
const METRIC = { prediction: { kind: "metric" } } as const;

function commandFor(maps = misscaled(SHOTS), kind = "metric") {
  const folder = tempFolder(clipFiles(SHOTS.slice(0, maps.length), maps));
  const at = (...parts: string[]) => join(folder, ...parts);
  return {
    at,
    steady: (...flags: string[]) =>
      runCli(["steady", "--pred-kind", kind, "--rgb", at("rgb"), "--pred", at("pred"), ...flags]),
  };
}

test("it measures, writes maps that can be read back as predictions, and finds those steady", async () => {
  const { at, steady } = commandFor();
  const { status, stdout } = await steady("--out", at("out"), "--json");
  expect(status).toBe(0);
  const found = JSON.parse(stdout);
  expect(found.flicker).toBeGreaterThan(0.05);
  expect(found).toMatchObject({ drift: expect.any(Number), frames: [{ name: "00", flicker: null }, {}, {}, {}] });
  expect(readdirSync(at("out"))).toEqual(expect.arrayContaining(["03.npy", "03.flicker.png"]));

  const maps = [];
  for await (const { predictions } of readFrames({ rgb: at("rgb"), pred: at("out") }, METRIC))
    maps.push(predictions[0].depth);
  expect(spreadOfScale(maps, SHOTS)).toBeLessThan(0.001);
  const again = await runCli(["steady", "--pred-kind", "metric", "--rgb", at("rgb"), "--pred", at("out")]);
  expect(again.stdout).toMatch(/changes by 0\.0\d % a frame/);
});

test("a damaged frame is skipped, loses its old output, and does not cut the clip", async () => {
  const { at, steady } = commandFor();
  await steady("--out", at("out"));
  writeFileSync(at("pred", "02.npy"), readFileSync(at("pred", "02.npy")).subarray(0, 900));
  const { status, stdout, stderr } = await steady("--out", at("out"), "--json");
  expect(status).toBe(1);
  expect(stderr).toContain("02.npy");
  expect(JSON.parse(stdout)).toMatchObject({ cuts: 0, frames: [{ name: "00" }, { name: "01" }, { name: "03" }] });
  expect(readdirSync(at("out"))).not.toContain("02.npy");
});

test("PNGs of a map that counts from its top keep its direction, and share one range", async () => {
  const { at, steady } = commandFor(
    misscaled(SHOTS).map((map) => mapped(map, (depth) => 10 - depth)),
    "relative",
  );
  await steady("--out", at("out"), "--format", "png", "--pred-reversed", "yes");
  const [first, last] = ["00.png", "03.png"].map((name) => decode(readFileSync(at("out", name))).data);
  const [near, far] = [120 * 320 + 20, 120 * 320 + 300];
  expect(first[near]).toBeGreaterThan(first[far]);
  for (const pixel of [near, far]) expect(Math.abs(first[pixel] - last[pixel])).toBeLessThan(200);
});

test("--enlarge gives a coarse map its photo's size", async () => {
  const { at, steady } = commandFor(misscaled(SHOTS).map((map) => resizeSmooth(map, { width: 80, height: 60 })));
  await steady("--out", at("out"), "--enlarge");
  const maps = [];
  for await (const { predictions } of readFrames({ pred: at("out") }, METRIC)) maps.push(predictions[0].depth);
  expect(maps[3]).toMatchObject({ width: 320, height: 240 });
  expect(spreadOfScale(maps, SHOTS)).toBeLessThan(0.002);
});

test("one frame, and a format with no folder, are refused", async () => {
  const { steady } = commandFor([SHOTS[0].truth]);
  expect(await steady()).toMatchObject({ status: 2, stderr: expect.stringContaining("at least two") });
  expect(await steady("--format", "exr")).toMatchObject({ status: 2, stderr: expect.stringContaining("--out") });
});
