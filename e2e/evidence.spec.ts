// What a verdict rests on besides its photo: typed distances, a sensor, other models and other photos.
import type { Page } from "@playwright/test";
import { unzipSync } from "fflate";
import { valueAt } from "../src/core/places.ts";
import { readStoredMap } from "../src/formats/depth-file.ts";
import { encodeNpy } from "../src/formats/npy.ts";
import { encodePng8 } from "../src/formats/png-writer.ts";
import { sourceFromBytes } from "../src/formats/source.ts";
import { computeMetrics } from "../src/scoring/metrics.ts";
import {
  detected,
  downloaded,
  dropFiles,
  expect,
  expectAccessible,
  exported,
  judgeInMetres,
  section,
  test,
} from "./testing/page.ts";
import { BOX, positionOf, WALL } from "./testing/pictures.ts";
import { jsonFile, mapValues, scene } from "./testing/scene.ts";

test.use({ pictures: false });

const room = scene({ name: "a" });
const { truth } = room.maps;

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const layerOfPane4 = (page: Page) => page.getByLabel("Layer of pane 4").locator(":checked");
const valuesOf = async (name: string, bytes: Uint8Array) => (await readStoredMap(sourceFromBytes(name, bytes))).values;
const absRelOf = (values: ArrayLike<number>) => computeMetrics(Float32Array.from(values), truth.data)?.absRel;

async function measure(page: Page, place: typeof BOX): Promise<void> {
  await page.mouse.click(...(await positionOf(page.getByRole("application", { name: "Pane 1" }), place)));
  await page.keyboard.type(`${valueAt(truth, place)}\n`);
}

test("typed distances put a relative map in metres, through to its download", async ({ page }) => {
  const levels = Uint8Array.from(truth.data, (metres) => Math.round(800 / metres - 150));
  const disparity = { name: "a_depth.png", bytes: encodePng8({ ...truth, data: levels, channels: 1 }) };
  await page.goto("/");
  await dropFiles(page, [room.photo, disparity]);
  await page.getByRole("button", { name: "White is near" }).click();
  await detected(page);
  await page.getByRole("button", { name: "Export" }).click();
  await expect(button(page, "Predicted masks PNG")).toBeVisible();
  await expect(section(page, "The map, in its own values")).toBeVisible();
  await page.keyboard.press("Escape");

  await button(page, "Measure distances").click();
  await expect(page.locator(".next").first()).toBeAttached();
  const verdict = section(page, "Verdict");
  await measure(page, BOX);
  await expect(verdict).toContainText("1 measured point");
  await measure(page, WALL);
  await expect(verdict).toContainText("2 measured points");
  await expect(page.getByText("in metres, by the measured depth")).toBeVisible();
  await expectAccessible(page);
  const data = Float32Array.from(await valuesOf("a.npy", await exported(page, "Save the depth NPY")));
  // The tiny network is untrained, and bends the depth that the map is laid over.
  for (const place of [BOX, WALL])
    expect(Math.abs(valueAt({ ...truth, data }, place) / valueAt(truth, place) - 1)).toBeLessThan(0.3);

  // Calibrate has the same points, and its fit leaves only the rounding to 8 bits.
  await page.getByRole("tab", { name: "Calibrate" }).click();
  await expect(page.getByLabel("Distance to point 2")).toHaveValue("4");
  await button(page, "Fit α and β").click();
  await expect(page.getByText("on 2 points")).toBeVisible();
  const millimetres = await valuesOf("a.png", await downloaded(page, "Save the depth as 16-bit PNG"));
  expect(absRelOf(Array.from(millimetres, (value) => value / 1000))).toBeLessThan(0.002);
});

test("calibrated depth is saved with no photo", async ({ page }) => {
  await page.goto("/");
  await dropFiles(page, [{ ...room.prediction, bytes: encodeNpy(mapValues(truth, (z) => z / 1.25)) }, room.truth]);
  await page.getByRole("tab", { name: "Calibrate" }).click();
  await button(page, "Fit α and β").click();
  await expect(page.getByText("Least squares, on")).toBeVisible();
  expect(absRelOf(await valuesOf("a.npy", await downloaded(page, "Save the depth as NPY")))).toBeLessThan(0.001);
});

