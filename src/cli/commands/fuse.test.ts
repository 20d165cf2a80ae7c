import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { depthFile, framesOf, slope } from "../../calibration/testing/files.ts";
import { readStoredMap } from "../../formats/depth-file.ts";
import { diskSource } from "../../node/disk.ts";
import { runCli, tempFolder } from "../testing/run-cli.ts";

const TRUTH = slope(0);
const paint = (value: (truth: number, x: number) => number) => depthFile(TRUTH.map((row) => row.map(value)));

/** The sensor has no value in columns 0 to 3, and a wrong one, of low confidence, in columns 4 and 5. */
const FILES = {
  ...framesOf(["room/a"], (truth) => (truth - 0.5) / 2),
  "sensor/room/a.npy": paint((truth, x) => (x < 4 ? 0 : x < 6 ? 9 : truth)),
  "confidence/room/a.npy": paint((_, x) => (x < 6 ? 1 : 2)),
};
const GATE = ["--confidence", "@confidence", "--min-confidence", "2"];

function inFolder(files: Record<string, Uint8Array>) {
  const folder = tempFolder(files);
  const run = (...args: string[]) => runCli(args.map((arg) => arg.replace("@", `${folder}/`)));
  return {
    folder,
    run,
    fuse: (...flags: string[]) => run("fuse", "--pred", "@pred", "--sensor", "@sensor", "--out", "@out", ...flags),
    read: async (path: string) => [...(await readStoredMap(await diskSource(join(folder, "out", path)))).values],
  };
}

const nearTruth = TRUTH.flat().map((truth) => expect.closeTo(truth, 4));

it("keeps the confident sensor, fills the rest, and marks which is which", async () => {
  const { fuse, read } = inFolder(FILES);
  const { status, stdout } = await fuse(...GATE, "--json");
  expect(status).toBe(0);
  expect(await read("room/a.npy")).toEqual(nearTruth);
  expect((await read("room/a.source.png")).slice(4, 8)).toEqual([128, 128, 255, 255]);
  expect(JSON.parse(stdout).frames).toMatchObject([{ name: "room/a", kept: 120, filled: 72, missing: 0 }]);
});

it("writes another format and size, and removes the map of the run before", async () => {
  const { folder, fuse, read } = inFolder(FILES);
  await fuse(...GATE);
  await fuse(...GATE, "--format", "png", "--out-unit", "256");
  expect(await read("room/a.png")).toEqual(TRUTH.flat().map((truth) => Math.round(256 * truth)));
  expect(existsSync(join(folder, "out/room/a.npy"))).toBe(false);
  await fuse(...GATE, "--format", "exr", "--out-size", "8");
  expect([(await read("room/a.exr")).length, (await read("room/a.source.png")).length]).toEqual([48, 48]);
});

it("keeps all that the sensor has where there is no confidence", async () => {
  const { fuse, read } = inFolder(FILES);
  await fuse("--no-blend", "--sensor-missing", "0");
  expect((await read("room/a.npy")).slice(3, 5)).toEqual([nearTruth[3], 9]);
});

it("asks for the minimum that goes with a confidence", async () => {
  const { status, stderr } = await inFolder(FILES).fuse("--confidence", "@confidence");
  expect([status, stderr]).toEqual([2, expect.stringContaining("--min-confidence")]);
});

it("fills a frame whose sensor is confident nowhere by the set's fit", async () => {
  const blind = {
    "pred/b.npy": paint((truth) => (truth - 0.5) / 2),
    "sensor/b.npy": paint(() => 9),
    "confidence/b.npy": paint(() => 0),
  };
  const { fuse, read } = inFolder({ ...FILES, ...blind });
  const { status, stderr } = await fuse(...GATE);
  expect([status, stderr]).toEqual([0, expect.stringContaining("b: It cannot be fitted alone")]);
  expect(await read("b.npy")).toEqual(nearTruth);
});

it("writes nothing for a prediction that cannot be calibrated", async () => {
  const { fuse, folder } = inFolder({ ...FILES, "pred/room/a.npy": paint(() => 2) });
  const { status, stderr } = await fuse(...GATE);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/a.npy: The prediction is constant/)]);
  expect(existsSync(join(folder, "out"))).toBe(false);
});

it("takes α and β from a saved fit, and reads the prediction in that fit's unit", async () => {
  const { run, fuse, read } = inFolder({ ...FILES, ...framesOf(["room/a"], (truth) => 50 * truth) });
  await run("calibrate", "--pred", "@pred", "--truth", "@truth", "--pred-unit", "100", "--save", "@fit.json");
  await fuse(...GATE, "--adapt", "@fit.json", "--no-blend");
  expect(await read("room/a.npy")).toEqual(nearTruth);
});

it("reads inverse depth that was turned over as the saved fit did", async () => {
  const { run, fuse, read } = inFolder({ ...FILES, ...framesOf(["room/a"], (truth) => -1 / truth) });
  const turned = ["--pred-kind", "inverse", "--pred-reversed", "yes"];
  await run("calibrate", "--pred", "@pred", "--truth", "@truth", ...turned, "--save", "@fit.json");
  await fuse(...GATE, "--adapt", "@fit.json", "--no-blend");
  expect(await read("room/a.npy")).toEqual(nearTruth);
});
