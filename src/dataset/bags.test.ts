import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { FrameLoader } from "./frame-loader.ts";
import { NOTHING_OPEN, takeIn } from "./intake.ts";
import { pairDropped } from "./pair-dropped.ts";
import { pairGiven } from "./pair-given.ts";
import { drop, input, named, npy, plane, sourcesOf } from "./testing/files.ts";

// formats/bag/fixtures/generate_bags.py says what they hold.
const bag = (name: string) => new Uint8Array(readFileSync(new URL(`../formats/bag/fixtures/${name}`, import.meta.url)));
const NAMES = ["plain.bag", "lz4.bag", "bz2.bag", "plain.mcap", "unchunked.mcap", "lz4.mcap", "rich.mcap"];
const START = 1_700_000_001;
const maps = Object.fromEntries([1, 2, 3, 4, 5, 6].map((n) => [`pred/${n}.npy`, npy(plane(16, 12, (x) => n + x))]));

test.each(NAMES)("%s gives photos, depth by its stamps, the lens and the poses", async (name) => {
  const { frames, problems, loader } = await drop({ [name]: bag(name), ...maps });
  expect([frames.length, problems, frames[0].sensor]).toEqual([6, [], undefined]);
  expect(frames[3]).toMatchObject({ name: `${name.split(".")[0]}/0003`, time: expect.closeTo(START + 0.3, 4) });
  expect(frames[3].depthCamera).toBeUndefined();
  const { photo, sensor, predictions, camera } = await loader.loadWhole(frames[3]);
  expect(Array.from(photo?.photo.rgb.slice(3 * 18, 3 * 19) ?? [])).toEqual([30, 30, 20]);
  expect(sensor?.depth.data[18]).toBeCloseTo(1.302);
  expect(predictions[0].path).toBe("pred/4.npy");
  // The robot has turned by 0.03 radians, and the camera looks along its x.
  const [cos, sin] = [Math.cos(0.03), Math.sin(0.03)];
  const pose = [sin, 0, cos, 0.3, -cos, 0, sin, 0, 0, -1, 0, 0.5, 0, 0, 0, 1].map((value) => expect.closeTo(value, 4));
  expect(camera).toMatchObject({ fx: 14, cx: 7.5, distortion: { radial: [0.1, 0, 0] }, pose });
});

test("where several topics suit a role, the command line must name one", async () => {
  const files = { "a.mcap": bag("rich.mcap") };
  const pair = (rgb?: string, pred?: string) =>
    pairGiven({ rgb: { ...input(files, "a.mcap"), topic: rgb }, pred: [{ ...input(files, "a.mcap"), topic: pred }] });
  await expect(pair()).rejects.toThrow(
    /several topics could be the photo.*\n {2}a.mcap:\/camera\/color\/image_raw\n {2}a.mcap:\/rear/,
  );
  await expect(pair("/front")).rejects.toThrow("it has no topic /front");

  const { frames } = await pair("/rear/image/compressed", "/camera/depth/image_rect/compressedDepth");
  const { photo, predictions, camera } = await new FrameLoader(() => sourcesOf(files)[0]).loadWhole(frames[2]);
  expect([photo?.photo.rgb[0], camera]).toEqual([20, undefined]);
  expect(predictions[0].depth.data[5]).toBeCloseTo(1.205, 3);
});

test("depth from another camera of the bag is seen again from the photo's", async () => {
  const picked = { "a.mcap/camera/depth/image_rect": { role: "sensor" } } as const;
  const { frames, topics } = await pairDropped(sourcesOf({ "a.mcap": bag("rich.mcap"), ...maps }), picked);
  expect(topics).toHaveLength(5);
  expect(frames[0].sensor?.path).toBe("a.mcap/camera/depth/image_rect");
  expect(frames[0].depthCamera).toMatchObject({
    fx: 12,
    toPhoto: [1, 0, 0, 0.05, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1].map((value) => expect.closeTo(value)),
  });
});

test("predictions that are named by time pair by it", async () => {
  const { frames } = await drop({
    "a.bag": bag("plain.bag"),
    ...named(`p/${START}.200000.npy`, `p/${START}.500000.npy`),
  });
  expect(frames.map(({ predictions }) => predictions.length)).toEqual([0, 0, 1, 0, 0, 1]);
});

test("a bag's depth is the prediction until another is dropped", async () => {
  const settings = { assignments: {}, options: {}, keep: false };
  const { next } = await takeIn(NOTHING_OPEN, sourcesOf({ "a.bag": bag("plain.bag") }), settings);
  expect(next.set.frames[1].predictions[0].file.path).toBe("a.bag/camera/aligned_depth/image_raw");
  const { outcome, next: both } = await takeIn(next, sourcesOf(maps), settings);
  expect(outcome).toBe("added");
  expect(both.set.frames[1]).toMatchObject({ predictions: [{ file: { path: "pred/2.npy" } }], sensor: { index: 0 } });
});

test("a bag that lies among photos is left alone", async () => {
  const files = {
    ...named("rgb/1.jpg", "rgb/2.jpg", "p/1.npy", "p/2.npy"),
    "rgb/a.mcap": bag("rich.mcap"),
    "p/all.mp4": "",
  };
  const { frames, problems } = await pairGiven({ rgb: input(files, "rgb"), pred: [input(files, "p")] });
  expect([frames.length, problems]).toEqual([2, []]);
});

test("a cut anywhere gives the frames before it, and says so", async () => {
  const cut = async (name: string, parts: number) => {
    const bytes = bag(name);
    const { frames, problems, loader } = await drop({
      [name]: bytes.subarray(0, Math.floor((parts / 1000) * bytes.length)),
    });
    expect(problems[0].message).toMatch(frames.length > 0 ? /cut short or damaged: its images end/ : name);
    for (const [n, frame] of frames.entries()) expect((await loader.loadWhole(frame)).photo?.photo.rgb[0]).toBe(10 * n);
    if (parts > 900) expect(frames.length).toBeGreaterThan(3);
  };
  await fc.assert(fc.asyncProperty(fc.constantFrom(...NAMES), fc.integer({ min: 1, max: 940 }), cut), { seed: 1 });
});

test("a damaged chunk costs only its own frames", async () => {
  const bytes = bag("plain.mcap");
  // The blue, green and red of frame 3's second pixel, and of its third.
  bytes[Buffer.from(bytes).indexOf(Uint8Array.of(0, 15, 30, 0, 30, 30))] = 99;
  const { frames, problems, loader } = await drop({ "a.mcap": bytes });
  expect(problems[0]).toMatchObject({ kind: "cut", message: expect.stringContaining("the bag is damaged from") });
  expect(frames.map(({ name }) => name)).not.toContain("a/0003");
  expect((await loader.loadWhole(frames[frames.length - 1])).photo?.photo.rgb[0]).toBe(50);
});

test("changed bytes never do worse than a message", async () => {
  const change = async (name: string, share: number, value: number) => {
    const bytes = bag(name);
    bytes[Math.floor(share * (bytes.length - 1))] = value;
    const { frames, problems, loader } = await drop({ [name]: bytes });
    expect(frames.length + problems.length).toBeGreaterThan(0);
    for (const frame of frames.slice(0, 6)) await loader.load(frame);
  };
  const shares = fc.integer({ min: 0, max: 1e5 }).map((parts) => parts / 1e5);
  await fc.assert(fc.asyncProperty(fc.constantFrom(...NAMES), shares, fc.nat(255), change), { seed: 1, numRuns: 60 });
});
