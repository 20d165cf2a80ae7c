// How the page loads the network.
import { readFile } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import type { Page } from "@playwright/test";
import { WITH_WEBGPU } from "./network/serve.ts";
import { detected, expect, openFiles, test } from "./testing/page.ts";
import { drawn, picture, pixelsOf } from "./testing/pictures.ts";
import { scene } from "./testing/scene.ts";

// WebGPU's code is part of the first screen wherever there is a GPU.
test.use({ launchOptions: { ...WITH_WEBGPU, args: [...WITH_WEBGPU.args, "--js-flags=--expose-gc"] } });

/** Opens the empty page, waits for the network, and gives the path of all that the page and its workers fetched. */
async function visit(page: Page, backend: "WASM" | "WebGPU"): Promise<string[]> {
  const paths = new Set<string>();
  page.context().on("request", (request) => paths.add(new URL(request.url()).pathname));
  await page.goto(`/?backend=${backend.toLowerCase()}`);
  await expect(page.locator(".backend-badge")).toHaveText(backend);
  return [...paths];
}

for (const backend of ["WASM", "WebGPU"] as const) {
  test(`the first screen on ${backend} needs at most 500 kB of compressed JavaScript`, async ({ page }) => {
    const scripts = (await visit(page, backend)).filter((path) => path.endsWith(".js"));
    expect(scripts.join()).toMatch(/inference\.worker/);
    const sizes = await Promise.all(scripts.map(async (path) => gzipSync(await readFile(`dist/page${path}`)).length));
    const total = sizes.reduce((sum, size) => sum + size);
    console.log(`${backend}: ${Math.round(total / 1000)} kB in ${scripts.length} scripts`);
    expect(total).toBeLessThanOrEqual(500_000);
  });
}

test("the model is fetched once, and a corrupt or outdated copy is replaced", async ({ page }) => {
  const fetchedParts = async () => (await visit(page, "WASM")).filter((path) => path.endsWith(".bin"));
  const parts = await fetchedParts();
  expect(parts.map((path) => path.split("/")[1]).sort()).toEqual(["encoder", "weights"]);
  expect(await fetchedParts()).toEqual([]);

  const encoder = parts.find((path) => path.startsWith("/encoder/")) as string;
  const name = encoder.split("/")[2];
  await page.evaluate(async (name) => {
    const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle(
      "depth-inspector parts %2Fencoder%2F",
    );
    await navigator.locks.request(folder.name, async () => {
      const file = await folder.getFileHandle(name);
      const bytes = await (await file.getFile()).bytes();
      bytes[bytes.length >> 1] ^= 1;
      await new Blob([bytes]).stream().pipeTo(await file.createWritable());
      await folder.getFileHandle("outdated.bin", { create: true });
    });
    await caches.open(`depth-inspector parts ${location.origin}/encoder/`);
  }, name);
  expect(await fetchedParts()).toEqual([encoder]);
  const kept = await page.evaluate(async () => {
    const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle(
      "depth-inspector parts %2Fencoder%2F",
    );
    return [...(await Array.fromAsync(folder.keys())), ...(await caches.keys())];
  });
  expect(kept).toEqual([name]);
  expect(await fetchedParts()).toEqual([]);
});

test("tabs that open together share the kept model, even while their workers collect garbage", async ({ page }) => {
  await visit(page, "WASM");
  const context = page.context();
  const fetched: string[] = [];
  context.on("request", (request) => fetched.push(request.url()));
  const tabs = await Promise.all([1, 2, 3].map(() => context.newPage()));
  for (const tab of tabs) tab.on("worker", (worker) => worker.evaluate("setInterval(gc)").catch(() => {}));
  await Promise.all(tabs.map((tab) => tab.goto("/?backend=wasm")));
  for (const tab of tabs) await expect(tab.locator(".backend-badge")).toHaveText("WASM");
  expect(fetched.filter((url) => url.endsWith(".bin"))).toEqual([]);
});

test("with few cores the other panes wait for the masks, but not for weights that do not come", async ({ page }) => {
  await page.addInitScript('Object.defineProperty(navigator, "hardwareConcurrency", { value: 2 })');
  await page.clock.install();
  await page.context().route("**/weights/*.bin", () => {});
  await page.goto("/?backend=wasm");
  await page.clock.pauseAt(Date.now() + 60_000);
  await openFiles(page, scene().all);
  const [masks, depth] = ["Photo with masks", "Predicted depth"].map((name) => page.getByRole("img", { name }));
  // The page's own timers must run until the panes are there, and stand still from then on.
  while ((await masks.count()) === 0) await page.clock.runFor(10);
  await expect(masks).toHaveAttribute("aria-busy", "false");
  await expect(depth).toHaveCount(0);
  expect(page.workers().filter((worker) => worker.url().includes("render"))).toEqual([]);
  await page.clock.resume();
  await expect(depth).toHaveAttribute("aria-busy", "false");
  await expect(page.locator(".pane-status").first()).toHaveText("Detecting…");
});

test("with few cores the first masks need no three.js, and look as it draws them", async ({ page }) => {
  await page.addInitScript('Object.defineProperty(navigator, "hardwareConcurrency", { value: 2 })');
  // However slow the machine, the page does not tire of waiting for the verdict.
  await page.addInitScript("const wait = setTimeout; self.setTimeout = (run, ms) => wait(run, ms === 1500 ? 1e9 : ms)");
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.context().route("**/render.worker*", (route) => released.then(() => route.continue()));
  await visit(page, "WASM");
  await openFiles(page, scene().all);
  await detected(page);
  const masks = picture(page, "Photo with masks");
  await expect(page.locator(".pane-status")).toHaveCount(0);
  await expect(masks).toHaveAttribute("aria-busy", "false");
  const sketch = await pixelsOf(masks);

  release();
  await drawn(page);
  const { rgba } = await pixelsOf(masks);
  expect(rgba).toHaveLength(sketch.rgba.length);
  const differences = Array.from(rgba, (byte, i) => Math.abs(byte - sketch.rgba[i]));
  expect(Math.max(...new Set(differences))).toBeGreaterThan(0);
  expect(differences.filter((difference) => difference > 8).length / rgba.length).toBeLessThan(0.02);
});
