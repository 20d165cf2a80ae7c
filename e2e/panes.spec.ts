// The panes: their colours, the cursor and the tools.
import type { Page } from "@playwright/test";
import { decode } from "fast-png";
import { CORRECT, MISSING, TOO_FAR, TOO_NEAR } from "../src/export/colour-maps.ts";
import { encodeNpy } from "../src/formats/npy.ts";
import { OUT_OF_RANGE } from "../src/viewer/paint.ts";
import { planeOf } from "../src/viewer/testing/planes.ts";
import { expectDrawsRight, expectMasksMatchCursor } from "./testing/draws-right.ts";
import { detected, expect, exported, judgeInMetres, openFiles, section, test } from "./testing/page.ts";
import {
  BOX,
  chooseLayer,
  colourAt,
  colourOn,
  dragAcross,
  drawn,
  expectColour,
  PAINTING,
  picture,
  pixelsOf,
  positionOf,
  readout,
  WALL,
} from "./testing/pictures.ts";
import { scene, type TestFile } from "./testing/scene.ts";
import { riskOnlyModel } from "./testing/server.ts";

const room = scene();
const npy = (name: string, value: (x: number, y: number) => number) => ({
  name,
  bytes: encodeNpy(planeOf(160, 120, value)),
});

async function open(page: Page, files: readonly TestFile[] = room.all): Promise<void> {
  await page.goto("/");
  await openFiles(page, files);
  await drawn(page);
}

test("WebGL 2 draws the right colours", ({ page }) => expectDrawsRight(page, "/?renderer=webgl2"));

test("the masks have the class that the cursor reads, as t takes a pixel through the classes", async ({
  page,
  serve,
}, info) => {
  const boxClassAt = async (t: number) => {
    await page.getByLabel("t in metres").fill(String(t));
    await expect(section(page, "Verdict")).toContainText(`more than ${t} m`);
    return (await expectMasksMatchCursor(page))[0];
  };
  await open(page, [room.photo, room.prediction]);
  await judgeInMetres(page);
  expect(await boxClassAt(0.001)).toMatch(/too near|too far/);

  await page.goto(await serve("--model", await riskOnlyModel(info.outputPath("model"))));
  await openFiles(page, [room.photo, room.prediction]);
  await judgeInMetres(page);
  let [low, high] = [0.001, 100];
  expect([await boxClassAt(low), await boxClassAt(high)]).toEqual(["doubtful", "likely right"]);
  // Between those two lies "cannot tell", over a factor of two in t.
  let found = "";
  while (found !== "cannot tell" && high / low > 1.5) {
    const t = Number(Math.sqrt(low * high).toPrecision(2));
    found = await boxClassAt(t);
    [low, high] = found === "doubtful" ? [t, high] : [low, t];
  }
  expect(found).toBe("cannot tell");
});

test("panes share the cursor and the zoom, by pointer and by keys", async ({ page }) => {
  await open(page);
  await page.mouse.move(...(await positionOf(picture(page, "Photo with masks"), BOX)));
  await expect(readout(page)).toContainText(
    "x 48 y 78 prediction 1.60 m (stored 1.6) truth 2.00 m (stored 2000) true error −0.40 m",
  );
  await page.mouse.wheel(0, -3000);
  const values = page.locator(".pane", { has: picture(page, "True error") }).locator(".pixel-values text");
  await expect(values.first()).toHaveText("−0.40");
  await page.getByLabel("Unit of error").selectOption({ label: "Error in percent" });
  await expect(values.first()).toHaveText("−25.0");

  await page.getByRole("application", { name: "Pane 3" }).press("Shift+ArrowRight");
  await expect(readout(page)).toContainText("x 49 y 78");
  await page.keyboard.press("0");
  await expect(values).toHaveCount(0);
});

test("a verdict on the shape is shown beside the true error of the shape", async ({ page }) => {
  const truth = room.maps.truth.data;
  await open(page, [room.photo, npy("room_pred.npy", (x, y) => 1.25 * truth[y * 160 + x]), room.truth]);
  await judgeInMetres(page);
  await chooseLayer(page, 4, "True classes");
  await expectColour(picture(page, "True classes"), BOX, TOO_FAR);
  await page.getByRole("button", { name: "Judge its shape alone" }).click();
  await expectColour(picture(page, "True classes"), BOX, CORRECT);
  expect(new Set(decode(await exported(page, "True masks PNG")).data)).toEqual(new Set([0]));
});

test("a line gives a profile, and a rectangle its metrics", async ({ page }) => {
  await open(page);
  const trueError = picture(page, "True error");
  await page.getByRole("button", { name: "Line profile" }).click();
  await expect(page.getByText("Drag a line")).toBeVisible();
  await drawn(page);
  await dragAcross(trueError, BOX, PAINTING);
  await picture(page, "Depth along the line").hover();
  await expect(page.getByLabel("Values under the pointer")).toContainText("Truth4");
  await page.getByRole("button", { name: "Keys" }).click();
  await page.keyboard.press("Escape");
  await expect(picture(page, "Depth along the line")).toBeVisible();

  await page.getByRole("button", { name: "Metrics in a rectangle" }).click();
  await expect(page.getByText("Drag a rectangle")).toBeVisible();
  await drawn(page);
  await dragAcross(trueError, { u: 0.2, v: 0.5 }, BOX);
  // The box is at 2 m and predicted at 1.6 m: AbsRel, SqRel and RMSE.
  await expect(section(page, "In the rectangle").getByRole("row").last()).toHaveText(/0\.2000\.0800\.400/);
});

