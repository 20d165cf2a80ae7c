import type { Page } from "@playwright/test";
import { CORRECT, TOO_FAR, TOO_NEAR } from "../../src/export/colour-maps.ts";
import { detected, expect, openFiles } from "./page.ts";
import { BOX, chooseLayer, colourOn, expectColour, PAINTING, picture, positionOf, readout, WALL } from "./pictures.ts";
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
