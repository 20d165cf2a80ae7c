// The page with the paper's configuration.
import { TINY_PAPER_MODEL } from "../src/network/paper/testing/tiny-model.ts";
import { expectMasksMatchCursor } from "./testing/draws-right.ts";
import { detected, expect, expectAccessible, openFiles, section, test } from "./testing/page.ts";
import { scene } from "./testing/scene.ts";

test("the paper's configuration has a fixed t, and needs no photo encoder", async ({ page, serve }) => {
  await page.context().route("**/encoder/*", (route) => route.abort());
  await page.goto(await serve("--model", TINY_PAPER_MODEL));
  await openFiles(page, scene().all);
  await detected(page);

  const slider = page.getByRole("slider", { name: "Threshold" });
  await expect(slider).toBeDisabled();
  await expect(slider).toHaveValue("0.2");
  await expect(page.getByText("Fixed at 0.2 m")).toBeVisible();
  await expect(section(page, "Verdict")).toContainText("trained for t = 0.2 m alone");
  await expect(section(page, "The detector against the truth")).toContainText("At t = 0.2 m");
  await expect(page.getByRole("option", { name: "Second opinion", disabled: false })).toHaveCount(0);
  await expectAccessible(page);

  await expectMasksMatchCursor(page);

  await page.getByRole("tab", { name: "Correct" }).click();
  await page.getByRole("button", { name: "Correct", exact: true }).click();
  await expect(page.getByText("Finished after 15 iterations.")).toBeVisible();
});