test("α and β move the depth, and what they push out of range is striped", async ({ page }) => {
  await open(page, [room.prediction, room.truth]);
  await page.getByRole("tab", { name: "Calibrate" }).click();
  await page.getByLabel("Shift β, as a number").fill("-2");
  const depth = picture(page, "Predicted depth");
  // The box is now at −0.4 m, and the wall at 2 m: the near end of the truth's range. A stripe is 5 pixels wide.
  await expectColour(depth, WALL, colourOn("depth", [0, 1], 0));
  const across = await Promise.all([0, 1, 2, 3].map((step) => colourAt(depth, { ...BOX, u: BOX.u + 0.01 * step })));
  expect(across).toContainEqual(OUT_OF_RANGE);
  await expect(page.locator(".pane", { has: depth })).toContainText("out of range");
});

test("missing pixels are a pattern, and sparse truth can be seen", async ({ page }) => {
  const truth = room.maps.truth.data;
  await open(page, [
    room.photo,
    room.prediction,
    npy("room_truth.npy", (x, y) => (y < 40 ? Number.NaN : truth[y * 160 + x])),
  ]);
  expect(MISSING).toContainEqual(await colourAt(picture(page, "True error"), WALL));

  await open(page, [
    room.photo,
    room.prediction,
    npy("room_truth.npy", (x, y) => (x % 8 || y % 6 ? Number.NaN : truth[y * 160 + x])),
  ]);
  await chooseLayer(page, 3, "True classes");
  // Two pixels from the sample at (48, 78), and then out of any sample's reach.
  await expectColour(picture(page, "True classes"), { u: 50.5 / 160, v: 78.5 / 120 }, TOO_NEAR);
  const [red, , blue] = await colourAt(picture(page, "True classes"), { u: 52.5 / 160, v: 81.5 / 120 });
  expect(red).toBe(blue);
  expect(red).toBeLessThan(CORRECT[0] / 2);
  await page.mouse.move(...(await positionOf(picture(page, "True classes"), { u: 50.5 / 160, v: 78.5 / 120 })));
  await expect(readout(page)).toContainText("x 48 y 78 prediction 1.60 m (stored 1.6) truth 2.00 m (stored 2)");
});

test("nothing floats between two surfaces of the cloud, which shares the cursor", async ({ page }) => {
  const smearedStep = (x: number) => Math.min(Math.max(x - 77, 1), 5);
  await open(page, [room.photo, npy("room_pred.npy", smearedStep)]);
  await detected(page);
  await expect(page.getByRole("button", { name: "60° view assumed" })).toBeVisible();
  await chooseLayer(page, 4, "3D points");
  await page.getByLabel("Colour of points").selectOption({ label: "Depth" });
  await drawn(page);
  const cloud = picture(page, "3D points");
  const { rgba } = await pixelsOf(cloud);
  const colours = new Set(new Uint32Array(Uint8Array.from(rgba).buffer));
  // The background, 1 m and 5 m.
  expect(colours.size).toBe(3);

  await page.mouse.move(...(await positionOf(cloud, { u: 0.7, v: 0.4 })));
  await expect(readout(page)).toContainText("prediction 5.00 m");
});

test("the cloud of a lens that distorts spreads as its rays do", async ({ page }) => {
  const coverWith = async (distortion: number[]) => {
    const camera = { width: 160, height: 120, fx: 140, fy: 140, cx: 79.5, cy: 59.5, distortion };
    await page.goto("/");
    await openFiles(page, [
      room.photo,
      npy("room_pred.npy", () => 2),
      { name: "cameras.json", bytes: Buffer.from(JSON.stringify(camera)) },
    ]);
    await detected(page);
    await chooseLayer(page, 4, "3D points");
    await drawn(page);
    const colours = new Uint32Array(Uint8Array.from((await pixelsOf(picture(page, "3D points"))).rgba).buffer);
    return colours.filter((colour) => colour !== colours[0]).length;
  };
  // This barrel squeezes a wall of 1.16 times the area into the photo.
  expect((await coverWith([-0.18])) / (await coverWith([0]))).toBeCloseTo(1.16, 1);
});

test("the pictures come back after the graphics context is lost", async ({ page }) => {
  await open(page);
  await detected(page);
  await chooseLayer(page, 3, "True classes");
  await drawn(page);
  const viewer = page.workers().find((worker) => worker.url().includes("render.worker"));
  if (!viewer) throw new Error("No worker draws.");
  await viewer.evaluate(() => {
    WebGL2RenderingContext.prototype.drawArrays = function (this: WebGL2RenderingContext) {
      this.getExtension("WEBGL_lose_context")?.loseContext();
    };
  });
  const ended = viewer.waitForEvent("close");
  await page.getByRole("slider", { name: "Threshold" }).fill("0.5");
  await ended;
  await expectColour(picture(page, "True classes"), BOX, CORRECT);
  await expectColour(picture(page, "True classes"), PAINTING, TOO_FAR);
});

test("the panes' settings survive a reload, and locked ranges stay with their files", async ({ page }) => {
  await open(page);
  await chooseLayer(page, 4, "True depth");
  await page.getByRole("slider", { name: "Opacity" }).fill("0.25");
  await page.getByRole("button", { name: "Lock ranges" }).click();
  const range = await page.getByRole("button", { name: "Colour range: −" }).last().innerText();

  await open(page);
  await expect(picture(page, "True depth")).toBeVisible();
  await expect(page.getByRole("slider", { name: "Opacity" })).toHaveValue("0.25");
  await expect(page.getByRole("button", { name: "Colour range: −" }).last()).toHaveText(range, { useInnerText: true });
  await expect(page.getByRole("button", { name: "Lock ranges" })).toHaveAttribute("aria-pressed", "true");
  await openFiles(page, scene({ name: "other", wrong: 3 }).all);
  await expect(page.getByRole("button", { name: "Colour range: −" }).last()).toContainText("+2 m");
});
