// The main flow in Firefox, which .ci/run installs.
import type { Page } from "puppeteer-core";
import { CORRECT, TOO_FAR, TOO_NEAR } from "../src/export/colour-maps.ts";
import { hasFirefox, startFirefox } from "./testing/firefox.ts";
import { expect, test, writeFolder } from "./testing/page.ts";
import { BOX, coloursAt, nearColours, PAINTING } from "./testing/pictures.ts";
import { ABS_REL, scene } from "./testing/scene.ts";

test.skip(!hasFirefox && !process.env.NEEDS_BROWSERS, "It needs Debian's firefox-esr, xvfb and chromium.");

let firefox: Awaited<ReturnType<typeof startFirefox>> | undefined;

test.afterEach(() => firefox?.stop());

const textOf = (page: Page, selector: string) =>
  expect.poll(() => page.$$eval(selector, (found) => found.map(({ textContent }) => textContent).join()));

async function press(page: Page, label: string): Promise<void> {
  await page.locator(`::-p-xpath(//button[not(@role)][normalize-space()="${label}"])`).click();
}

/** Of the box and the painting, in the pane of true classes. */
function classColours(page: Page) {
  return expect.poll(() => page.$$eval('canvas[aria-label="True classes"]', coloursAt, [BOX, PAINTING]));
}

for (const renderer of ["webgl2", "webgpu"]) {
  test(`Firefox opens files, detects, draws on ${renderer}, and corrects`, async ({ tinyServer }, info) => {
    // So that no fallback can hide a failure.
    firefox = await startFirefox({ "webgl.disabled": renderer === "webgpu" });
    const page = await firefox.browser.newPage();
    const faults: unknown[] = [];
    page.on("pageerror", (error) => faults.push(error));
    await page.goto(`${tinyServer.url}?renderer=${renderer}&backend=wasm`);
    const folder = await writeFolder(info, scene().all);
    const input = await page.waitForSelector("input[type=file][multiple]:not([webkitdirectory])");
    await input?.uploadFile(...scene().all.map(({ name }) => `${folder}/${name}`));
    await textOf(page, "[aria-busy=false] .found").toMatch(/\w/);
    await textOf(page, ".side-panel").toContain(ABS_REL);

    const layers = await page.$$(".pane select");
    const values = await layers.at(-1)?.$$eval("option", (all) => all.map(({ text, value }) => [text, value]));
    await layers.at(-1)?.select(Object.fromEntries(values ?? [])["True classes"]);
    await classColours(page).toEqual(nearColours(TOO_NEAR, TOO_FAR));
    await page.focus(".threshold input[type=range]");
    await page.keyboard.press("End");
    await classColours(page).toEqual(nearColours(CORRECT, CORRECT));
    await page.keyboard.press("Home");

    await page.locator('::-p-xpath(//*[@role="tab"][normalize-space()="Correct"])').click();
    await press(page, "Correct");
    await textOf(page, ".side-panel").toContain("Finished after");
    await press(page, "Export");
    await textOf(page, ":popover-open").toContain("PNG");
    await page.screenshot({ path: info.outputPath("page.png") as `${string}.png` });
    expect([await page.$$(".pane-message"), faults]).toEqual([[], []]);
  });
}

test("Firefox keeps the shipped model, and return visits detect the sample with it", async ({ serve }) => {
  const url = await serve();
  firefox = await startFirefox({});
  const page = await firefox.browser.newPage();
  async function visit() {
    await page.goto(`${url}?backend=wasm`);
    await page.locator('::-p-xpath(//main//button[starts-with(normalize-space(), "Sample")])').click();
    await textOf(page, "[aria-busy=false] .found").toMatch(/\w/);
    return page.evaluate(async () => {
      const kept: Record<string, number> = {};
      for await (const folder of (await navigator.storage.getDirectory()).values()) {
        for await (const part of folder.values()) kept[part.name] = (await part.getFile()).lastModified;
      }
      return kept;
    });
  }
  const written = await visit();
  expect(Object.keys(written).length).toBeGreaterThan(2);
  for (let again = 0; again < 3; again++) expect(await visit()).toEqual(written);
});
