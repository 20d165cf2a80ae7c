import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "e2e",
  snapshotPathTemplate: "{testDir}/snapshots/{arg}{ext}",
  // No test is timed: the limits only stop a hang, and are wide enough for a busy two-core machine.
  timeout: 180_000,
  // Masks are translucent, so the default tolerance of colour would let them vanish unnoticed.
  expect: { timeout: 60_000, toHaveScreenshot: { threshold: 0.05, maxDiffPixelRatio: 0.005 } },
  workers: 1,
  forbidOnly: process.env.CI !== undefined,
  reporter: "list",
  use: {
    viewport: { width: 1280, height: 800 },
    launchOptions: {
      executablePath: process.env.CHROMIUM_PATH,
      // Software drawing and plain text rendering, so that pictures are alike with or without a GPU.
      args: [
        "--use-angle=swiftshader",
        "--enable-unsafe-swiftshader",
        "--font-render-hinting=none",
        "--disable-lcd-text",
      ],
    },
  },
});