test("a sensor counts where it is confident, and its stray points are shown", async ({ page }) => {
  const map = (name: string, at: (metres: number, i: number) => number) => ({
    name,
    bytes: encodeNpy({ ...truth, data: truth.data.map(at) }),
  });
  const sensor = map("a_sensor.npy", (metres, i) => (i % 37 ? Number.NaN : i % 19 ? metres : 0.4 * metres));
  const confidence = map("a_confidence.npy", (_, i) => 1 + (i % 2));
  const verdict = section(page, "Verdict");
  const count = async () => Number(/(\d+) measured points/.exec(await verdict.innerText())?.[1]);
  await page.goto("/");
  await dropFiles(page, [room.photo, room.prediction, sensor, confidence]);
  await detected(page);
  const all = await count();
  await button(page, "Show where").click();
  await expect(layerOfPane4(page)).toHaveText("Points set aside");
  await page.getByLabel("Minimum confidence").fill("2");
  await expect.poll(count).toBeLessThan(0.6 * all);
  await page.getByLabel("Use the sensor’s depth").uncheck();
  await expect(verdict).toContainText("rests on one photo.");
});

test("several models are judged with each other, joined and ranked", async ({ page }) => {
  const models = Object.entries({ fair: 0.2, good: -0.2, poor: 2, twin: 2 }).map(([name, wrong]) => ({
    name: `pred-${name}/a.npy`,
    bytes: scene({ wrong }).prediction.bytes,
  }));
  await page.goto("/");
  await dropFiles(page, [{ ...room.photo, name: "rgb/a.png" }, ...models]);
  await judgeInMetres(page);
  await expect(section(page, "Verdict")).toContainText("2 other models' maps");
  await expect(page.getByText("Not counted: pred-twin")).toBeVisible();
  await button(page, "Where they disagree").click();
  await expect(page.getByText("their standard deviation")).toBeVisible();
  const consensus = unzipSync(await downloaded(page, "Save the consensus"));
  expect(absRelOf(await valuesOf("depth.npy", consensus["depth.npy"]))).toBeLessThan(0.03);

  await button(page, "Rank the models on this frame").click();
  await expect(page.getByRole("table", { name: "Ranking" }).getByRole("rowheader")).toHaveCount(4);
  await expect(page.getByText(/pred-(poor|twin) and pred-(poor|twin) are too close to call/)).toBeVisible();
  await expectAccessible(page);
  await page.getByLabel("Judge each model with the others’ maps").uncheck();
  await expect(section(page, "Verdict")).toContainText("rests on one photo.");
});

test.describe("another photo", () => {
  const pair = (speckles: number) =>
    [0, 0.18].map((x) => scene({ name: x ? "b" : "a", x, width: 320, height: 240, wrong: 0.3, speckles }));

  test("needs no pose and no prediction, but a step to the side", async ({ page }) => {
    const [left, right] = pair(0.5);
    const views = section(page, "Views");
    await page.goto("/");
    await dropFiles(page, [left.photo, left.prediction]);
    await detected(page);
    await dropFiles(page, [{ ...left.photo, name: "IMG_0002.png" }]);
    await expect(views).toContainText("Take a step to the side");

    await dropFiles(page, [right.photo]);
    await expect(page.getByText("rests on 2 photos whose poses were recovered")).toBeVisible();
    await expect(views.getByRole("listitem")).toHaveText(/^b\d+ matches, pose recovered$/);
    await button(page, "Cameras").click();
    await expect(page.locator(".camera")).toHaveCount(2);
    await button(page, "Matches").click();
    await expect(layerOfPane4(page)).toHaveText("Matches between the views");
    await button(page, "Where they see").click();
    await expect(layerOfPane4(page)).toHaveText("Where the views see");
    await expectAccessible(page);
    await page.getByLabel("Number of views").selectOption("1, this photo alone");
    await expect(page.getByText("rests on one photo")).toBeVisible();
  });

  test("takes a stereo pair's typed cameras, and doubts poses in another unit", async ({ page }) => {
    const [left, right] = pair(0);
    await page.goto("/");
    await dropFiles(page, [left.photo, left.prediction, right.photo, right.prediction]);
    await page.getByText("Type a stereo pair’s cameras").click();
    await page.getByLabel("Baseline").fill("0.18");
    await page.getByLabel("Focal length").fill("4");
    await button(page, "Use these cameras").click();
    await expect(page.getByRole("alert")).toContainText("in pixels, not millimetres");
    await page.getByLabel("Focal length").fill(String(left.camera.fx));
    await page.getByLabel("Focal length").press("Enter");
    await expect(section(page, "Verdict")).toContainText("2 photos with camera poses");

    const inMillimetres = { ...right.camera, pose: right.camera.pose.with(3, 180) };
    await dropFiles(page, [jsonFile("cameras.json", { a: left.camera, b: inMillimetres })]);
    await expect(section(page, "Verdict").locator(".warning")).toContainText(/\d{3} times further.*another unit/);
  });
});
