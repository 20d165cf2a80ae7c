// The researcher's table and the engineer's limits, in the page.
import { encodePng8 } from "../src/formats/png-writer.ts";
import { downloaded, dropFiles, expect, expectAccessible, exported, section, test } from "./testing/page.ts";
import { scene } from "./testing/scene.ts";
import { openSet, scored, twoModels } from "./testing/sets.ts";

test.use({ pictures: false });

test("two data sets make one table, which outlives a reload, and a set is held to limits", async ({ page }) => {
  await openSet(page);
  await scored(page);
  await page.getByRole("tab", { name: "Whole set" }).click();
  const means = section(page, "Means");
  await page.getByRole("checkbox", { name: "Sharpness and 3D shape" }).check();
  await expect(means.getByRole("columnheader").last()).toHaveText("Boundary F1");
  await means.getByRole("button", { name: "Add to the table of data sets" }).click();

  await page.getByLabel("Fail above").fill("absRel=1");
  await expect(section(page, "Limits").getByRole("status")).toHaveText("Passed.");
  await page.getByLabel("Fail above").fill("absRel=1, worst.absRel=0.06");
  await expect(section(page, "Limits").getByRole("status")).toHaveText(
    /^Failed. pred-rough: .* The worst frame is hall.$/,
  );

  const { width, height } = scene().camera;
  const data = new Uint8Array(width * height).fill(255, (width * height) / 2);
  const mask = { name: "set/floor_mask.png", bytes: encodePng8({ width, height, data, channels: 1 }) };
  await page.reload();
  await dropFiles(page, [...twoModels(), mask]);
  await page.getByRole("tab", { name: "Whole set" }).click();
  await page.getByRole("combobox", { name: "Score", exact: true }).first().selectOption({ label: "inside the mask" });
  await expect(means).toContainText("scored only inside the mask");
  await means.getByLabel("Data set").fill("Floors");
  await means.getByRole("button", { name: "Add to the table of data sets" }).click();
  await expectAccessible(page);
  expect(String(await downloaded(page, "Save as LaTeX"))).toMatch(/\{3\}\{c\}\{set\} & .*\{3\}\{c\}\{Floors\}/);
});

test("with no truth, the report holds the verdicts, and the limits hold for their estimates", async ({ page }) => {
  await openSet(
    page,
    twoModels().filter(({ name }) => !/truth|tuned/.test(name)),
  );
  await page.getByRole("tab", { name: "Whole set" }).click();
  await page.getByLabel("Fail above").fill("worst.absRel=0");
  await expect(section(page, "Limits")).toContainText("once all frames are detected");
  await section(page, "The detector").getByRole("button", { name: "Detect in all frames" }).click();
  await expect(section(page, "Limits")).toContainText("worst.predictedAbsRel is");
  const report = String(await exported(page, "Report with verdicts HTML"));
  expect(report.match(/alt="Photo with masks"/g)).toHaveLength(4);
});
