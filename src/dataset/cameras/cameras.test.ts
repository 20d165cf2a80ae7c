import { describe, expect, test } from "vitest";
import { pairGiven } from "../pair-given.ts";
import { reviewSet } from "../review.ts";
import { drop, input, named, pathsOf } from "../testing/files.ts";

const LENS = { width: 42, height: 70, fx: 60, fy: 60, cx: 20.5, cy: 34.5 };
const poseAt = (x: number) => [1, 0, 0, x, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

describe("cameras.json", () => {
  const files = named("rgb/a.jpg", "pred/a.npy", "right/a.jpg");
  const pair = (cameras: unknown) =>
    pairGiven({
      rgb: input(files, "rgb"),
      pred: [input(files, "pred")],
      secondRgb: input(files, "right"),
      cameras: [input({ "cameras.json": `\uFEFF${JSON.stringify(cameras)}` }, "cameras.json")],
    });

  test("a second view with its frame's file name has its own camera, or none", async () => {
    const { frames } = await pair({
      formatVersion: 1,
      a: { ...LENS, pose: poseAt(0) },
      "a-right": { ...LENS, pose: poseAt(0.1) },
    });
    expect(frames).toMatchObject([{ camera: { pose: poseAt(0) }, partner: { camera: { pose: poseAt(0.1) } } }]);
    expect((await pair({ a: LENS })).frames[0].partner).not.toHaveProperty("camera");
  });

  test("a name may keep its extension, and a pose may come as three or four rows", async () => {
    const rows = [0, 4, 8].map((start) => poseAt(2).slice(start, start + 4));
    expect((await pair({ "A.jpg": { ...LENS, pose: rows } })).frames[0].camera).toEqual({ ...LENS, pose: poseAt(2) });
  });

  test.each([
    [{ a: { ...LENS, fx: -1 } }, "at a.fx"],
    [{ a: { ...LENS, pose: [1, 2] } }, "16 numbers"],
    [{ a: { ...LENS, pose: poseAt(0).with(12, 0.3) } }, "transpose"],
    [[LENS], "each frame's name"],
    [{ b: LENS }, 'none of the frames, such as "a"'],
    [{ formatVersion: 2, a: LENS }, "formatVersion"],
  ])("a fault is named: %#", async (cameras, cause) => {
    await expect(pair(cameras)).rejects.toThrow(new RegExp(`^cameras.json: .*${cause}`));
  });

  test("each dropped scene has its own, fitted to the photo's size", async () => {
    const scene = (name: string, camera: object) => ({
      ...named(`${name}/rgb/1.jpg`, `${name}/pred/1.npy`),
      [`${name}/cameras.json`]: JSON.stringify({ 1: camera }),
    });
    const { frames, loader } = await drop({
      ...scene("hall", LENS),
      ...scene("yard", { ...LENS, width: 70, height: 42 }),
    });
    expect((await loader.loadWhole(frames[0])).camera).toEqual({
      width: 21,
      height: 35,
      fx: 30,
      fy: 30,
      cx: 10,
      cy: 17,
    });
    await expect(loader.loadWhole(frames[1])).rejects.toThrow("its camera is for 70×42");
  });
});

describe("a TUM sequence", () => {
  const half = Math.SQRT1_2;
  const files = {
    ...named(
      "s/rgb/1305031450.05.jpg",
      "s/rgb/1305031459.00.jpg",
      "s/depth/1305031450.06.png",
      "s/depth/1305031459.01.png",
    ),
    "s/rgb.txt": "# color images\n1305031450.05 rgb/1305031450.05.jpg\n1305031459.00 rgb/1305031459.00.jpg\n",
    "s/depth.txt": "1305031450.06 depth/1305031450.06.png\n1305031459.01 depth/1305031459.01.png\n",
    "s/groundtruth.txt": `# file: 'rgbd_dataset_freiburg1_desk.bag'\n1305031450.0 1 0 0 0 0 ${half} ${half}\n1305031450.1 2 0 0 0 0 ${-half} ${-half}\n`,
  };

  test("opens paired by time, with poses where motion capture has them", async () => {
    const set = await drop(files);
    expect(pathsOf(set)).toEqual([
      "s/rgb/1305031450.05.jpg + s/depth/1305031450.06.png",
      "s/rgb/1305031459.00.jpg + s/depth/1305031459.01.png",
    ]);
    const quarterTurn = [0, -1, 0, 1.5, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
    expect(set.frames[0].camera).toMatchObject({
      fx: 517.3,
      pose: quarterTurn.map((value) => expect.closeTo(value, 4)),
    });
    expect(set.frames[1].camera).not.toHaveProperty("pose");
  });

  test("its unit is asked about", async () => {
    const { frames, loader } = await drop(files);
    const { questions } = await reviewSet(loader, frames, {});
    expect(questions[0].choices[0].flag).toBe("--pred-unit 5000");
  });

  test("a broken trajectory is named, and the frames stay", async () => {
    const set = await drop({ ...files, "s/groundtruth.txt": `${files["s/groundtruth.txt"]}1305031450.2 1 2\n` });
    expect(set.frames).toHaveLength(2);
    expect(set.problems).toMatchObject([{ message: expect.stringContaining("groundtruth.txt: line 4") }]);
  });
});

describe("cameras must be plausible", () => {
  const files = named("rgb/0.jpg", "rgb/1.jpg", "pred/0.npy", "pred/1.npy");
  const lens = { width: 21, height: 35, fx: 30, fy: 30, cx: 10, cy: 17 };

  test("a lost pose, as Python writes it, costs only its own frame", async () => {
    const poses = {
      0: { ...lens, pose: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0] },
      1: { ...lens, pose: Array(16).fill(-7) },
    };
    const { frames, notes } = await drop({
      ...files,
      "cameras.json": JSON.stringify(poses).replaceAll("-7", "-Infinity"),
    });
    expect(frames.map(({ camera }) => [camera?.fx, camera?.pose?.length])).toEqual([
      [30, 16],
      [30, undefined],
    ]);
    expect(notes).toEqual([expect.stringContaining("lost for 1")]);
  });

  test("intrinsics as shares of the size are refused", async () => {
    const cameras = JSON.stringify({ 0: { ...lens, fx: 0.9, fy: 0.9, cx: 0.5, cy: 0.5 } });
    expect((await drop({ ...files, "cameras.json": cameras })).problems[0].message).toContain("not in pixels");
  });
});
