// The Detect panel, and when the network runs again.
import type { Page } from "@playwright/test";
import {
  detected,
  dropFiles,
  expect,
  expectAccessible,
  judgeInMetres,
  metric,
  openFiles,
  section,
  test,
} from "./testing/page.ts";
import { ABS_REL, scene } from "./testing/scene.ts";

test.use({ pictures: false });

const room = scene();

/** In metres, and on the shape in case the page opens on that. */
const OPENING_PASSES = 2;

/** Counts the detections that the page asks of the inference worker. */
async function countPasses(page: Page): Promise<() => Promise<number>> {
  await page.addInitScript(() => {
    const post = Worker.prototype.postMessage;
    sessionStorage.passes = 0;
    Worker.prototype.postMessage = function (this: Worker, ...args: Parameters<typeof post>) {
      if (args[0]?.argumentList?.[1]?.value === "detect") sessionStorage.passes++;
      post.apply(this, args);
    } as typeof post;
  });
  return () => page.evaluate(() => Number(sessionStorage.passes));
}

test("a dropped pair is detected with no click, and the threshold needs no new pass", async ({ page }) => {
  const passes = await countPasses(page);
  await page.goto("/");
  await dropFiles(page, [room.photo, room.prediction]);
  const first = await detected(page);
  await expect(page.getByText("rests on one photo")).toBeVisible();
  await expect(page.getByLabel("Layer of pane 2").locator(":checked")).toHaveText("Predicted depth");
  await expect(page.getByRole("button", { name: /WASM · \d/ })).toBeVisible();

  await page.getByRole("slider", { name: "Threshold" }).press("End");
  await expect.poll(() => detected(page).then(({ wrong }) => wrong)).toBeLessThan(first.wrong);
  expect(await passes()).toBe(OPENING_PASSES);
});

test("where the scale is less sure than t, the page opens on the shape, says why, and goes back with a click", async ({
  page,
}) => {
  await page.goto("/");
  await page.getByLabel("t in metres").fill("0.001");
  await page.getByLabel("t in metres").press("Enter");
  await dropFiles(page, [room.photo, room.prediction]);
  const verdict = section(page, "Verdict");
  await expect(verdict).toContainText(/times the true distance.*only the shape is judged/s);
  expect((await detected(page)).found).toContain("more than 5 %");
  await expect(page.locator("body")).not.toContainText("− truth");
  await expectAccessible(page);

  await page.getByRole("button", { name: "Judge it in metres" }).click();
  await expect(verdict).toContainText("more than 0.001 m");
  await expect(verdict).toContainText("times the true distance");
});

test("a typed number that is refused leaves nothing of its first keys behind", async ({ page }) => {
  await page.goto("/");
  const [field, slider] = [page.getByLabel("t in metres"), page.getByRole("slider", { name: "Threshold" })];
  await field.fill("50");
  await expect(slider).toHaveValue("50");
  await field.press("0");
  await expect(slider).toHaveValue("0.15");
});

test("the sample offers itself with one view, and then with both again", async ({ page }) => {
  await page.goto("/");
  await page.getByRole("button", { name: "One view" }).click();
  await expect(page.getByText("rests on one photo")).toBeVisible();
  await expect(page.getByText("easy case")).toBeVisible();
  await page.getByRole("button", { name: "Sample" }).click();
  await expect(page.getByText("rests on 2 photos with camera poses")).toBeVisible();
});

test("truth that comes later is scored, with no new pass", async ({ page }) => {
  const passes = await countPasses(page);
  await page.goto("/");
  await openFiles(page, [room.photo, room.prediction]);
  await detected(page);
  await openFiles(page, [room.truth]);

  // The box is 0.4 m too near, and the picture 0.6 m too far.
  const [near, far] = [51 * 50, 48 * 38].map((pixels) => pixels / (160 * 120));
  await expect(metric(page, "AbsRel")).toHaveText(ABS_REL);
  await expect(page.getByText("no crop, no alignment")).toBeVisible();
  const random = section(page, "The detector against the truth").locator("tbody td:last-child");
  await expect(random).toHaveText([near.toFixed(2), far.toFixed(2)]);

  await page.getByRole("slider", { name: "Threshold" }).fill("0.5");
  await expect(random).toHaveText(["0.00", far.toFixed(2)]);
  expect(await passes()).toBe(OPENING_PASSES);
});

test("going back to a frame or a model needs no new pass", async ({ page }) => {
  const passes = await countPasses(page);
  const inFolders = (name: string) => [
    { ...room.photo, name: `rgb/${name}.png` },
    { ...room.prediction, name: `pred-rough/${name}.npy` },
    { ...scene({ wrong: 0.25 }).prediction, name: `pred-smooth/${name}.npy` },
    { ...room.truth, name: `truth/${name}.png` },
  ];
  await page.goto("/");
  // With so wide a t the page stays in metres, which takes one pass for each verdict.
  await page.getByLabel("t in metres").fill("50");
  await page.getByLabel("t in metres").blur();
  await dropFiles(page, ["a", "b"].flatMap(inFolders));
  const steps = [
    ["2", "pred-smooth/a.npy", 2],
    ["ArrowRight", "pred-smooth/b.npy", 3],
    ["ArrowLeft", "pred-smooth/a.npy", 3],
    ["1", "pred-rough/a.npy", 3],
  ] as const;
  await detected(page);
  for (const [key, file, total] of steps) {
    await page.keyboard.press(key);
    await expect(section(page, "Files").getByTitle(file)).toBeVisible();
    await detected(page);
    expect(await passes()).toBe(total);
  }
});

test("without the encoder, the truth is still scored and the page says how to supply it", async ({ page, context }) => {
  await context.route("**/encoder/*", (route) => route.fulfill({ status: 404 }));
  await page.goto("/");
  await openFiles(page, room.all);
  await expect(metric(page, "AbsRel")).toHaveText(ABS_REL);
  const errors = section(page, "Verdict");
  await expect(errors).toContainText("--encoder");
  await expect(errors).not.toContainText("of the map");

  await context.unrouteAll();
  await errors.getByRole("button", { name: "Try again" }).click();
  await detected(page);
});

test("the shipped network finds the sample's errors from both of its views", async ({ page, serve }) => {
  await page.goto(await serve());
  await page.getByRole("button", { name: "Sample" }).click();
  await detected(page);
  await expect(page.getByText("rests on 2 photos with camera poses")).toBeVisible();
  const figures = async () => {
    const rows = await section(page, "The detector against the truth").locator("tbody tr").all();
    expect(rows).toHaveLength(2);
    return Promise.all(rows.map(async (row) => (await row.locator("td").allTextContents()).map(Number)));
  };
  // The page may open on the shape, where few pixels get a direction. Those that do must mostly have the right one.
  for (const [precision, , , random] of await figures()) expect(precision).toBeGreaterThan(Math.max(random, 0.5));
  await judgeInMetres(page);
  for (const [, , f1, random] of await figures()) expect(f1).toBeGreaterThan(random);
});
