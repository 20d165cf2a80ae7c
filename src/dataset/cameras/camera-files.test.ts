import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { fixtureBytes } from "../../formats/testing/fixtures.ts";
import { clipPath } from "../../formats/video/testing/clips.ts";
import { pairGiven } from "../pair-given.ts";
import { drop, type Files, input, named } from "../testing/files.ts";

const FIXTURES = new URL("fixtures/", import.meta.url);
const fixture = (name: string) => new Uint8Array(readFileSync(new URL(name, FIXTURES)));
const model = (form: string, folder = "s/sparse/0/") =>
  Object.fromEntries(
    readdirSync(FIXTURES).flatMap((name) => (name.endsWith(form) ? [[folder + name, fixture(name)] as const] : [])),
  );
const SEEN: Record<string, number[][]> = JSON.parse(new TextDecoder().decode(fixture("seen.json")));
const photos = (...names: string[]) =>
  named(...names.flatMap((name) => [`s/images/${name}.jpg`, `s/pred/${name}.npy`]));
const poseAt = (x: number) => [1, 0, 0, x, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
const matrixText = (numbers: number[], side = 4) =>
  numbers.map((one, i) => one + (i % side < side - 1 ? " " : "\n")).join("");
const near = (numbers: readonly number[]) => numbers.map((value) => expect.closeTo(value, 6));
const clip = new Uint8Array(readFileSync(clipPath("clip.mp4")));
const stack = new Uint8Array(readFileSync(clipPath("clip_depths.npz")));

function pair(files: Files, rgb: string, pred: string, ...cameras: string[]) {
  const given = (root: string) => input(files, root);
  return pairGiven({ rgb: given(rgb), pred: [given(pred)], cameras: cameras.map(given) });
}

describe("COLMAP's model", () => {
  test.each([".txt", ".bin"])("in %s, every lens sees the points where pycolmap does", async (form) => {
    const { frames, loader, problems } = await drop({ ...photos(...Object.keys(SEEN)), ...model(form) });
    expect([frames.length, problems]).toEqual([12, []]);
    for (const frame of frames) {
      const { camera } = await loader.loadWhole(frame);
      expect(camera?.scaleFree).toBe(true);
      const points = await loader.sparsePoints(frame, camera);
      expect(points?.map(({ u, v, depth }) => [u, v, depth])).toEqual(SEEN[frame.name].map(near));
    }
  });

  test("its cameras turn with a photo that has an EXIF rotation", async () => {
    const lens = "1 THIN_PRISM_FISHEYE 21 35 30 31 10 18 0.1 -0.2 0.02 -0.03 0.3 0.4 0.04 -0.05";
    const texts = {
      "cameras.txt": lens,
      "images.txt": "7 1 0 0 0 0 0 0 1 a b.jpg\n\n",
      "points3D.txt": "1 0.5 1.2 4 0 0 0 0 7 0 8 0",
    };
    const seen = async (orientation: number) => {
      const { frames, loader } = await drop({ "a b.jpg": fixtureBytes(`photo-exif-${orientation}.jpg`), ...texts });
      const { camera } = await loader.load(frames[0]);
      return [
        (await loader.sparsePoints(frames[0], frames[0].camera))?.[0],
        (await loader.sparsePoints(frames[0], camera))?.[0],
      ];
    };
    const [stored, upright] = await seen(6);
    expect([upright?.u, upright?.v]).toEqual(near([1 - Number(stored?.v), Number(stored?.u)]));
    const [, other] = await seen(8);
    expect([other?.u, other?.v]).toEqual(near([Number(stored?.v), 1 - Number(stored?.u)]));
  });

  test("a cut file is refused by name", async () => {
    const whole = { ...photos("opencv"), ...model(".bin") };
    const cut = async (name: string, share: number) => {
      const bytes = fixture(name);
      const files = { ...whole, [`s/sparse/0/${name}`]: bytes.subarray(0, Math.floor(share * bytes.length)) };
      await expect(pair(files, "s/images", "s/pred", "s/sparse")).rejects.toThrow(`${name}: the file is damaged`);
    };
    const shares = fc.double({ min: 0, max: 0.999, noNaN: true });
    await fc.assert(fc.asyncProperty(fc.constantFrom("cameras.bin", "images.bin"), shares, cut), {
      seed: 1,
      numRuns: 40,
    });
  });

  test("a clip's frames go by ffmpeg's numbers, unless only some were taken", async () => {
    const images = (count: number) =>
      Array.from({ length: count }, (_, i) => `${i + 1} 1 0 0 0 ${-i} 0 0 1 frame_${i + 1}.png\n\n`).join("");
    const files = { "rgb.mp4": clip, "p.npz": stack, "m/cameras.txt": "1 PINHOLE 64 48 50 50 32 24" };
    const { frames } = await pair({ ...files, "m/images.txt": images(24) }, "rgb.mp4", "p.npz", "m");
    expect(frames[5].camera?.pose).toEqual(near(poseAt(5)));
    await expect(pair({ ...files, "m/images.txt": images(8) }, "rgb.mp4", "p.npz", "m")).rejects.toThrow(
      "none of the frames",
    );
  });
});

test("transforms.json has OpenGL's axes, no scale, and a lens that a frame may override", async () => {
  const matrix = [
    [1, 0, 0, 2],
    [0, -1, 0, 0],
    [0, 0, -1, 0],
    [0, 0, 0, 1],
  ];
  const frames = ["a", "b"].map((name, i) => ({
    file_path: `./images/${name}.jpg`,
    transform_matrix: matrix,
    ...(i && { fl_x: 40 }),
  }));
  const lens = { camera_model: "OPENCV", w: 21, h: 35, fl_x: 30, fl_y: 31, cx: 10.5, cy: 17.5, k1: 0.1, p1: 0.02 };
  const set = await drop({ ...photos("a", "b"), "s/transforms.json": JSON.stringify({ ...lens, frames }) });
  const distortion = { radial: [0.1, 0, 0, 0], tangential: [0, 0.02] };
  expect(set.frames.map(({ camera }) => camera)).toEqual(
    [30, 40].map((fx) => ({
      width: 21,
      height: 35,
      fx,
      fy: 31,
      cx: 10,
      cy: 17,
      distortion,
      pose: near(poseAt(2)),
      scaleFree: true,
    })),
  );
});

test("each of ScanNet's scenes has its own poses and lens, and a lost pose costs its frame", async () => {
  const scene = (name: string, x: number) => ({
    ...named(...[0, 1].flatMap((i) => [`${name}/color/${i}.jpg`, `${name}/pred/${i}.npy`])),
    [`${name}/pose/0.txt`]: matrixText(poseAt(x)),
    [`${name}/pose/1.txt`]: "-inf -inf -inf -inf\n".repeat(4),
    [`${name}/intrinsic/intrinsic_color.txt`]: matrixText([30 + x, 0, 10, 0, 0, 30, 17, 0, 0, 0, 1, 0, 0, 0, 0, 1]),
    [`${name}/intrinsic/intrinsic_depth.txt`]: matrixText([15, 0, 5, 0, 0, 15, 8, 0, 0, 0, 1, 0, 0, 0, 0, 1]),
  });
  const { frames, notes } = await drop({ ...scene("hall", 1), ...scene("yard", 2) });
  expect(frames.map(({ camera }) => [camera?.fx, camera?.pose?.[3]])).toEqual([
    [31, 1],
    [31, undefined],
    [32, 2],
    [32, undefined],
  ]);
  expect(notes).toContain("hall/pose: the pose is lost for 1, which will go without one.");
});

test("7-Scenes' poses are found beside the photos, and the assumed lens is told of", async () => {
  const files = {
    ...named("seq/frame-000003.color.jpg", "pred/frame-000003.npy"),
    "seq/frame-000003.pose.txt": matrixText(poseAt(3)).replaceAll(" ", "\t"),
  };
  const { frames, notes } = await pair(files, "seq", "pred");
  expect(frames[0].camera?.pose).toEqual(poseAt(3));
  expect(notes).toContainEqual(expect.stringContaining("is assumed"));
});

test("a trajectory goes by a clip's times, and one lens serves all its frames", async () => {
  const lens = { width: 128, height: 96, fx: 100, fy: 100, cx: 63.5, cy: 47.5, distortion: [0.1, 0, 0, 0] };
  const path = Array.from({ length: 50 }, (_, i) => `${i / 20 - 0.025} ${i} 0 0 0 0 0 1\n`).join("");
  const files = { "a.mp4": clip, "p.npz": stack, "slam.txt": path, "lens.json": JSON.stringify(lens) };
  const { frames } = await pair(files, "a.mp4", "p.npz", "slam.txt", "lens.json");
  expect(frames[3].camera).toMatchObject({ fx: 100, distortion: { radial: [0.1, 0, 0] }, pose: near(poseAt(6.5)) });
  expect(frames[3].camera).not.toHaveProperty("scaleFree");
});

test("Stray Scanner's export has its depth as the sensor's, with poses in metres", async () => {
  const numbers = Array.from({ length: 24 }, (_, i) => String(i).padStart(6, "0"));
  const { frames, problems } = await drop({
    "scan/rgb.mp4": clip,
    "scan/pred.npz": stack,
    ...named(...numbers.flatMap((number) => [`scan/depth/${number}.png`, `scan/confidence/${number}.png`])),
    "scan/camera_matrix.csv": "50.0, 0.0, 32.0\n0.0, 50.0, 24.0\n0.0, 0.0, 1.0",
    "scan/imu.csv": "timestamp, a_x, a_y, a_z, alpha_x, alpha_y, alpha_z\n",
    "scan/odometry.csv": `timestamp, frame, x, y, z, qx, qy, qz, qw\n${numbers.map((number, i) => `${900 + i / 60}, ${number}, ${i}, 0, 0, 0, 0, 0, 1\n`).join("")}`,
  });
  expect([frames.length, problems]).toEqual([24, []]);
  expect(frames[7]).toMatchObject({
    sensor: { path: "scan/depth/000007.png" },
    confidence: { path: "scan/confidence/000007.png" },
    camera: { width: 64, fx: 50, pose: near(poseAt(7)) },
  });
});

test("a second view does not get the pose of the frame whose name it has", async () => {
  const files = { ...named("left/0.jpg", "right/0.jpg", "pred/0.npy"), "pose/0.txt": matrixText(poseAt(1)) };
  const [rgb, secondRgb, pred, poses] = ["left", "right", "pred", "pose"].map((root) => input(files, root));
  const [frame] = (await pairGiven({ rgb, secondRgb, pred: [pred], cameras: [poses] })).frames;
  expect([frame.camera?.pose, frame.partner?.camera]).toEqual([poseAt(1), undefined]);
});
