// The page and the command line are two hosts of one pipeline, so one plan gives the same numbers in both.
import { execFile } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { promisify } from "node:util";
import type { Page } from "@playwright/test";
import { detected, downloaded, expect, exported, judgeInMetres, test, writeFolder } from "./testing/page.ts";
import { jsonFile, scene, type TestFile } from "./testing/scene.ts";
import { TINY_MODEL } from "./testing/server.ts";

test.use({ pictures: false });

const rooms = ["a", "b", "c", "d"].map((name, i) => ({ name, ...scene({ x: 0.1 * i, wrong: 1 + i / 4 }) }));
const frames = rooms.flatMap(({ name, photo, prediction, truth }) => [
  { ...photo, name: `rgb/${name}.png` },
  { ...prediction, name: `pred/${name}.npy` },
  { ...truth, name: `truth/${name}.png` },
]);
const cameras = jsonFile("cameras.json", Object.fromEntries(rooms.map(({ name, camera }) => [name, camera])));
const seconds = rooms.map(({ name }, i) => ({ ...scene({ x: 0.1 * i + 0.25 }).photo, name: `rgb-right/${name}.png` }));

/** A count of flags may differ by as much as their share of the frame does. */
const PIXELS = 160 * 120;

/** Sums may be added up in another order on another number of threads. */
const rounded = (text: string) =>
  JSON.parse(text, (_, value) => (typeof value === "number" ? Number(value.toFixed(5)) : value));

/** The browser's and Node's logarithms differ in their last bits, which can tip a track or a swept cell either way. */
const nearly = (rows: unknown) =>
  JSON.parse(JSON.stringify(rows), (key, value) => {
    if (typeof value !== "number") return value;
    const whole = key === "flagged" || key === "hits" ? PIXELS : Math.max(Math.abs(value), 1);
    return expect.closeTo(value, -Math.log10(0.002 * whole));
  });

async function openInBoth(page: Page, files: readonly TestFile[]) {
  const folder = await writeFolder(test.info(), files);
  await page.goto("/");
  await page.getByLabel("Open folder").setInputFiles(folder);
  await judgeInMetres(page);
  let runs = 0;
  return async (line: string) => {
    const model = line.startsWith("evaluate") ? [] : ["--model", `${process.cwd()}/${TINY_MODEL}`];
    const out = line.startsWith("detect") ? ["--out", test.info().outputPath(`out-${runs++}`)] : [];
    const command = [`${process.cwd()}/dist/node/cli.js`, ...line.split(" "), ...model, ...out, "--json"];
    return rounded((await promisify(execFile)(process.execPath, command, { cwd: folder })).stdout);
  };
}

const DETECT = "detect --rgb rgb --pred pred --truth truth";

async function expectSameDetections(page: Page, { frames: rows, mode, threshold }: Record<string, unknown>) {
  await detected(page);
  expect(rows).toHaveLength(rooms.length);
  const inPage = rounded(String(await exported(page, "Detections JSON")));
  expect({ frames: inPage.frames, mode: inPage.mode, threshold: inPage.threshold }).toEqual({
    frames: nearly(rows),
    mode,
    threshold,
  });
}

test("posed views, one view, and the shape alone", async ({ page }) => {
  const cli = await openInBoth(page, [...frames, cameras]);
  await expectSameDetections(page, await cli(`${DETECT} --cameras cameras.json`));

  await page.getByLabel("Number of views").selectOption("1, this photo alone");
  await page.getByRole("slider", { name: "Threshold" }).fill("0.3");
  const alone = await cli(`${DETECT} --cameras cameras.json --views 1 --threshold 0.3`);
  await expectSameDetections(page, alone);
  // The panel counts for itself, so that it can follow the slider.
  const { under, over, doubtful } = alone.frames[0].shares;
  expect((await detected(page)).wrong).toBe(Math.round(100 * (under + over + doubtful)));

  await page.getByRole("button", { name: "Judge its shape alone" }).click();
  await expect(page.getByText("Only the shape is judged.")).toBeVisible();
  await expectSameDetections(page, await cli(`${DETECT} --cameras cameras.json --views 1 --shape-only`));
});

test("a named partner with three views", async ({ page }) => {
  const cli = await openInBoth(page, [...frames, ...seconds]);
  await page.getByLabel("Number of views").selectOption({ label: "at most 3" });
  const found = await cli(`${DETECT} --second-rgb rgb-right --views 3`);
  await expectSameDetections(page, found);
});

test("scores, with and without an alignment", async ({ page }) => {
  const cli = await openInBoth(page, frames);
  const inPage = async () => rounded(String(await exported(page, "Scores JSON"))).models;
  expect(await inPage()).toEqual((await cli("evaluate --pred pred --truth truth")).models);

  await page.getByRole("button", { name: "Protocol" }).click();
  await page.getByLabel("Farthest truth").fill("3.5");
  await page.getByLabel("Alignment").selectOption("median scaling per frame");
  await expect(page.getByText("to 3.5 m, no crop, median scaling")).toBeVisible();
  await page.keyboard.press("Escape");
  expect(await inPage()).toEqual(
    (await cli("evaluate --pred pred --truth truth --max-depth 3.5 --align median")).models,
  );
});

test("a fit, and the verdicts under it", async ({ page }, info) => {
  const cli = await openInBoth(page, frames);
  await page.getByRole("tab", { name: "Calibrate" }).click();
  await page.getByLabel("Fit on").selectOption("All frames");
  await page.getByRole("button", { name: "Fit α and β" }).click();
  await expect(page.getByText("Least squares, on 4 frames.")).toBeVisible();
  const saved = await downloaded(page, "Save the fit");
  const { alpha, beta } = await cli("calibrate --pred pred --truth truth");
  expect(rounded(String(saved))).toMatchObject({ alpha, beta });
  expect(alpha).not.toBe(1);

  await writeFile(info.outputPath("set", "page.fit.json"), saved);
  await page.getByRole("tab", { name: "Detect" }).click();
  await expectSameDetections(page, await cli(`${DETECT} --adapt page.fit.json`));
});
