import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { roomFiles, TINY_MODEL } from "./cli/testing/room.ts";
import { runCli, tempFolder } from "./cli/testing/run-cli.ts";
import {
  classShares,
  DEFAULT_PROTOCOL,
  detectRequest,
  flaggedClasses,
  openDetector,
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
      flagged: classShares(flaggedClasses(errors)),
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
