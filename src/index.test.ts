import { execFileSync } from "node:child_process";
import { expect, onTestFinished, test } from "vitest";
import { floor, roomFiles, TINY_MODEL } from "./cli/testing/room.ts";
import { runCli, tempFolder } from "./cli/testing/run-cli.ts";
import { encodeNpy } from "./formats/npy.ts";
import {
  classShares,
  DEFAULT_PROTOCOL,
  detectRequest,
  flaggedClasses,
  gateFailures,
  inspect,
  openDetector,
  parseLimits,
  predictedErrors,
  readFrames,
  scoreFrame,
} from "./index.ts";

test("the API and the command line give the same answers, through a real network", async () => {
  const at = tempFolder(roomFiles({ a: 1.25, b: 0.75 }));
  const paths = { rgb: `${at}/rgb`, pred: `${at}/pred`, truth: `${at}/truth` };
  const detector = await openDetector({ model: TINY_MODEL });
  const frames = [];
  for await (const frame of readFrames(paths)) {
    const { name, predictions, truth } = frame;
    const prediction = predictions[0].depth;
    const { field } = await detector.detect(detectRequest(frame, [], {}));
    const errors = predictedErrors(field, prediction, { value: 0.15, unit: "metres" });
    const scored = truth && scoreFrame([{ name, prediction, align: "none" }], truth.depth, DEFAULT_PROTOCOL);
    frames.push({
      name,
      shares: classShares(flaggedClasses(errors)),
      scores: { metrics: { absRel: scored?.[0].score.absRel } },
    });
  }
  detector.dispose();

  const flags = Object.entries({ ...paths, out: `${at}/out`, model: TINY_MODEL }).flatMap(([flag, path]) => [
    `--${flag}`,
    path,
  ]);
  expect(JSON.parse((await runCli(["detect", "--json", ...flags])).stdout)).toMatchObject({ frames });
  expect(frames.map(({ scores }) => scores.metrics.absRel)).toEqual([0.25, 0.25]);
});

test("a plan gives the same through the API as its flags do, with cameras and a sensor", async () => {
  const rooms = (folder: string) => `public/rooms/${folder}`;
  const paths = { pred: rooms("pred-simulated"), truth: rooms("truth") };
  const sensed = { sensor: rooms("sensor"), confidence: rooms("confidence") };
  const posed = { rgb: rooms("rgb"), cameras: rooms("cameras.json") };
  const command = async (name: string, given: object, ...flags: string[]) => {
    const named = Object.entries(given).flatMap(([flag, path]) => [`--${flag}`, path]);
    return JSON.parse((await runCli([name, "--json", ...named, ...flags])).stdout);
  };
  const plan = { thresholds: { metres: 0.2 }, iterations: 2, fitting: { minConfidence: 2 } };
  const set = await inspect({ ...paths, ...sensed, ...posed }, plan, { model: TINY_MODEL });
  onTestFinished(set.close);
  const [name] = set.names;
  const judging = ["--model", TINY_MODEL, "--min-confidence", "2", "--shard", "1/1000", "--out", tempFolder()];

  const [detected] = (await command("detect", { ...paths, ...posed, ...sensed }, ...judging, "--threshold", "0.2"))
    .frames;
  expect({ name, index: 0, ...(await set.detect(name)) }).toMatchObject(detected);
  expect(detected.evidence.points.used).toBeGreaterThan(1000);
  expect(await set.load(name)).toMatchObject({ name, truth: { path: `${paths.truth}/${name}.png` } });
  const [corrected] = (await command("correct", { ...paths, ...posed, ...sensed }, ...judging, "--iterations", "2"))
    .frames;
  expect({ name, index: 0, ...(await set.correct(name)) }).toMatchObject(corrected);
  expect((await set.evaluate()).models[0].frames).toMatchObject((await command("evaluate", paths)).frames);
  const fusing = ["--min-confidence", "2", "--out", tempFolder()];
  const [fused] = (await command("fuse", { pred: paths.pred, ...sensed }, ...fusing)).frames;
  const { calibration, ...counts } = await set.fuse(name);
  expect({ name, ...calibration, ...counts }).toMatchObject(fused);
});

