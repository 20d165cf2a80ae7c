// Videos and bags in the page, which decodes them with other code than the command line does.
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import type { Page } from "@playwright/test";
import { encodeNpy } from "../src/formats/npy.ts";
import { clipPath } from "../src/formats/video/testing/clips.ts";
import { detected, dropFiles, expect, metric, section, test } from "./testing/page.ts";

test.use({ pictures: false });
test.beforeEach(({ page }) => page.goto("/"));

const fileAt = (path: string, name = basename(path)) => ({ name, bytes: readFileSync(path) });
const roleOf = (page: Page, name: string) => page.getByLabel(`Role of ${name}`, { exact: true }).locator(":checked");

test("a clip, its depth video and its truth come one at a time, and stay in step", async ({ page }) => {
  const drops = [
    [fileAt(clipPath("clip.webm")), "Photo"],
    [fileAt(clipPath("clip_vis.mp4")), "Prediction"],
    [fileAt(clipPath("clip_depths.npz"), "clip_truth.npz"), "Truth"],
  ] as const;
  for (const [file, role] of drops) {
    await dropFiles(page, [file]);
    await expect(roleOf(page, file.name)).toHaveText(role);
  }
  await detected(page);
  for (let step = 0; step < 10; step++) await page.keyboard.press("ArrowRight");
  await expect(page.getByText("clip/0010").first()).toBeVisible();
  await detected(page);
  await expect(metric(page, "AbsRel")).toHaveText(/^0\.00\d/);
});

test("a clip with fewer maps than frames is asked about, and a cut one says where it ends", async ({ page }) => {
  const bytes = encodeNpy({ width: 64, height: 48, data: new Float32Array(64 * 48).map((_, i) => 4 - i / 1500) });
  const maps = Array.from({ length: 8 }, (_, i) => ({ name: `frame_${i + 1}.npy`, bytes }));
  const clip = fileAt(clipPath("clip.mp4"));
  await dropFiles(page, [clip, ...maps]);
  const notices = section(page, "Notices");
  await expect(notices).toContainText("8 frames, against 24 frames in clip.mp4");
  await notices.getByRole("button", { name: "They cover the same time, at one frame in 3" }).click();
  await detected(page);

  const cut = { name: "cut.mp4", bytes: clip.bytes.subarray(0, 0.8 * clip.bytes.length) };
  await dropFiles(page, [cut, fileAt(clipPath("clip_depths.npz"), "cut_depths.npz")]);
  await expect(notices).toContainText("cut.mp4: the video is cut short: it ends with frame 15, at 1.50 s.");
  await detected(page);
});

test("a grey video that may be a film is asked about, and its depth then joins it", async ({ page }) => {
  await dropFiles(page, [fileAt(clipPath("clip_grey.mp4"), "walk.mp4")]);
  await page.getByRole("button", { name: "The scene, in black and white" }).click();
  await dropFiles(page, [fileAt(clipPath("clip_depths.npz"), "walk_depths.npz")]);
  await expect(roleOf(page, "walk_depths.npz")).toHaveText("Prediction");
  await expect(roleOf(page, "walk.mp4")).toHaveText("Photo");
});

test("a bag opens with its likeliest topics, and another can be picked", async ({ page }) => {
  await dropFiles(page, [fileAt("src/formats/bag/fixtures/rich.mcap")]);
  await expect(roleOf(page, "/camera/color/image_raw")).toHaveText("Photo");
  await page.getByLabel("Topic of rich.mcap for the photo").selectOption({ label: "/rear/image/compressed" });
  await expect(roleOf(page, "/rear/image/compressed")).toHaveText("Photo");
  await page.getByRole("button", { name: "Next frame" }).click();
  await detected(page);

  // ROS 1's messages are decoded by other code, which the page's policy must allow too.
  await dropFiles(page, [fileAt("src/formats/bag/fixtures/bz2.bag")]);
  await expect(page.getByText("bz2/0005").first()).toBeVisible();
});
