// Sets and several models: the table, the keys and the figures of the whole set.
import { detected, expect, expectAccessible, expectSnapshot, metric, section, test } from "./testing/page.ts";
import { BOX, chooseLayer, colourAt, drawn, picture, positionOf, readout } from "./testing/pictures.ts";
import { currentRow, frameRows, openSet, scored, twoModels } from "./testing/sets.ts";

const starting = (...names: string[]) => names.map((name) => new RegExp(`^${name}`));

test.describe("the table", () => {
  test.use({ pictures: false });

  test("sorts, filters, steps and plays", async ({ page }) => {
    await openSet(page);
    await scored(page);
    await page.getByLabel("Sort by").focus();
    await page.getByLabel("Sort by").selectOption({ label: "AbsRel" });
    await expect(frameRows(page)).toHaveText(starting("hall", "kitchen", "attic", "study"));
    await expect(currentRow(page)).toHaveText(/^hall/);

    // The list that was last used has let go of the keys, and another model's figures move no row.
    await page.keyboard.press("2");
    await expect(page.getByRole("button", { name: "Sort for this model" })).toBeVisible();
    await expect(frameRows(page)).toHaveText(starting("hall", "kitchen", "attic", "study"));
    await page.keyboard.press("1");
    await page.keyboard.press("ArrowDown");
    await expect(currentRow(page)).toHaveText(/^kitchen/);
    await expect(metric(page, "AbsRel")).toHaveText(await currentRow(page).getByRole("gridcell").last().innerText());
    await page.getByRole("button", { name: "Play" }).click();
    await expect(currentRow(page)).toHaveText(/^study/);

    await page.getByRole("button", { name: "Filter" }).click();
    await page.getByLabel("AbsRel at least").fill("0.06");
    await expect(frameRows(page)).toHaveText(starting("hall", "kitchen"));
    await page.getByLabel("Name contains").fill("KIT");
    await expect(frameRows(page)).toHaveText(starting("kitchen"));
  });

  test("is stepped through by the arrow keys after a click on a tab or a list", async ({ page }) => {
    await openSet(page);
    const correct = page.getByRole("tab", { name: "Correct" });
    await correct.click();
    await page.keyboard.press("ArrowRight");
    await expect(currentRow(page)).toHaveText(/^hall/);
    await expect(correct).toHaveAttribute("aria-selected", "true");

    const list = page.getByLabel("Layer of pane 2");
    await list.click();
    await page.keyboard.press("Escape");
    await page.keyboard.press("ArrowDown");
    await expect(currentRow(page)).toHaveText(/^kitchen/);
    await expect(list.locator(":checked")).toHaveText("Predicted depth");
  });

  test("loses one row to a bad file, and names the cause", async ({ page }) => {
    const cut = "set/pred-tuned/kitchen.npy";
    await openSet(
      page,
      twoModels().map((file) => (file.name === cut ? { ...file, bytes: file.bytes.slice(0, 999) } : file)),
    );
    await scored(page);
    await expect(frameRows(page).filter({ hasText: "kitchen" })).toContainText("kitchen.npy");
    await page.getByRole("tab", { name: "Whole set" }).click();
    await expect(section(page, "Means")).toContainText("Means of 3 frames");
    await expect(section(page, "1 frame left out")).toContainText(cut);
  });

  test("ranks frames by their predicted error where there is no truth", async ({ page }) => {
    await openSet(
      page,
      twoModels().filter(({ name }) => !name.includes("truth")),
    );
    await detected(page);
    await page.getByLabel("Sort by").selectOption({ label: "Predicted error" });
    await expect(frameRows(page)).toHaveText(Array(4).fill(/\d\.\d{3}$/));
    const values = (await frameRows(page).locator("td:last-child").allInnerTexts()).map(Number);
    expect(values).toEqual(values.toSorted((a, b) => b - a));
    expect(values[0]).toBeGreaterThan(values[3]);
  });
});

test("number keys flip between models in place, and two models are compared", async ({ page }) => {
  await openSet(page);
  await chooseLayer(page, 4, "Which model is closer");
  const closer = picture(page, "Which model is closer");
  await page.mouse.move(...(await positionOf(closer, BOX)));
  await page.mouse.wheel(0, -200);
  await expect(readout(page)).toContainText("x 48 y 78 prediction 1.60 m");
  await page.keyboard.press("2");
  await expect(readout(page)).toContainText("x 48 y 78 prediction 1.80 m");
  await drawn(page);
  // Green is the second model, which is closer here.
  const [red, green] = await colourAt(closer, BOX);
  expect(green).toBeGreaterThan(red + 20);

  await chooseLayer(page, 3, "Wipe: models’ depth");
  await page.getByRole("slider", { name: "Wipe" }).fill("0.25");
  await expect(page.locator(".pane-side", { has: page.getByRole("img", { name: /: pred-tuned$/ }) })).toHaveCSS(
    "clip-path",
    "inset(0px 0px 0px 25%)",
  );

  await page.getByRole("tab", { name: "Whole set" }).click();
  const absRel = section(page, "Against pred-rough").getByRole("row", { name: "AbsRel" });
  await expect(absRel).toHaveText(/−0\.\d{4} to .*75 %/);
});

test("a set looks right and is accessible, light and dark", async ({ page }) => {
  await openSet(page);
  await scored(page);
  await detected(page);
  const inBothSchemes = async (name: string) => {
    for (const colorScheme of ["light", "dark"] as const) {
      await page.emulateMedia({ colorScheme });
      await expectAccessible(page);
      await expectSnapshot(page, `${name}-${colorScheme}`);
    }
  };
  await drawn(page);
  await inBothSchemes("set-frame");

  await page.getByRole("button", { name: "Detect in all frames" }).click();
  await page.getByRole("tab", { name: "Whole set" }).click();
  await expect(page.getByText("From 4 of 4 frames")).toBeVisible();
  await expect(page.getByRole("row", { name: "Pooled F1" })).toHaveText(/\d\.\d{3}/);
  await expect(section(page, "Sparsification")).toContainText(/AUSE 0\.\d{4}, AURG −?0\.\d{4}/);
  await expect(picture(page, "Precision and recall against t")).toBeAttached();
  await inBothSchemes("whole-set");
});
