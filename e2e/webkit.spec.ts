// The main flow in WebKit, which .ci/run installs.
import { TOO_FAR, TOO_NEAR } from "../src/export/colour-maps.ts";
import { expect, test, writeFolder } from "./testing/page.ts";
import { BOX, coloursAt, nearColours, PAINTING } from "./testing/pictures.ts";
import { ABS_REL, scene } from "./testing/scene.ts";
import { TINY_MODEL } from "./testing/server.ts";
import { hasWebKit, startWebKit } from "./testing/webkit.ts";

test.skip(!hasWebKit && !process.env.NEEDS_BROWSERS, "It needs Debian's webkit2gtk-driver and xvfb.");

let started: Awaited<ReturnType<typeof startWebKit>> | undefined;

test.afterEach(() => started?.stop());

test("WebKit opens files, detects, draws each pane's own picture, and corrects", async ({ serve }, info) => {
  const folder = await writeFolder(info, scene().all);
  const url = await serve("--model", TINY_MODEL, ...scene().all.map(({ name }) => `${folder}/${name}`));
  const page = await startWebKit();
  started = page;
  const textOf = (selector: string) =>
    expect.poll(() => page.evaluate(selector, (found) => found.map(({ textContent }) => textContent).join()));
  const press = async (selector: string, label: string) => {
    await textOf(selector).toContain(label);
    const click = (found: HTMLElement[], text: string) => found.find((one) => one.textContent.trim() === text)?.click();
    await page.evaluate(selector, click, label);
  };
  await page.goto(url);
  await textOf("[aria-busy=false] .found").toMatch(/\w/);
  await textOf(".side-panel").toContain(ABS_REL);

  await textOf(".pane:last-child select").toContain("True classes");
  await page.evaluate(".pane:last-child select", ([layers]: HTMLSelectElement[]) => {
    layers.selectedIndex = [...layers.options].findIndex(({ text }) => text === "True classes");
    layers.dispatchEvent(new Event("change", { bubbles: true }));
  });
  await expect
    .poll(() => page.evaluate('canvas[aria-label="True classes"]', coloursAt, [BOX, PAINTING]))
    .toEqual(nearColours(TOO_NEAR, TOO_FAR));

  await press("[role=tab]", "Correct");
  await press(".side-panel button:not([role])", "Correct");
  await textOf(".side-panel").toContain("Finished after");
  await textOf(".pane-message").toBe("");
});
