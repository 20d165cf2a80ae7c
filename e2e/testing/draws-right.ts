import type { Page } from "@playwright/test";
import { CORRECT, TOO_FAR, TOO_NEAR } from "../../src/export/colour-maps.ts";
import { detected, expect, openFiles } from "./page.ts";
import {
  BOX,
  chooseLayer,
  colourAt,
  colourOn,
  drawn,
  expectColour,
  PAINTING,
  picture,
  positionOf,
  readout,
  WALL,
} from "./pictures.ts";
import { scene } from "./scene.ts";

/** Holds a renderer's colours to the room's known errors, and to the numbers that the CPU reads under the cursor. */
export async function expectDrawsRight(page: Page, url: string): Promise<void> {
  await page.goto(url);
  await openFiles(page, scene().all);
  await detected(page);
  const bars = page.getByRole("button", { name: "Colour range: −" });
  await bars.first().click();
  await page.getByRole("spinbutton", { name: "Up to ±" }).fill("4");
  await page.keyboard.press("Escape");
  await expect(bars).toHaveText([/−4.*\+4 m/, /−4.*\+4 m/]);

  const trueError = picture(page, "True error");
  await expectColour(trueError, BOX, colourOn("error", [-4, 4], -0.4));
  await expectColour(trueError, PAINTING, colourOn("error", [-4, 4], 0.6));
  await expectColour(trueError, WALL, CORRECT);

  for (const [point, prediction] of [
    [BOX, "1.60"],
    [PAINTING, "3.60"],
  ] as const) {
    await page.mouse.move(...(await positionOf(trueError, point)));
    await expect(readout(page)).toContainText(`prediction ${prediction} m`);
    const [, error] = /predicted error (\S+) m/.exec((await readout(page).innerText()).replaceAll("−", "-")) ?? [];
    await expectColour(picture(page, "Predicted error"), point, colourOn("error", [-4, 4], Number(error)));
  }

  await chooseLayer(page, 3, "True classes");
  const classes = picture(page, "True classes");
  await expectColour(classes, BOX, TOO_NEAR);
  await page.getByRole("slider", { name: "Threshold" }).fill("0.5");
  await expectColour(classes, BOX, CORRECT);
  await expectColour(classes, PAINTING, TOO_FAR);
}

export async function expectMasksMatchCursor(page: Page): Promise<void> {
  await page.getByRole("slider", { name: "Opacity" }).fill("1");
  await drawn(page);
  const masks = picture(page, "Photo with masks");
  let flags = 0;
  for (const point of [BOX, PAINTING, WALL]) {
    await page.mouse.move(0, 0);
    await page.mouse.move(...(await positionOf(masks, point)));
    await expect(readout(page)).toContainText(/too near|too far|not flagged/);
    const [, side, percent] = /too (near|far) \((\d+) %/.exec(await readout(page).innerText()) ?? [];
    // At full opacity the photo is grey, so the difference of red and blue is the mask's alone.
    const [red, , blue] = await colourAt(masks, point);
    const mask = side === "near" ? TOO_NEAR : TOO_FAR;
    const cover = side ? 0.35 + 0.65 * (Number(percent) / 50 - 1) : 0;
    expect(red - blue).toBeCloseTo(cover * (mask[0] - mask[2]), -1);
    if (side) flags++;
  }
  expect(flags).toBeGreaterThan(0);
}
