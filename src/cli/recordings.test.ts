// Videos and bags through the built command line, whose threads each open them again.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { clipPath, HAS_FFMPEG } from "../formats/video/testing/clips.ts";
import { inspect } from "../index.ts";
import { PACKAGE_ROOT } from "../node/package-root.ts";
import { tempFolder } from "./testing/run-cli.ts";

const BAG = join(PACKAGE_ROOT, "src/formats/bag/fixtures/rich.mcap");

function evaluate(...args: string[]) {
  const command = [join(PACKAGE_ROOT, "dist/node/cli.js"), "evaluate", "--json", "--threads", "2", ...args];
  return spawnSync(process.execPath, command, { encoding: "utf8" });
}

test.skipIf(!HAS_FFMPEG)("a depth video is scored frame by frame, is called coarse, and lets the program end", () => {
  const files = ["--pred", clipPath("clip_vis.mp4"), "--truth", clipPath("clip_depths.npz")];
  const { status, stdout, stderr } = evaluate(...files, "--pred-kind", "inverse", "--align", "inverse");
  expect([status, stderr]).toEqual([0, expect.stringContaining("a video in the colour map inferno, which is coarse")]);
  expect(JSON.parse(stdout).frameCount).toBe(24);
});

test("a bag's topics are named after a colon", () => {
  expect(evaluate("--pred", BAG, "--truth", BAG)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(`${BAG}:/camera/depth/image_rect\n`),
  });
  const { status, stdout } = evaluate(
    "--pred",
    `${BAG}:/camera/depth/image_rect`,
    "--truth",
    `${BAG}:/camera/depth/image_rect/compressedDepth`,
  );
  expect([status, JSON.parse(stdout).frameCount]).toEqual([0, 6]);
});

test("the API gives the frames of a cut video, with a note", async () => {
  const bytes = readFileSync(clipPath("clip.mp4"));
  const rgb = join(tempFolder({ "cut.mp4": bytes.subarray(0, 0.8 * bytes.length) }), "cut.mp4");
  const { names, notes, close } = await inspect({ rgb, pred: clipPath("clip_depths.npz") });
  await close();
  expect(names).toHaveLength(16);
  expect(notes).toContainEqual(expect.stringContaining("it ends with frame 15"));
});

test("an MP4 that has lost its index is refused for that, alone or in a folder of clips", async () => {
  const bytes = readFileSync(clipPath("open-gop.mp4"));
  const folder = tempFolder({ "clip.mp4": bytes.subarray(0, bytes.length >> 1) });
  for (const rgb of [join(folder, "clip.mp4"), folder]) {
    await expect(inspect({ rgb, pred: clipPath("clip_depths.npz") })).rejects.toThrow(/^[^\n]*index is missing/);
  }
});

test("a clip of which no frame can be decoded is refused with the cause", async () => {
  const set = await inspect({ rgb: clipPath("clip.mp4"), pred: clipPath("clip_depths.npz") }, {}, { threads: 1 });
  vi.stubEnv("PATH", "");
  onTestFinished(() => void vi.unstubAllEnvs());
  await expect(set.steady().finally(set.close)).rejects.toThrow(/None of the 24 frames.*apt install ffmpeg/);
});
