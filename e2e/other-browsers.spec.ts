// What other browsers lack or do otherwise, acted out in Chromium, and parts of the page that fail to load.
import { beforeWorker } from "./testing/before-worker.ts";
import { detected, expect, openFiles, test } from "./testing/page.ts";
import { scene } from "./testing/scene.ts";

test.use({ pictures: false });

test("an old browser is told which ones work", async ({ page }) => {
  await page.addInitScript("delete HTMLElement.prototype.popover");
  await page.goto("/");
  await expect(page.getByRole("alert")).toHaveText(/too old.*Chrome.*Firefox.*Safari/);
  await expect(page.getByRole("button")).toHaveCount(0);
});

test("it detects with no SharedArrayBuffer, and with little room for shared memory", async ({ page }) => {
  await beforeWorker(
    page,
    "inference",
    `delete self.SharedArrayBuffer;
    const post = postMessage;
    self.postMessage = (message, ...rest) => post(message.helper ? () => "cannot be cloned" : message, ...rest);
    WebAssembly.Memory = new Proxy(WebAssembly.Memory, { construct(Memory, [wanted]) {
      if (wanted.shared && wanted.maximum > 4096) throw new RangeError("Out of memory");
      return new Memory(wanted);
    } })`,
  );
  await page.goto("/");
  await openFiles(page, scene().all);
  await expect(page.locator(".backend-badge")).toHaveText(/WASM|No detector/);
  await expect(page.locator(".backend-badge")).toContainText("WASM");
  await detected(page);
});

test("the network's threads are started by the page, since Firefox can hang on a worker's worker", async ({ page }) => {
  await beforeWorker(
    page,
    "inference",
    'delete self.Worker; Object.defineProperty(navigator, "hardwareConcurrency", { value: 3 })',
  );
  await page.goto("/");
  await expect(page.locator(".backend-badge")).toHaveText("WASM");
  await expect.poll(() => page.workers().filter((worker) => worker.url().includes("kernel-helper")).length).toBe(2);
});

test("a menu opens beside its button and inside the window, with no anchors in CSS", async ({ page }) => {
  await page.setViewportSize({ width: 1000, height: 500 });
  await page.goto("/");
  await openFiles(page, scene().all);
  await detected(page);
  const buttons = await page.locator("button[popovertarget]:visible:enabled").all();
  expect(buttons.length).toBeGreaterThan(3);
  for (const button of buttons) {
    await button.click();
    const menu = page.locator(":popover-open");
    await expect(menu).toHaveCSS("position-area", "none");
    await expect(menu).toBeInViewport({ ratio: 1 });
    await expect(async () => {
      const [a, b] = (await Promise.all([button.boundingBox(), menu.boundingBox()])) as DOMRect[];
      expect(Math.max(b.y - a.y - a.height, a.y - b.y - b.height)).toBeCloseTo(4, -0.5);
      expect(b.x < a.x + a.width && a.x < b.x + b.width).toBe(true);
    }).toPass({ timeout: 10_000 });
    await page.keyboard.press("Escape");
  }
});

test("a part whose code does not arrive says so, leaves the rest open, and can be tried again", async ({ page }) => {
  await page.route("**/calibrate-panel*", (route) => route.abort());
  await page.goto("/");
  await openFiles(page, scene().all);
  const before = await detected(page);
  await page.getByRole("tab", { name: "Calibrate" }).click();
  await expect(page.getByRole("alert")).toContainText("Its code did not arrive");
  await page.getByRole("tab", { name: "Detect" }).click();
  expect(await detected(page)).toEqual(before);

  await page.getByRole("tab", { name: "Calibrate" }).click();
  await expect(page.getByRole("alert")).toBeVisible();
  await page.unroute("**/calibrate-panel*");
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(page.getByRole("complementary", { name: "Tools" })).toContainText("α", { timeout: 10_000 });
});
