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