test("a fit from the API goes back into a plan", async () => {
  const at = tempFolder(roomFiles({ a: 1.25, b: 1.25, c: 1.25 }));
  const paths = { pred: `${at}/pred`, truth: `${at}/truth` };
  const { fit } = await (await inspect(paths)).calibrate();
  const { models } = await (await inspect(paths, { everyModel: fit })).evaluate();
  expect([fit.calibration.alpha, models[0].frames[0].absRel]).toEqual([expect.closeTo(0.8, 5), expect.closeTo(0, 5)]);
});

test("a fit that was asked for settles no question of the scores", async () => {
  const at = tempFolder(roomFiles({ a: 1000 }));
  const set = await inspect({ pred: `${at}/pred`, truth: `${at}/truth` }, { fitting: { method: "median" } });
  await expect(set.evaluate()).rejects.toThrow("--pred-unit 1000");
});

test("a plan scores within a mask, keeps to limits, and writes the report with verdicts", async () => {
  const at = tempFolder({ ...roomFiles({ a: 1.25, b: 1.5 }), "top.npy": encodeNpy(floor((_, i) => Number(i < 32))) });
  const paths = { rgb: `${at}/rgb`, pred: `${at}/pred`, truth: `${at}/truth`, mask: `${at}/top.npy`, names: ["ours"] };
  const plan = { protocol: { ...DEFAULT_PROTOCOL, metrics: "all" }, evidence: { views: { count: 1 } } } as const;
  const set = await inspect(paths, plan, { model: TINY_MODEL, backend: "wasm" });
  onTestFinished(set.close);
  const [evaluation, runs] = [await set.evaluate(), await set.detections()];
  expect(evaluation.models[0].frames[0]).toMatchObject({ pixels: 32, boundaryF1: expect.any(Number) });
  for (const results of [evaluation, ...runs]) {
    expect(gateFailures(results, parseLimits("worst.absRel=0.4", "above"))).toEqual([
      "ours: worst.absRel is 0.500000, above 0.4. The worst frame is b.",
    ]);
  }
  const reports = [await set.report(), await set.report(runs)];
  expect(reports.map((report) => report.includes("Photo with masks"))).toEqual([false, true]);
});

test.each([
  [{ threshold: 0.2 }, /threshold/],
  [{ thresholds: { metres: -1 } }, /thresholds.metres/],
  [{ models: { ours: {} } }, /ours, but the models are pred/],
])("the plan %j is refused", async (plan, message) => {
  await expect(inspect({ pred: `${tempFolder(roomFiles({ a: 1 }))}/pred` }, plan)).rejects.toThrow(message);
});

test("the example prints what `detect` and `correct` find, with the shipped weights", async () => {
  const [rgb, pred, truth] = ["rgb/office/00.jpg", "pred-simulated/office/00.png", "truth/office/00.png"].map(
    (path) => `public/rooms/${path}`,
  );
  const example = ["--import", "tsx", "examples/find-errors.ts", rgb, pred, truth];
  const env = { ...process.env, TSX_TSCONFIG_PATH: "examples/tsconfig.json" };
  const { under, over, before, after } = JSON.parse(String(execFileSync(process.execPath, example, { env })));

  const flags = ["--rgb", rgb, "--pred", pred, "--truth", truth, "--json", "--out", tempFolder()];
  const firstFrame = async (command: string) => JSON.parse((await runCli([command, ...flags])).stdout).frames[0];
  expect((await firstFrame("detect")).flagged).toEqual({ under, over });
  expect((await firstFrame("correct")).scores).toMatchObject({ before: { absRel: before }, after: { absRel: after } });
});
