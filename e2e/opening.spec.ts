import type { Page } from "@playwright/test";
import { zipSync } from "fflate";
import { encodeNpy } from "../src/formats/npy.ts";
import {
  detected,
  dropFiles,
  expect,
  expectAccessible,
  metric,
  openFiles,
  section,
  test,
  writeFolder,
} from "./testing/page.ts";
import { ABS_REL, mapValues, scene, type TestFile } from "./testing/scene.ts";
import { TINY_MODEL } from "./testing/server.ts";

test.use({ pictures: false });

const room = scene();
const roleOf = (page: Page, file: TestFile) => page.getByLabel(`Role of ${file.name}`).locator(":checked");

function frameFiles(name: string): TestFile[] {
  return [
    { ...room.photo, name: `rgb/${name}.png` },
    { ...room.prediction, name: `pred/${name}.npy` },
    { ...room.truth, name: `truth/${name}.png` },
  ];
}

test("bad input gets a message that names the file and the cause, and what was loaded stays", async ({ page }) => {
  const empty = encodeNpy(mapValues(room.maps.truth, () => Number.NaN));
  const cases: [TestFile, RegExp][] = [
    [{ name: "cut.png", bytes: room.truth.bytes.subarray(0, 200) }, /cut|ends/],
    [{ name: room.prediction.name, bytes: room.prediction.bytes.subarray(0, 999) }, /cut|ends/],
    [{ name: "<b>paper.pdf", bytes: new TextEncoder().encode("%PDF-1.7\n") }, /not|neither/],
    [{ name: "empty.npy", bytes: empty }, /no valid pixel/i],
  ];
  await page.goto("/");
  await openFiles(page, room.all);
  const shares = await detected(page);
  for (const [file, cause] of cases) {
    await dropFiles(page, [file]);
    await expect(page.getByRole("alert")).toContainText(file.name);
    await expect(page.getByRole("alert")).toContainText(cause);
    expect(await detected(page)).toEqual(shares);
    await expect(metric(page, "AbsRel")).toHaveText(ABS_REL);
  }
  await expectAccessible(page);
});

test("a photo alone is shown, and its depth can follow under any name", async ({ page }) => {
  await page.goto("/");
  await dropFiles(page, [room.photo]);
  await expect(page.getByRole("alert")).toContainText(room.photo.name);
  await dropFiles(page, [{ ...room.prediction, name: "output.npy" }]);
  await detected(page);
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("roles are guessed, shown and changed", async ({ page }) => {
  await page.goto("/");
  await openFiles(page, room.all);
  await expect(roleOf(page, room.photo)).toHaveText("Photo");
  await expect(roleOf(page, room.prediction)).toHaveText("Prediction");
  await expect(roleOf(page, room.truth)).toHaveText("Truth");

  await page.getByRole("button", { name: "Swap prediction and truth" }).click();
  await expect(roleOf(page, room.prediction)).toHaveText("Truth");
  // 0.4 m of 1.6 m on 2550 pixels, and 0.6 m of 3.6 m on 1824, of 19,200.
  await expect(metric(page, "AbsRel")).toHaveText("0.049");

  await page.getByLabel(`Role of ${room.prediction.name}`).selectOption("Ignored");
  await expect(page.getByText("Drop the true depth")).toBeVisible();
  await page.getByRole("button", { name: "1 file not paired" }).click();
  await expectAccessible(page);
  await page.getByLabel("Use as").selectOption("Truth");
  await page.getByRole("button", { name: "Apply" }).click();
  await page.keyboard.press("Escape");
  await expect(metric(page, "AbsRel")).toHaveText("0.049");
});

test("a new pair takes the place of the open one, which can be brought back", async ({ page }) => {
  await page.goto("/");
  await openFiles(page, room.all);
  await detected(page);
  const other = scene({ name: "other", wrong: 0.5 });
  await openFiles(page, other.all);
  await expect(metric(page, "AbsRel")).toHaveText("0.023");
  await expect(page.getByRole("navigation", { name: "Frames" })).toBeHidden();

  await page.getByRole("button", { name: "Keep both" }).click();
  await expect(page.getByRole("navigation", { name: "Frames" })).toContainText(/other.*room/s);
});

test("a dropped folder is read to its end, without its litter, in natural order", async ({ page }, info) => {
  const litter = [".DS_Store", "rgb/._1.png", "rgb/Thumbs.db"].map((name) => ({ name, bytes: new Uint8Array(9) }));
  const names = Array.from({ length: 120 }, (_, i) => String(i + 1));
  const folder = await writeFolder(info, [...litter, ...names.flatMap((name) => frameFiles(name).slice(0, 2))]);
  await page.goto("/");
  await page.getByRole("main").waitFor();
  // Only the browser's own drag and drop gives folders.
  const browser = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    const data = { items: [], files: [folder], dragOperationsMask: 1 };
    await browser.send("Input.dispatchDragEvent", { type, x: 400, y: 400, data });
  }
  await expect(page.getByRole("navigation", { name: "Frames" })).toContainText("1 / 120");
  await expect(page.getByRole("button", { name: "not paired" })).toBeHidden();
  await expect(section(page, "Files").getByTitle("rgb/1.png")).toBeVisible();
  await page.keyboard.press("ArrowRight");
  await expect(section(page, "Files").getByTitle("rgb/2.png")).toBeVisible();
});

test("an unpaired file of a picked folder is listed, and can be put in its frame", async ({ page }, info) => {
  const [photo, prediction, truth] = frameFiles("a");
  const files = [photo, prediction, { ...truth, name: "truth/mistyped.png" }, ...["b", "c"].flatMap(frameFiles)];
  await page.goto("/");
  await page.getByLabel("Open folder").setInputFiles(await writeFolder(info, files));
  await page.getByRole("button", { name: "1 file not paired" }).click();
  await expect(page.getByRole("dialog")).toContainText("truth/mistyped.png");
  await page.getByLabel("in frame").fill("a");
  await page.getByRole("button", { name: "Apply" }).click();
  await page.keyboard.press("Escape");
  await expect(metric(page, "AbsRel")).toHaveText(ABS_REL);
});

test("a ZIP opens as its folders would", async ({ page }) => {
  const entries = ["a", "b"].flatMap(frameFiles).map(({ name, bytes }) => [name, bytes]);
  await page.goto("/");
  await openFiles(page, [{ name: "set.zip", bytes: zipSync(Object.fromEntries(entries)) }]);
  await expect(metric(page, "AbsRel")).toHaveText(ABS_REL);
  await expect(page.getByRole("navigation", { name: "Frames" })).toContainText("1 / 2");
});

test("the server's paths open by themselves, and settings survive a reload", async ({ page, serve }, info) => {
  const folder = await writeFolder(info, ["a", "b"].flatMap(frameFiles));
  await page.goto(await serve(folder, "--model", TINY_MODEL));
  await detected(page);
  await page.getByRole("slider", { name: "Threshold" }).fill("0.3");
  await page.getByRole("button", { name: "Protocol" }).click();
  await page.getByLabel("Farthest truth").fill("2.5");
  await page.getByLabel("Alignment").selectOption("median scaling per frame");
  const protocol = page.getByText("0.001 to 2.5 m, no crop, median scaling");
  await expect(protocol).toBeVisible();

  await page.reload();
  await expect(protocol).toBeVisible();

  // What was said about those files is not applied to others.
  await openFiles(page, room.all);
  await expect(page.getByText("0.001 to 2.5 m, no crop, no alignment")).toBeVisible();
  await expect(page.getByRole("slider", { name: "Threshold" })).toHaveValue("0.3");
});
