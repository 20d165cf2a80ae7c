// Starts a stock Firefox on a screen of its own. Playwright drives only its own build, and a headless one has no WebGL.
import { existsSync } from "node:fs";
import puppeteer from "puppeteer-core";
import { startScreen, XVFB } from "./screen.ts";

const FIREFOX = process.env.FIREFOX_PATH ?? "/usr/bin/firefox-esr";
/** A software driver that comes with Debian's Chromium. */
const VULKAN_DRIVER = process.env.VK_ICD_FILENAMES ?? "/usr/lib/chromium/vk_swiftshader_icd.json";

export const hasFirefox = [FIREFOX, VULKAN_DRIVER, XVFB].every((path) => existsSync(path));

export async function startFirefox(preferences: Record<string, unknown> = {}) {
  const screen = await startScreen();
  try {
    const browser = await puppeteer.launch({
      browser: "firefox",
      executablePath: FIREFOX,
      headless: false,
      timeout: 120_000,
      defaultViewport: { width: 1280, height: 800 },
      env: { ...screen.env, VK_ICD_FILENAMES: VULKAN_DRIVER },
      extraPrefsFirefox: {
        "webgl.force-enabled": true,
        "dom.webgpu.enabled": true,
        "gfx.webgpu.ignore-blocklist": true,
        // So it reaches nothing but the test's server.
        "network.dns.disabled": true,
        ...preferences,
      },
    });
    return { browser, stop: () => browser.close().finally(screen.stop) };
  } catch (error) {
    screen.stop();
    throw error;
  }
}
