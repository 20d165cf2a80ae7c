import { detected, expect, expectAccessible, expectSnapshot, openFiles, test } from "./testing/page.ts";
import { scene } from "./testing/scene.ts";

const room = scene();

for (const colorScheme of ["light", "dark"] as const) {
  test(`the page looks as it should and is accessible, ${colorScheme}`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    await page.goto("/");
    await expect(page.getByRole("button", { name: "WASM" })).toBeVisible();
    await expectAccessible(page);
    await expectSnapshot(page, `empty-${colorScheme}`);

    await openFiles(page, room.all);
    await detected(page);
    await expect(page.getByRole("img", { name: "Photo with masks" })).toBeVisible();
    await expectAccessible(page);
    await expectSnapshot(page, `detect-${colorScheme}`);

    await page.getByRole("slider", { name: "Threshold" }).fill("0.5");
    await expect(page.getByText("At t = 0.5 m")).toBeVisible();
    await expectSnapshot(page, `detect-wide-threshold-${colorScheme}`);

    await page.getByRole("tab", { name: "Detect" }).press("ArrowRight");
    await page.getByRole("button", { name: "Correct", exact: true }).press("Enter");
    await expect(page.getByText("worse than the original")).toBeVisible();
    await expect(page.getByText(/Finished after/)).toBeVisible();
    await expectSnapshot(page, `correct-${colorScheme}`);
    await page.getByRole("button", { name: "How the truth is read" }).press("Enter");
    await expectAccessible(page);
  });
}

test("the page fits in 1024 pixels", async ({ page }) => {
  await page.setViewportSize({ width: 1024, height: 700 });
  await page.goto("/");
  await openFiles(page, [...room.all, ...scene({ name: "other" }).all]);
  await detected(page);
  await expect(page.getByRole("button", { name: "Export" })).toBeInViewport({ ratio: 1 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(1024);
});
