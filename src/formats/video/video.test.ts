import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import { diskSource } from "../../node/disk.ts";
import { tempFolder } from "../../node/testing/temp-folder.ts";
import { chooseMap, readMap } from "../depth-file.ts";
import { openFile } from "../open-file.ts";
import { choosePhoto, decodePhoto, readPhoto } from "../photo.ts";
import { sourceFromBytes } from "../source.ts";
import { clipPath, HAS_FFMPEG, numberAt } from "./testing/clips.ts";

const ALL = Array.from({ length: 24 }, (_, i) => i);

async function open(path: string) {
  const source = await diskSource(path);
  const arrays = await openFile(source);
  const photoAt = (index: number) => decodePhoto(source, choosePhoto(source, arrays), index);
  return {
    ...(await arrays[0].recording?.timeline()),
    photoAt,
    mapAt: (index: number) => readMap(source, chooseMap(source, arrays), index, "picture"),
    numberOf: async (index: number) => numberAt((await photoAt(index)).photo.rgb, 8 * 64 + 8),
  };
}

async function changedCopy(name: string, change: (bytes: Buffer) => Uint8Array) {
  const path = join(tempFolder(), name);
  writeFileSync(path, change(readFileSync(clipPath(name))));
  return path;
}

afterEach(() => void vi.unstubAllEnvs());

test("frames keep their own times", async () => {
  const { times, fault } = await open(clipPath("uneven.mp4"));
  expect(times).toEqual(ALL.map((i) => expect.closeTo(i < 12 ? i / 10 : (3 * i - 24) / 10)));
  expect(fault).toBeUndefined();
});

test("without ffmpeg, the message says how to get it", async () => {
  vi.stubEnv("PATH", "");
  await expect((await open(clipPath("clip.mp4"))).photoAt(0)).rejects.toThrow(/not on the PATH.*apt install ffmpeg/);
});

test("an MP4 that lost its list of frames says so", async () => {
  const path = await changedCopy("open-gop.mp4", (bytes) => bytes.subarray(0, bytes.length >> 1));
  await expect(open(path)).rejects.toThrow(/cut short.*index is missing.*Copy it again.*untrunc/);
});

test("a cut anywhere gives the first frames and says so, or is refused by name", async () => {
  const cut = async (name: string, share: number) => {
    const bytes = readFileSync(clipPath(name));
    const opened = openFile(sourceFromBytes(name, bytes.subarray(0, Math.floor(share * bytes.length))));
    const timeline = await opened.then(
      ([video]) => video.recording?.timeline(),
      (error) => void expect(error).toMatchObject({ name: "InputError", message: expect.stringContaining(name) }),
    );
    if (!timeline) return;
    expect(timeline.fault).toContain(`ends with frame ${timeline.times.length - 1},`);
    expect(timeline.times).toEqual(timeline.times.map((_, i) => expect.closeTo(i / 10)));
  };
  const shares = fc.integer({ min: 1, max: 995 }).map((parts) => parts / 1000);
  await fc.assert(fc.asyncProperty(fc.constantFrom("clip.mp4", "clip.webm", "full.mkv"), shares, cut), { seed: 1 });
});

describe.skipIf(!HAS_FFMPEG)("through ffmpeg", () => {
  test.each(["clip.mp4", "open-gop.mp4", "full.mkv", "clip.webm", "ten-bits.mov", "opencv.mp4", "uneven.mp4"])(
    "%s gives each frame that is asked for, in any order, in its colours",
    async (name) => {
      const clip = await open(clipPath(name));
      expect(clip.fault).toBeUndefined();
      const order = [19, 9, 15, 3, ...ALL];
      expect(await Promise.all(order.map(clip.numberOf))).toEqual(order);
      const { rgb } = (await clip.photoAt(0)).photo;
      const at = 3 * (40 * 64 + 60);
      for (const [i, wanted] of [220, 80, 160].entries()) expect(Math.abs(rgb[at + i] - wanted)).toBeLessThan(7);
    },
  );

  test("frames that were trimmed away are left out", async () => {
    const clip = await open(clipPath("trimmed.mp4"));
    expect(clip.times).toHaveLength(21);
    expect(await Promise.all([20, 6, 0, 1].map(clip.numberOf))).toEqual([23, 9, 3, 4]);
  });

  test("a phone's video stands upright", async () => {
    const { photo, orientation } = await (await open(clipPath("upright.mov"))).photoAt(5);
    expect([photo.width, photo.height, orientation]).toEqual([48, 64, 6]);
    expect(numberAt(photo.rgb, 8 * 48 + 40)).toBe(5);
  });

  test("a mirrored one looks as ffmpeg shows it", async () => {
    const { rgb } = (await (await open(clipPath("mirrored.mov"))).photoAt(0)).photo;
    const shown = (await readPhoto(await diskSource(clipPath("mirrored.png")))).photo.rgb;
    expect(rgb.reduce((sum, value, i) => sum + Math.abs(value - shown[i]), 0) / rgb.length).toBeLessThan(2);
  });

  test.each([
    ["clip_grey.mp4", "grey"],
    ["clip_vis.mp4", "inferno"],
    ["beside.mp4", "inferno"],
  ])("%s gives its levels back", async (name, colourMap) => {
    const clip = await open(clipPath(name));
    for (const index of [0, 23]) {
      const { values, width, picture } = await clip.mapAt(index);
      expect([width, picture]).toEqual([64, { colourMap, lossy: true, isVideo: true }]);
      const misses = Array.from(values, (level, i) => Math.abs(level - (10 + 3 * (i >> 6) + 4 * index)));
      expect(misses.reduce((a, b) => a + b) / misses.length).toBeLessThan(1.5);
    }
  });

  test.each(["clip.mp4", "clip.webm"])("all that is left of a cut %s can be read", async (name) => {
    const clip = await open(await changedCopy(name, (bytes) => bytes.subarray(0, Math.floor(0.8 * bytes.length))));
    const left = ALL.slice(0, clip.times?.length);
    expect(left.length).toBeGreaterThan(7);
    expect(await Promise.all(left.map(clip.numberOf))).toEqual(left);
  });

  test("damage costs the frames up to the next key frame, and never gives another frame", async () => {
    const zeroed = (bytes: Buffer) => bytes.fill(0, Math.floor(0.6 * bytes.length), Math.floor(0.68 * bytes.length));
    const clip = await open(await changedCopy("clip.mp4", zeroed));
    const read = await Promise.all(ALL.map((index) => clip.numberOf(index).catch(({ message }) => message)));
    expect(read.filter((one, i) => one !== i)).toContainEqual(
      expect.stringMatching(/damaged from frame \d+ .* to frame 15/),
    );
    expect(read.filter((one, i) => one !== i && !/damaged/.test(one))).toEqual([]);
    expect([read[0], read[23]]).toEqual([0, 23]);
  });
});
