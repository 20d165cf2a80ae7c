// The Calibrate panel: α and β by hand, from frames and from points, the study, fusion, and fits in files.
import type { Locator, Page } from "@playwright/test";
import type { Study } from "../src/calibration/study/types.ts";
import { encodeNpy } from "../src/formats/npy.ts";
import { OUT_OF_RANGE } from "../src/viewer/paint.ts";
import {
  detected,
  downloaded,
  dropFiles,
  expect,
  expectAccessible,
  exported,
  openFiles,
  section,
  test,
} from "./testing/page.ts";
import { BOX, picture, pixelsOf, positionOf, WALL } from "./testing/pictures.ts";
import { jsonFile, mapValues, scene, type TestFile } from "./testing/scene.ts";

/** A frame whose prediction is this function of its truth, which is stored in millimetres. */
function frame(predict: (truth: number) => number, name = "room", x = 0) {
  const { photo, truth, prediction, maps } = scene({ name, x });
  const predicted = mapValues(maps.truth, (metres) => predict(Math.round(1000 * metres) / 1000));
  return [photo, { ...prediction, bytes: encodeNpy(predicted) }, truth];
}
const halved = (truth: number) => (truth - 0.5) / 2;

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const tab = (page: Page, name: string) => page.getByRole("tab", { name, exact: true }).click();
const field = (page: Page, name: "Scale α" | "Shift β") => page.getByLabel(`${name}, as a number`);
const figure = (within: Locator, term: string) => within.getByText(term, { exact: true }).locator("+ dd");
const absRel = (page: Page) => figure(section(page, "Scale and shift"), "AbsRel");
const choose = (page: Page, name: string, label: string) =>
  page.getByLabel(name, { exact: true }).selectOption({ label });

const load = (page: Page, { name, bytes }: TestFile) =>
  page.getByLabel("Load a fit").setInputFiles({ name, mimeType: "application/json", buffer: Buffer.from(bytes) });

async function openPanel(page: Page, files: Parameters<typeof openFiles>[1]) {
  await page.goto("/");
  await openFiles(page, files);
  await tab(page, "Calibrate");
}

async function openRooms(page: Page) {
  await page.goto("/");
  await page.getByRole("button", { name: /^Rooms/ }).click();
  await tab(page, "Calibrate");
}

/** The box is 2 m away, and the wall 4 m. */
async function clickBoxAndWall(page: Page) {
  await expect(page.getByText("Click a point in a picture")).toBeVisible();
  for (const point of [BOX, WALL])
    await page.mouse.click(...(await positionOf(picture(page, "Photo with masks"), point)));
}

async function hatchedPixels(page: Page): Promise<number> {
  const { rgba } = await pixelsOf(picture(page, "Predicted depth"));
  const isHatch = (start: number) =>
    OUT_OF_RANGE.every((value, channel) => Math.abs(rgba[start + channel] - value) < 4);
  return rgba.filter((_, i) => i % 4 === 0 && isHatch(i)).length;
}

