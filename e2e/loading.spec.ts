// How the page loads the network.
import { readFile } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import type { Page } from "@playwright/test";
import { WITH_WEBGPU } from "./network/serve.ts";
import { expect, openFiles, test } from "./testing/page.ts";
import { scene } from "./testing/scene.ts";

// WebGPU's code is part of the first screen wherever there is a GPU.
test.use({ launchOptions: WITH_WEBGPU });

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
  await page.evaluate(async (path) => {
    const cache = await caches.open((await caches.keys()).find((name) => name.endsWith("/encoder/")) as string);
    const kept = (await cache.match(path)) as Response;
    const bytes = await kept.bytes();
    bytes[bytes.length - 4] ^= 1;
    await cache.put(path, new Response(bytes, kept));
    await cache.put("/encoder/outdated.bin", new Response("old"));
  }, encoder);
  expect(await fetchedParts()).toEqual([encoder]);
  expect(await page.evaluate(() => caches.match("/encoder/outdated.bin"))).toBeUndefined();
  expect(await fetchedParts()).toEqual([]);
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
  await expect(depth).toHaveAttribute("aria-busy", "true");
  await expect(depth).not.toHaveAttribute("width");
  await page.clock.resume();
  await expect(depth).toHaveAttribute("aria-busy", "false");
  await expect(page.locator(".pane-status").first()).toHaveText("Detecting…");
});
