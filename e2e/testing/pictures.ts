// Finds places and colours in the panes.
import type { Locator, Page } from "@playwright/test";
import { COLOUR_STEPS, type ColourMap, colourTable } from "../../src/export/colour-maps.ts";
import type { Place } from "../../src/viewer/paint.ts";
import { expect } from "./page.ts";

/** Places in the room of `scene`. */
export const BOX = { u: 0.303, v: 0.654 };
export const PAINTING = { u: 0.753, v: 0.354 };
export const WALL = { u: 0.303, v: 0.154 };

const ASPECT = 4 / 3;

export function picture(page: Page, name: string): Locator {
  return page.getByRole("img", { name, exact: true });
}

export async function chooseLayer(page: Page, pane: number, title: string): Promise<void> {
  await page.getByLabel(`Layer of pane ${pane}`).selectOption({ label: title });
}

/** Waits until every pane has caught up. */
export async function drawn(page: Page): Promise<void> {
  await expect(page.locator(".pane canvas").first()).toBeVisible();
  await expect(page.locator(".panes [aria-busy=true]:not(canvas)")).toHaveCount(0);
  // A pane learns of a new size only with the next frame.
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
  await expect(page.locator(".pane canvas:not([aria-busy=false])")).toHaveCount(0);
}

/** Where a point of a 4:3 photo is on the page, before any zoom. */
export async function positionOf(canvas: Locator, { u, v }: Place): Promise<[x: number, y: number]> {
  await expect(canvas).toBeVisible();
  const box = (await canvas.boundingBox()) as DOMRect;
  const width = Math.min(box.width, box.height * ASPECT);
  return [box.x + box.width / 2 + (u - 0.5) * width, box.y + box.height / 2 + ((v - 0.5) * width) / ASPECT];
}

export async function dragAcross(canvas: Locator, from: Place, to: Place): Promise<void> {
  const { mouse } = canvas.page();
  await mouse.move(...(await positionOf(canvas, from)));
  await mouse.down();
  await mouse.move(...(await positionOf(canvas, to)), { steps: 3 });
  await mouse.up();
}

/** The canvas's own pixels, with nothing that lies over it. */
export async function pixelsOf(canvas: Locator): Promise<{ width: number; height: number; rgba: Uint8Array }> {
  const { width, height, base64 } = await canvas.evaluate((source: HTMLCanvasElement) => {
    const { width, height } = source;
    const context = new OffscreenCanvas(width, height).getContext("2d") as OffscreenCanvasRenderingContext2D;
    context.drawImage(source, 0, 0);
    const text = Array.from(context.getImageData(0, 0, width, height).data, (byte) => String.fromCharCode(byte));
    return { width, height, base64: btoa(text.join("")) };
  });
  return { width, height, rgba: Buffer.from(base64, "base64") };
}

export async function colourAt(canvas: Locator, point: Place): Promise<number[]> {
  const [x, y] = await positionOf(canvas, point);
  const box = (await canvas.boundingBox()) as DOMRect;
  const { width, rgba } = await pixelsOf(canvas);
  const start = 4 * (Math.floor(y - box.y) * width + Math.floor(x - box.x));
  return [...rgba.subarray(start, start + 3)];
}

/** Allows for one step of a colour map. */
export async function expectColour(canvas: Locator, point: Place, colour: readonly number[]): Promise<void> {
  await expect.poll(() => colourAt(canvas, point)).toEqual(colour.map((channel) => expect.closeTo(channel, -1)));
}

export function colourOn(map: ColourMap, [min, max]: readonly [number, number], value: number): number[] {
  const step = Math.round(((value - min) / (max - min)) * (COLOUR_STEPS - 1));
  return [...colourTable(map).subarray(4 * step, 4 * step + 3)];
}

export function readout(page: Page): Locator {
  return page.getByRole("status", { name: "Under the cursor" });
}

/** Runs in the page, for browsers that Playwright does not drive. The pictures are 4:3. */
export function coloursAt(canvases: Element[], places: (typeof BOX)[]): number[][] {
  return (canvases as HTMLCanvasElement[]).flatMap((canvas) => {
    const { width, height } = canvas;
    const context = new OffscreenCanvas(width, height).getContext("2d") as OffscreenCanvasRenderingContext2D;
    context.drawImage(canvas, 0, 0);
    const drawn = Math.min(width, (height * 4) / 3);
    return places.map(({ u, v }) => {
      const { data } = context.getImageData(width / 2 + (u - 0.5) * drawn, height / 2 + (v - 0.5) * drawn * 0.75, 1, 1);
      return [...data.subarray(0, 3)];
    });
  });
}

export function nearColours(...colours: (readonly number[])[]) {
  return colours.map((rgb) => rgb.map((value) => expect.closeTo(value, -1)));
}
