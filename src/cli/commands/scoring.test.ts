import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { encodeNpy } from "../../formats/npy.ts";
import { encodePng8 } from "../../formats/png-writer.ts";
import { floor, roomFiles, TINY_MODEL } from "../testing/room.ts";
import { runCli, tempFolder } from "../testing/run-cli.ts";

const NAMES = ["a", "b"];
const isLeft = (pixel: number) => pixel % 16 < 8;
const each = (folder: string, bytes: Uint8Array, extension = "npy") =>
  Object.fromEntries(NAMES.map((name) => [`${folder}/${name}.${extension}`, bytes]));
const maskPng = (isInside: (pixel: number) => boolean) =>
  encodePng8({
    width: 16,
    height: 12,
    channels: 1,
    data: new Uint8Array(192).map((_, i) => 255 * Number(isInside(i))),
  });

/** Words that start with @ are paths in the folder. */
function open(files: Record<string, Uint8Array | string> = {}) {
  const at = tempFolder({ ...roomFiles({ a: 1.25, b: 1.5 }), ...files });
  const run = (line: string) => runCli(line.split(" ").map((word) => word.replace("@", `${at}/`)));
  const json = async (line: string) => {
    const { stdout, stderr } = await run(`${line} --json`);
    return stdout ? JSON.parse(stdout) : expect.fail(stderr);
  };
  return { at, run, json };
}

const EVALUATE = "evaluate --pred @pred --truth @truth";

test("a mask narrows the scores to either side, and an empty one is no failure, in shards too", async () => {
  const { at, run, json } = open({
    ...each("pred", encodeNpy(floor((depth, i) => depth * (isLeft(i) ? 1.25 : 1.125)))),
    "left.png": maskPng(isLeft),
    "masks/a_mask.png": maskPng(isLeft),
    "masks/b_mask.png": maskPng(() => false),
  });
  expect((await json(`${EVALUATE} --mask @left.png`)).frames).toMatchObject(
    NAMES.map(() => ({ absRel: 0.25, pixels: 96, coverage: 1 })),
  );
  expect((await json(`${EVALUATE} --mask @left.png --outside-mask`)).mean.absRel).toBe(0.125);
  const masked = `${EVALUATE} --mask @masks --metrics all --too-far-within 3`;
  expect(await json(masked)).toMatchObject({ frames: [{ name: "a" }], outside: [{ name: "b" }], skipped: [] });
  expect((await run(`${masked} --fail-above absRel=0.25`)).status).toBe(0);
  for (const k of [1, 2]) writeFileSync(`${at}/${k}.json`, (await run(`${masked} --json --shard ${k}/2`)).stdout);
  expect((await run("merge @1.json @2.json")).stdout).toBe((await run(`${masked} --json`)).stdout);
});

test("a band of distances neither clamps the prediction nor gets an alignment of its own", async () => {
  const { json } = open(each("pred", encodeNpy(floor((depth) => (depth < 2.6 ? 1.25 * depth : depth)))));
  for (const align of ["none", "median"]) {
    const { mean, description } = await json(`${EVALUATE} --between 0,2.6 --align ${align}`);
    expect([mean.absRel, description]).toEqual([0.25, expect.stringContaining("scored only from 0 to 2.6 m")]);
  }
});

test("one prediction that is aligned in two ways gets a row for each, named for it", async () => {
  const { run, json } = open();
  const { models } = await json(`${EVALUATE} --align none --align median`);
  expect(models).toMatchObject([{ model: "pred (no alignment)" }, { model: "pred (median)" }]);
  const { stdout } = await run(`${EVALUATE} --align none --align median --name Raw --name Scaled --metrics absRel`);
  expect(stdout).toMatch(/AbsRel\nNo alignment:\nRaw +0\.375\nMedian scaling per frame:\nScaled +0\.000\n/);
});

test("the fit that calibrate saved is the one that is scored, whatever the preset aligns", async () => {
  const { run, json } = open(each("pred", encodeNpy(floor((depth) => 1.25 * depth))));
  await run("calibrate --pred @pred --truth @truth --save @fit.json");
  const { models } = await json(`${EVALUATE} --adapt none --adapt @fit.json`);
  expect(models).toMatchObject([
    { model: "pred (uncalibrated)", mean: { absRel: 0.25 } },
    { model: "pred (fit)", mean: { absRel: expect.closeTo(0, 5) }, calibration: { alpha: expect.closeTo(0.8, 5) } },
  ]);
  expect(await json(`${EVALUATE} --adapt @fit.json --preset nyu-marigold --crop none`)).toMatchObject({
    align: "none",
  });
  expect(await run(`${EVALUATE} --adapt @fit.json --align median`)).toMatchObject({ status: 2 });
});

