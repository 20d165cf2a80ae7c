// One visit to the page, in a browser of its own.
import { chromium, type Page } from "@playwright/test";
import { findChromium } from "../../scripts/chromium.js";

/** Starts Chromium on a profile's folder, which keeps its caches for the next visit. It idles before it opens the page. */
export async function visit<T>(
  url: string,
  profile: string,
  measure: (page: Page) => Promise<T>,
  idleMs = 0,
): Promise<T> {
  const browser = await chromium.launchPersistentContext(profile, {
    executablePath: await findChromium(),
    // Headless Chromium would use no GPU, and without one it would not draw at all.
    args: ["--enable-gpu", "--enable-unsafe-swiftshader"],
    viewport: { width: 1280, height: 800 },
  });
  try {
    const [page] = browser.pages();
    await page.waitForTimeout(idleMs);
    await page.goto(url);
    return await measure(page);
  } finally {
    await browser.close();
  }
}