test.describe("in the panes", () => {
  test("scores, the plot and the detection follow α and β", async ({ page }) => {
    await openPanel(
      page,
      frame((truth) => truth),
    );
    await expect(absRel(page)).toHaveText("0.000");
    await tab(page, "Detect");
    const before = await detected(page);
    await tab(page, "Calibrate");
    const plot = page.getByRole("img", { name: /^Density/ }).locator("canvas");
    const drawn = () => plot.evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
    const first = await drawn();

    await page.getByRole("slider", { name: "Scale α" }).fill("1.25");
    await expect(absRel(page)).toHaveText("0.250");
    expect(await drawn()).not.toBe(first);
    const { width = 0 } = (await plot.boundingBox()) ?? {};
    await plot.hover({ position: { x: width - 1, y: 50 } });
    await expect(page.getByLabel("Values under the pointer").locator("dd")).toHaveText(["4", "5"]);
    await field(page, "Scale α").fill("-1");
    await expect(page.getByText("depth = 1.25 · prediction")).toBeVisible();
    expect(await hatchedPixels(page)).toBe(0);
    await field(page, "Shift β").fill("-3");
    await expect.poll(() => hatchedPixels(page)).toBeGreaterThan(500);
    await expect(page.getByText(/% of the pixels are pushed outside/)).toBeVisible();
    await expectAccessible(page);

    await tab(page, "Detect");
    await expect.poll(() => detected(page)).not.toEqual(before);
    await tab(page, "Calibrate");
    await button(page, "Reset").click();
    await expect(absRel(page)).toHaveText("0.000");
  });

  test("calibrates from clicked points, and never applies an α below 0", async ({ page }) => {
    await openPanel(page, frame(halved).slice(0, 2));
    await clickBoxAndWall(page);
    await page.getByLabel("Distance to point 1").fill("3");
    await expect(field(page, "Scale α")).toHaveValue("4");

    await page.getByLabel("Distance to point 2").fill("1");
    await expect(page.getByText("This looks like inverse depth")).toBeVisible();
    await expect(page.getByText("Not calibrated.")).toBeVisible();

    await page.getByLabel("Distance to point 2").fill("4");
    await page.getByLabel("Distance to point 1").fill("2");
    await expect(page.getByText("depth = 2 · prediction + 0.5. Least squares, on 2 points.")).toBeVisible();

    // A slow hand types 13.28. Its first key gives a fit, which must not outlive the refusal of the whole number.
    await page.getByLabel("Distance to point 1").fill("1");
    await expect(field(page, "Scale α")).toHaveValue("3");
    await page.getByLabel("Distance to point 1").pressSequentially("3.28");
    await expect(page.getByText("This looks like inverse depth")).toBeVisible();
    await expect(page.getByText("Not calibrated.")).toBeVisible();
    await expectAccessible(page);
  });

  test("one fit follows the points of every frame, outlives a reload, and goes with the last point", async ({
    page,
  }) => {
    const files = [...frame(halved, "a").slice(0, 2), ...frame(halved, "b").slice(0, 2)];
    const clickAt = async (point: typeof BOX) =>
      page.mouse.click(...(await positionOf(picture(page, "Photo with masks"), point)));
    await openPanel(page, files);
    await expect(page.getByText("Click a point in a picture")).toBeVisible();
    await clickAt(BOX);
    await page.getByLabel("Distance to point 1").fill("2");
    await expect(page.getByText("on 1 point.")).toBeVisible();
    await button(page, "Next frame").click();
    await expect(page.getByText("also uses 1 point in other frames")).toBeVisible();
    await clickAt(WALL);
    await page.getByLabel("Distance to point 1").pressSequentially("4.00");
    const fitted = page.getByText("depth = 2 · prediction + 0.5. Least squares, on 2 points in 2 frames.");
    await expect(fitted).toBeVisible();

    await openPanel(page, files);
    await expect(fitted).toBeVisible();
    await button(page, "Remove point 1").click();
    await expect(page.getByText("on 1 point.")).toBeVisible();
    await button(page, "Previous frame").click();
    await button(page, "Remove point 1").click();
    await expect(page.getByText("Not calibrated.")).toBeVisible();
  });

  test("offers to read a reversed prediction as inverse depth, and then fits it", async ({ page }) => {
    await openPanel(page, frame((truth) => 2 / truth + 3).slice(0, 2));
    await clickBoxAndWall(page);
    await page.getByLabel("Distance to point 1").fill("2");
    await page.getByLabel("Distance to point 2").fill("4");
    await button(page, "Read it as inverse depth").click();
    await expect(page.getByText("not in metres until it is calibrated")).toBeVisible();
    await button(page, "Fit α and β").click();
    await expect(page.getByText("1 / depth = 0.5 · prediction − 1.5")).toBeVisible();
  });
});

