// Usage: CHROMIUM_PATH=… npx tsx e2e/network/compare-backends.ts SET
// Runs the shipped network on the set's first frame, on WebGPU and on WASM. Too slow in software to be a test.
import { chromium } from "@playwright/test";
import { type PosedView, readPosedSet, withPartners } from "../../scripts/network/posed-set.ts";
import { largestDifference } from "../../src/network/testing/largest-difference.ts";
import { SHIPPED_MODEL } from "../../src/node/open-detector.ts";
import { serveNetwork, WITH_WEBGPU } from "./serve.ts";

const [[view, partner]] = withPartners(await readPosedSet(process.argv[2], 30));
const site = await serveNetwork(SHIPPED_MODEL);
const browser = await chromium.launch(WITH_WEBGPU);

async function detectOn(backend: string, partnerLists: PosedView[][]) {
  const page = await browser.newPage();
  console.log(backend, (await site.open(page, backend)).status.state);
  const detections = [];
  for (const partners of partnerLists) {
    detections.push(await page.evaluate((request) => inPage.detect(request), { view, partners }));
  }
  return detections;
}

try {
  const wasm = await detectOn("wasm", [[], [partner]]);
  for (const [i, { views, centre, scale }] of (await detectOn("webgpu", [[], [partner]])).entries()) {
    console.log(views, {
      centre: largestDifference(centre, wasm[i].centre),
      scale: largestDifference(scale, wasm[i].scale),
      largestCentre: Math.max(...centre.map(Math.abs)),
    });
  }
} finally {
  await browser.close();
  await site.close();
}
