// Finds or installs the Chromium that the browser tests and the benchmark use.
import { existsSync } from "node:fs";
import { step } from "./setup.js";
import { installInContainer, onPath } from "./system-packages.js";

/** The path of a Chromium, which is installed if there is none. */
export async function findChromium() {
  const { chromium } = await import("@playwright/test");
  const find = () =>
    process.env.CHROMIUM_PATH ||
    onPath("chromium", "chromium-browser", "google-chrome") ||
    [chromium.executablePath()].find((path) => existsSync(path));
  // Debian's package brings the libraries that the browser needs.
  if (!find()) installInContainer("chromium");
  if (!find()) step("npx", ["playwright", "install", "chromium"]);
  return find();
}
