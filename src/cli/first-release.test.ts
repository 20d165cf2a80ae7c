// What users saved with version 0.1.0 opens whole. fixtures/v0.1.0/write.sh wrote the files with that version.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { readSavedFit } from "../calibration/saved-fit.ts";
import { diskSource } from "../node/disk.ts";
import { runCli, tempFolder } from "./testing/run-cli.ts";

const SAVED = fileURLToPath(new URL("fixtures/v0.1.0", import.meta.url));
const SAVED_WEIGHTS = fileURLToPath(new URL("../network/first-release/fixtures/tiny", import.meta.url));
const savedJson = (name: string) => JSON.parse(readFileSync(`${SAVED}/${name}`, "utf8"));

function openCopy() {
  const at = tempFolder();
  cpSync(SAVED, at, { recursive: true });
  const run = (line: string, ...more: string[]) => runCli([...line.replaceAll("@", `${at}/`).split(" "), ...more]);
  return { at, run };
}

test.each(["evaluate", "detect", "correct"])("shards of %s merge into what they did then", async (command) => {
  const { status, stdout } = await openCopy().run(`merge @${command}-2.json @${command}-1.json`);
  const { predictedAbsRel: _added, p95: _p95, worst: _worst, ...merged } = JSON.parse(stdout);
  expect([status, merged]).toEqual([0, savedJson(`${command}.json`)]);
});

test("an old shard of evaluate merges with a new one", async () => {
  const { at, run } = openCopy();
  const { stdout } = await run("evaluate --pred @pred --truth @truth --align affine --shard 2/2 --json");
  writeFileSync(`${at}/evaluate-2.json`, stdout);
  expect(JSON.parse((await run("merge @evaluate-1.json @evaluate-2.json")).stdout)).toMatchObject(
    savedJson("evaluate.json"),
  );
});

test.each(["line.json", "adapted.json"])("the fit %s loses no field", async (name) => {
  expect({ formatVersion: 1, ...(await readSavedFit(await diskSource(`${SAVED}/${name}`))) }).toEqual(savedJson(name));
});

test("a saved α and β fill a sensor as they did, over that version's own outputs", async () => {
  const { at, run } = openCopy();
  const fused = await run("fuse --pred @pred --sensor @truth --max-depth 4 --adapt @line.json --out @fused --json");
  expect([fused.status, JSON.parse(fused.stdout)]).toEqual([0, savedJson("fuse.json")]);
  expect(readFileSync(`${at}/fused/a.npy`)).toEqual(readFileSync(`${SAVED}/fused/a.npy`));
});

test("a saved fit of the detector gives the verdicts that it gave", async () => {
  const line = "detect --rgb @rgb --pred @pred --adapt @adapted.json --out @out --json";
  const { frames, calibration } = JSON.parse((await openCopy().run(line, "--model", SAVED_WEIGHTS)).stdout);
  const then = savedJson("detect-adapted.json");
  expect(calibration).toEqual(then.calibration);
  for (const [i, { flagged, predictedAbsRel, evidence }] of then.frames.entries()) {
    expect(frames[i]).toMatchObject({
      evidence: { views: evidence.views, adapted: true },
      flagged: { under: expect.closeTo(flagged.under, 1), over: expect.closeTo(flagged.over, 1) },
      predictedAbsRel: expect.closeTo(predictedAbsRel, 3),
    });
  }
});

test("its records still tell its outputs from the user's files", async () => {
  const { at, run } = openCopy();
  const correct = () => run("correct --rgb @rgb/a.png --pred @pred/a.npy --out @corrected", "--model", SAVED_WEIGHTS);
  cpSync(`${at}/pred/b.npy`, `${at}/corrected/a.npy`);
  expect(await correct()).toMatchObject({ status: 2, stderr: expect.stringContaining("--overwrite") });
  cpSync(`${SAVED}/corrected/a.npy`, `${at}/corrected/a.npy`);
  expect((await correct()).status).toBe(0);
  expect(() => readFileSync(`${at}/corrected/a.json`), "the note on a shape-only run").toThrow("ENOENT");
});
