// Builds and serves the bare page of the network's tests.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Page } from "@playwright/test";
import { build, preview } from "vite";
import { publishedModel } from "../../src/node/page-files.ts";
import { writeWhole } from "../../src/node/write-whole.ts";

/** Chromium's software adapter, so that no GPU is needed. */
export const WITH_WEBGPU = {
  executablePath: process.env.CHROMIUM_PATH,
  args: ["--enable-unsafe-webgpu", "--enable-features=Vulkan", "--use-vulkan=swiftshader", "--use-angle=swiftshader"],
};

/** Builds this folder's bare page, minified as the real one is, and serves it with a model. */
export async function serveNetwork(model: string) {
  const outDir = await mkdtemp(join(tmpdir(), "network-"));
  const root = fileURLToPath(new URL(".", import.meta.url));
  const config = { configFile: false, root, logLevel: "error", worker: { format: "es" }, build: { outDir } } as const;
  await build(config);
  for (const [path, bytes] of await publishedModel({ model })) await writeWhole(join(outDir, path), bytes);
  const server = await preview({ ...config, preview: { host: "127.0.0.1", port: 0 } });
  return {
    /** Loads the network on a backend, and gives its status and its worker. */
    async open(page: Page, backend = "") {
      await page.goto(`${server.resolvedUrls?.local[0]}?backend=${backend}`);
      await page.waitForFunction(() => inPage.statuses.length > 0);
      return { status: await page.evaluate(() => inPage.statuses[0]), worker: page.workers()[0] };
    },
    close: () => server.close().then(() => rm(outDir, { recursive: true })),
  };
}