test("a sensor stands in for the truth, or calibrates the prediction, where it is confident", async () => {
  const { run, json } = open({
    ...each("sensor", encodeNpy(floor((depth, i) => (isLeft(i) ? 1.125 * depth : 9 - depth)))),
    ...each("confidence", encodeNpy(floor((_, i) => (isLeft(i) ? 2 : 0)))),
  });
  const sensor = "--sensor @sensor --confidence @confidence --min-confidence 2";
  expect(await json(`evaluate --pred @pred ${sensor}`)).toMatchObject({
    reference: "sensor",
    frames: [1.25, 1.5].map((scale) => ({ absRel: expect.closeTo(scale / 1.125 - 1, 6), pixels: 96 })),
  });
  const { models } = await json(`${EVALUATE} ${sensor} --use-sensor none --use-sensor fit --use-sensor fuse`);
  expect(models).toMatchObject(
    [0.375, 0.125, 0.125].map((absRel) => ({ mean: { absRel: expect.closeTo(absRel, 4) } })),
  );
  await run(`fuse --pred @pred ${sensor} --out @fused`);
  expect((await json(`${EVALUATE} ${sensor}`)).mean).toEqual(
    (await json("evaluate --pred @fused --truth @truth")).mean,
  );
});

test.each([
  [0, "--fail-above absRel=0.4"],
  [3, "--fail-above worst.absRel=0.4"],
  [0, "--too-far-within 2.5 --too-far-by 1.5 --fail-above worst.tooFar=0"],
  [3, "--too-far-within 2.5 --fail-above tooFar=0.5"],
  [3, "--too-far-within 1 --fail-above tooFar=0.5"],
  [0, "--fail-below boundaryF1=0.09"],
  [2, "--fail-above tooFar=0.5"],
  [2, "--fail-above predictedAbsRel=0.5"],
  [2, "--between 3,2"],
  [2, "--between 50,60"],
  [2, "--outside-mask"],
  [2, "--mask @rgb/none.png"],
  [2, "--metrics sharpness"],
  [2, "--name a --name b"],
  [2, "--use-sensor fit"],
])("evaluate exits with %i for %s", async (status, flags) => {
  expect(await open().run(`${EVALUATE} ${flags}`)).toMatchObject({ status });
});

test("table puts the runs of evaluate side by side, and refuses a shard", async () => {
  const { at, run } = open();
  writeFileSync(`${at}/all.json`, (await run(`${EVALUATE} --json`)).stdout);
  writeFileSync(`${at}/shard.json`, (await run(`${EVALUATE} --json --shard 1/2`)).stdout);
  expect((await run("table @all.json Again=@all.json --latex @t.tex")).stdout).toMatch(
    /all +Again\n.*\npred( +0\.375 +0\.000){2}\n/,
  );
  expect(readFileSync(`${at}/t.tex`, "utf8")).toContain("{2}{c}{Again}");
  expect(await run("table @all.json @shard.json")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("merge"),
  });
});

test("detect writes a report and keeps to limits, with truth and without", async () => {
  const { at, run, json } = open();
  const detect = `detect --rgb @rgb --pred @pred --out @out --model ${TINY_MODEL} --backend wasm --views 1`;
  const { frames } = await json(`${detect} --report @blind.html`);
  const worst = Math.max(...frames.map((frame: { predictedAbsRel: number }) => frame.predictedAbsRel));
  expect((await run(`${detect} --fail-above worst.predictedAbsRel=${worst}`)).status).toBe(0);
  expect(await run(`${detect} --fail-above worst.absRel=${0.99 * worst}`)).toMatchObject({
    status: 3,
    stderr: expect.stringContaining("worst.predictedAbsRel is"),
  });
  expect((await run(`${detect} --fail-above rmse=9`)).status).toBe(2);
  expect(await run(`${detect} --truth @truth --fail-above worst.absRel=0.4 --report @full.html`)).toMatchObject({
    status: 3,
    stderr: expect.stringContaining("worst.absRel is 0.500000, above 0.4. The worst frame is b."),
  });
  const [blind, full] = ["blind", "full"].map((name) => readFileSync(`${at}/${name}.html`, "utf8"));
  for (const report of [blind, full]) expect(report.match(/alt="Photo with masks"/g)).toHaveLength(2);
  expect([blind, full].map((report) => /Means of 2 frames.*Random baseline/s.test(report))).toEqual([false, true]);
  expect(blind.replace(/base64,[^"]*/g, "")).not.toMatch(/NaN|undefined/);
});