test.describe("in the panel", () => {
  test.use({ pictures: false });

  test("fits on this frame, on chosen frames and on random ones", async ({ page }) => {
    await openPanel(page, [...frame(halved, "a"), ...frame((truth) => truth / 1.5, "b"), ...frame(halved, "c", 0.2)]);
    await button(page, "Fit α and β").click();
    await expect(page.getByText("depth = 2 · prediction + 0.5")).toBeVisible();
    await expect(absRel(page)).toHaveText("0.000");

    await page.getByRole("grid").press("ArrowDown");
    await expect(absRel(page)).not.toHaveText("0.000");
    await choose(page, "Method", "Median scale");
    await choose(page, "Fit on", "Chosen frames");
    await page.getByLabel("Choose this frame").check();
    await button(page, "Fit α and β").click();
    await expect(page.getByText("depth = 1.5 · prediction. Median scale, on b.")).toBeVisible();

    await choose(page, "Method", "Robust");
    await choose(page, "Fit in", "Inverse depth");
    await choose(page, "Fit on", "Random frames");
    await page.getByLabel("How many").fill("2");
    await button(page, "Fit α and β").click();
    await expect(page.getByText(/1 \/ depth = .* Robust, on 2 frames/)).toBeVisible();
  });

  test("α's slider reaches what a map in other units needs", async ({ page }) => {
    await openPanel(page, frame((truth) => 500 / truth).slice(0, 2));
    await page.getByRole("button", { name: "How the prediction is read" }).click();
    await choose(page, "Kind", "inverse depth");
    await expect(page.getByText("not in metres until it is calibrated")).toBeVisible();
    const end = (name: string) => page.getByRole("slider", { name: "Scale α" }).getAttribute(name).then(Number);
    expect(await end("min")).toBeLessThan(1 / 500);
    expect(await end("max")).toBeGreaterThan(1 / 500);
    expect(await end("step")).toBeLessThan(0.05 / 500);
  });

  test("runs the study on the rooms sample", async ({ page }) => {
    await openRooms(page);
    await choose(page, "Split", "By time");
    await button(page, "Run the study").click();
    const dialog = page.getByRole("dialog", { name: "Calibration study" });
    const study: Study = JSON.parse(String(await downloaded(page, "Download JSON")));
    expect(study.split).toBe("time");
    expect(study.sizes.map(({ n }) => n)).toEqual([1, 5, 10, 25]);
    await expect(dialog.getByRole("row", { name: /^25 / })).toContainText(`${study.sizes[3].absRel?.mean.toFixed(3)}`);
    await expect(dialog.getByRole("img", { name: /^AbsRel against/ })).toBeVisible();
    await expectAccessible(page);

    await expect(dialog).toContainText(/A scene's fit .*carr.* no calibration in \d of 6 cases/);
    await tab(page, "Across scenes");
    const rows = [/corridor/, /living-room/, /office/, /No calibration/, /own α and β/];
    await expect(dialog.getByRole("rowheader")).toHaveText(rows);
    await tab(page, "Stability");
    await expect(dialog.getByRole("img", { name: "Each frame's own β" })).toBeVisible();
    await button(page, "Apply this fit").click();
    await expect(field(page, "Scale α")).toHaveValue(String(Number(study.alpha?.toPrecision(5))));
  });

  test("cancels a study", async ({ page }) => {
    // Only the worker that holds the files is let start, so the study waits for its own.
    let workers = 0;
    await page.route("**/tasks.worker*", (route) => (workers++ === 0 ? route.continue() : undefined));
    await openRooms(page);
    await button(page, "Run the study").click();
    await section(page, "Study").getByRole("button", { name: "Cancel: Running the study" }).click();
    await expect(page.getByRole("progressbar", { name: "Running the study" })).toHaveCount(0);
    await expect(button(page, "Show results")).toHaveCount(0);
  });

  test("fills a sensor's gaps, and keeps less of it as the gate rises", async ({ page }) => {
    await openRooms(page);
    await page.getByLabel("Fill the sensor's gaps").check();
    const fusion = section(page, "Sensor fusion");
    const kept = async () => Number.parseFloat(await figure(fusion, "Sensor").innerText());
    await expect(figure(fusion, "Missing")).toHaveText("0.0 %");
    const lenient = await kept();
    await page.getByLabel("Minimum confidence").fill("2");
    await expect.poll(kept).toBeLessThan(lenient);
    await expectAccessible(page);

    const saved = await downloaded(page, "Save the filled depth as NPY");
    const depth = new Float32Array(new Uint8Array(saved.subarray(-4 * 160 * 120)).buffer);
    expect(depth.every((metres) => metres > 0.5 && metres < 15)).toBe(true);
  });

  test("fits the detector with one click, and takes the fit to a file and back", async ({ page }) => {
    await openPanel(page, [...frame(halved, "a"), ...frame(halved, "b", 0.2)]);
    await expect(absRel(page)).toHaveText(/^0\.5/);
    const unfitted = await absRel(page).innerText();
    await button(page, "Fit the detector to this model").click();
    const fitted = page.getByText("The detector is fitted on 2 frames.");
    await expect(fitted).toBeVisible();
    await expect(absRel(page)).toHaveText("0.000");
    const saved = JSON.parse(String(await downloaded(page, "Save the fit")));
    expect(saved).toMatchObject({ formatVersion: 1, alpha: expect.closeTo(2, 2), adaptation: { frames: 2 } });

    await field(page, "Scale α").fill("3");
    await expect(fitted).toHaveCount(0);
    await load(page, jsonFile("bad.json", { ...saved, alpha: -2 }));
    await expect(page.getByText(/bad.json: .*above 0/)).toBeVisible();
    await expect(field(page, "Scale α")).toHaveValue("3");
    await load(page, jsonFile("fit.json", saved));
    await expect(fitted).toBeVisible();
    await expect(absRel(page)).toHaveText("0.000");
    await expect(page.getByText("cleared")).toHaveCount(0);

    await load(
      page,
      jsonFile("damaged.json", { ...saved, alpha: 5, adaptation: { ...saved.adaptation, centre: [1] } }),
    );
    await expect(page.getByText(/is damaged/)).toBeVisible();
    await expect(page.getByText("From fit.json.")).toBeVisible();

    const inverse = { holds: "inverse", space: "inverse", prediction: { ...saved.prediction, kind: "inverse" } };
    await load(page, jsonFile("inverse.json", { ...saved, ...inverse, adaptation: undefined }));
    await expect(page.getByText("It would swap near and far.")).toBeVisible();
    await expect(absRel(page)).toHaveText("0.000");
    await page.getByRole("button", { name: /^Read it as/ }).click();
    await expect(page.getByText("From inverse.json.")).toBeVisible();
    await button(page, "Reset").click();
    await expect(page.getByText("Not calibrated.")).toBeVisible();
    await expect(absRel(page)).toHaveText(unfitted);
  });

  test("a fit that was made under a per-frame alignment gives the same verdicts when it is loaded", async ({
    page,
  }) => {
    const files = [...frame(halved, "a"), ...frame((truth) => truth / 1.5, "b", 0.2)];
    const verdicts = async () => {
      await tab(page, "Detect");
      await expect(page.getByText("Calibrated:")).toBeVisible();
      await detected(page);
      const { frames, mode, align } = JSON.parse(String(await exported(page, "Detections JSON")));
      return { frames, mode, align };
    };
    await page.goto("/");
    await openFiles(page, files);
    await button(page, "Protocol").click();
    await choose(page, "Alignment", "median scaling per frame");
    await page.keyboard.press("Escape");
    await tab(page, "Calibrate");
    await choose(page, "Fit on", "All frames");
    await button(page, "Fit α and β").click();
    await expect(page.getByText("Least squares, on 2 frames.")).toBeVisible();
    const saved = await downloaded(page, "Save the fit");
    const made = await verdicts();
    expect(made).toMatchObject({ mode: "metric", align: "none" });

    await page.goto("/licences.txt");
    await page.evaluate(() => localStorage.clear());
    await openPanel(page, files);
    await load(page, { name: "fit.json", bytes: saved });
    await expect(page.getByText("From fit.json.")).toBeVisible();
    expect(await verdicts()).toEqual(made);
  });

  test("an adaptation that changes nothing is not shown as a fit", async ({ page }) => {
    // One frame leaves none to test an adaptation on.
    await openPanel(page, scene().all);
    await button(page, "Fit the detector to this model").click();
    await expect(page.getByText("The detector stays as it was")).toBeVisible();
    await expect(page.getByText("The detector is fitted")).toHaveCount(0);
    await tab(page, "Detect");
    await detected(page);
    await expect(section(page, "Verdict")).toContainText("rests on one photo.");
    await expect(section(page, "Verdict")).toContainText("fit the detector to this model");
  });

  test("the confidence gate of a fit to all frames is the same whichever frame is on show", async ({ page }) => {
    // The sensor is right where its confidence is 100. Frame b is nowhere confident, and reads a metre too far.
    const { photo, maps } = scene();
    const npy = (name: string, change: (truth: number) => number) => ({
      name,
      bytes: encodeNpy(mapValues(maps.truth, change)),
    });
    await page.goto("/");
    await dropFiles(page, [
      ...["a", "b"].flatMap((name) => [{ ...photo, name: `rgb/${name}.png` }, npy(`pred/${name}.npy`, halved)]),
      npy("sensor/a.npy", (truth) => truth),
      npy("confidence/a.npy", () => 100),
      npy("sensor/b.npy", (truth) => truth + 1),
      npy("confidence/b.npy", () => 20),
    ]);
    await tab(page, "Calibrate");
    await choose(page, "Fit on", "All frames");
    for (const name of ["a", "b"]) {
      await page.getByRole("grid").getByText(name, { exact: true }).click();
      await expect(section(page, "Files").getByTitle(`sensor/${name}.npy`)).toBeVisible();
      await expect(page.getByLabel("Minimum confidence")).toHaveValue("50");
      await button(page, "Fit α and β").click();
      await expect(page.getByText("depth = 2 · prediction + 0.5.")).toBeVisible();
      await button(page, "Reset").click();
    }
  });
});
