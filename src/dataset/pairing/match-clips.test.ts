import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { clipPath } from "../../formats/video/testing/clips.ts";
import type { FrameSet } from "../frame.ts";
import type { Sync } from "../options.ts";
import { pairGiven } from "../pair-given.ts";
import { type Files, input, named, pathsOf } from "../testing/files.ts";

const [clip, stack] = ["clip.mp4", "clip_depths.npz"].map((name) => new Uint8Array(readFileSync(clipPath(name))));
const series = (count: number, nameOf: (i: number) => string) =>
  named(...Array.from({ length: count }, (_, i) => nameOf(i)));

function pair(files: Files, rgb: string, pred: string, sync?: Sync) {
  return pairGiven({ rgb: input(files, rgb), pred: [input(files, pred)], options: { prediction: { sync } } });
}
const questionOf = ({ frames }: FrameSet) => frames[0].predictions[0].file.question;

test("a video's frames pair in order with a stack, and have their times", async () => {
  const set = await pair({ "walk.mp4": clip, "out.npz": stack }, "walk.mp4", "out.npz");
  expect(set.frames).toHaveLength(24);
  expect(set.frames[7]).toMatchObject({ name: "walk/0007", time: expect.closeTo(0.7) });
  expect(pathsOf(set)[7]).toBe("walk.mp4#7 + out.npz#7");
  expect([set.problems, questionOf(set)]).toEqual([[], undefined]);
});

test("files that count from 1 start with the first frame, in each of several clips", async () => {
  const maps = { ...series(24, (i) => `p/a/${i + 1}.npy`), ...series(24, (i) => `p/b_frame${i + 1}.npy`) };
  const paths = pathsOf(await pair({ "v/a.mp4": clip, "v/b.mp4": clip, ...maps }, "v", "p"));
  expect([paths[0], paths[47]]).toEqual(["v/a.mp4#0 + p/a/1.npy", "v/b.mp4#23 + p/b_frame24.npy"]);
});

test.each([
  [22, "start", 0, 21],
  [22, "end", 2, 23],
  [8, "spread", 0, 21],
] as const)("%i maps for 24 frames are asked about, and can go by %s", async (count, sync, first, last) => {
  const files = { "a.mp4": clip, ...series(count, (i) => `p/${i}.npy`) };
  const question = questionOf(await pair(files, "a.mp4", "p"));
  expect(question?.evidence).toContain(`${count} frames, against 24 frames in a.mp4`);
  expect(question?.choices[0].flag).toBe(`--pred-sync ${count === 8 ? "spread" : "start"}`);
  const set = await pair(files, "a.mp4", "p", sync);
  expect([set.frames[0], set.frames[count - 1]].map(({ photo }) => photo?.index)).toEqual([first, last]);
  expect([questionOf(set), set.problems.length]).toEqual([undefined, 1]);
});

test("files for only some frames can go by their numbers", async () => {
  const files = { "a.mp4": clip, ...named("p/5.npy", "p/20.npy") };
  expect(questionOf(await pair(files, "a.mp4", "p"))?.choices[0].flag).toBe("--pred-sync from-0");
  expect(pathsOf(await pair(files, "a.mp4", "p", "from-1"))).toEqual(["a.mp4#4 + p/5.npy", "a.mp4#19 + p/20.npy"]);
});

test("a cut video pairs from its start, and says where it ends", async () => {
  const set = await pair({ "a.mp4": clip.subarray(0, clip.length * 0.8), "a.npz": stack }, "a.mp4", "a.npz");
  expect(questionOf(set)).toBeUndefined();
  expect(set.problems).toMatchObject([
    { kind: "cut", message: expect.stringContaining(`frame ${set.frames.length - 1},`) },
  ]);
});
