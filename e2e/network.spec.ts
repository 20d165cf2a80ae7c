// The network's backends in a real browser.
import { expect, type Page, test } from "@playwright/test";
import { quantiles } from "../src/core/quantiles.ts";
import { largestDifference } from "../src/network/testing/largest-difference.ts";
import { serveNetwork, WITH_WEBGPU } from "./network/serve.ts";
import { TINY_MODEL } from "./testing/server.ts";

const TOLERANCE = 1e-3;

let site: Awaited<ReturnType<typeof serveNetwork>>;

test.use({ launchOptions: WITH_WEBGPU });
test.beforeAll(async () => {
  site = await serveNetwork(TINY_MODEL);
});
test.afterAll(() => site.close());

/** A software adapter takes seconds for the tiny model's own grid, which tests that repeat it cannot afford. */
async function openOnSmallestGrid(page: Page, backend: string) {
  await page.route("**/manifest.json", async (route) => {
    const manifest = await (await route.fetch()).json();
    await route.fulfill({ json: { ...manifest, tokens: 4 } });
  });
  return site.open(page, backend);
}

test("a software adapter loses to WASM, and the status says why", async ({ page }) => {
  const { status } = await site.open(page);
  expect(status).toMatchObject({ state: "ready", backend: "wasm", reason: expect.stringContaining("software") });
});

test("WebGPU gives WASM's numbers, and PyTorch's for the sweep", async ({ page, context }) => {
  const wasmPage = await context.newPage();
  await site.open(wasmPage, "wasm");
  const { status, worker } = await site.open(page, "webgpu");
  expect(status).toMatchObject({ state: "ready", backend: "webgpu" });

  const sweep = await worker.evaluate(() => inWorker.sweepAgainstPyTorch());
  expect(sweep.kernelRan).toBe(true);
  expect(sweep.difference).toBeLessThan(2 * TOLERANCE);

  for (const views of ["one photo", "unposed views", "posed views"] as const) {
    const [gpu, wasm] = await Promise.all([page, wasmPage].map((on) => on.evaluate((v) => inPage.detect(v), views)));
    expect(gpu.views).toBe(views);
    expect(Math.max(...wasm.centre) - Math.min(...wasm.centre)).toBeGreaterThan(20 * TOLERANCE);
    for (const part of ["centre", "scale"] as const) {
      const differences = Array.from(gpu[part], (value, i) => Math.abs(value - wasm[part][i]));
      // Tracking and sweeping choose among whole cells, so rounding can tip a few of them to quite another depth.
      const [most, nearlyAll] = quantiles(differences, 0.9, 0.99);
      expect(differences.every(Number.isFinite)).toBe(true);
      expect(most).toBeLessThan(10 * TOLERANCE);
      expect(nearlyAll).toBeLessThan(60 * TOLERANCE);
      if (views === "one photo") expect(largestDifference(gpu[part], wasm[part])).toBeLessThan(TOLERANCE);
    }
  }
});

test("every tiling of every kernel gives tfjs's numbers, and so does a replayed pass", async ({ page }) => {
  test.slow();
  const { worker } = await openOnSmallestGrid(page, "webgpu");
  const differences = Object.entries(await worker.evaluate(() => inWorker.kernelsAgainstStock()));
  expect(differences.length).toBeGreaterThan(0);
  expect(differences.filter(([, difference]) => !(difference < 1e-4))).toEqual([]);
  expect(await worker.evaluate(() => inWorker.replaysAgainstEager())).toEqual(Array(8).fill(0));
});

test("the kernels for hardware give WASM's numbers in whole passes, and the start-up check runs each", async ({
  page,
}) => {
  test.slow();
  const { worker } = await openOnSmallestGrid(page, "");
  const wasm = await page.evaluate(() => inPage.detect("one photo"));
  await worker.evaluate(() => inWorker.passForHardware());
  await page.evaluate(() => inPage.reload());
  expect(await page.evaluate(() => inPage.statuses[1])).toMatchObject({ reason: "WebGPU runs on a stand-in." });
  const gpu = await page.evaluate(() => inPage.detect("one photo"));
  expect(largestDifference(gpu.centre, wasm.centre)).toBeLessThan(TOLERANCE);
  expect(largestDifference(gpu.scale, wasm.scale)).toBeLessThan(TOLERANCE);

  await page.evaluate(() => inPage.detect("posed views"));
  const all = await worker.evaluate(() => inWorker.takeShaders());
  await worker.evaluate(() => inWorker.start());
  expect(await worker.evaluate(() => inWorker.takeShaders())).toEqual(all);
  expect(all.filter((key) => key.startsWith("filter"))).toHaveLength(12);
});

test("a GPU that gets only its largest tile wrong is passed over", async ({ page }) => {
  const { worker } = await openOnSmallestGrid(page, "");
  await worker.evaluate(() => inWorker.passForHardware({ faultyTile: 0 }));
  expect(await worker.evaluate(() => inWorker.start())).toMatch(/not used: it gave a wrong answer .* convolution/);
});

test("a device that is lost or fails during a run is rebuilt, and the run finishes", async ({ page }) => {
  const { worker } = await openOnSmallestGrid(page, "webgpu");
  const before = await page.evaluate(() => inPage.detect("one photo"));
  for (const fault of ["loseDeviceAtNextRead", "spoilNextSubmit"] as const) {
    await worker.evaluate((fault) => inWorker[fault](), fault);
    expect(await page.evaluate(() => inPage.detect("one photo"))).toEqual(before);
  }
  expect(await page.evaluate(() => inPage.statuses)).toMatchObject(Array(3).fill({ backend: "webgpu" }));
});

for (const backend of ["wasm", "webgpu"]) {
  test(`100 inferences on ${backend} leave no tensor and no buffer behind`, async ({ page }) => {
    const { worker } = await openOnSmallestGrid(page, backend);
    const infer = (count: number) =>
      page.evaluate(async (count) => {
        await inPage.correct("posed views", 1);
        for (let i = 1; i < count; i++) await inPage.detect("one photo");
      }, count);
    // tfjs pools its buffers, and the pool takes two rounds to fill.
    await infer(3);
    await infer(3);
    const before = await worker.evaluate(() => inWorker.usage());
    await infer(100);
    expect(await worker.evaluate(() => inWorker.usage())).toEqual(before);
  });
}
