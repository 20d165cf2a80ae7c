import { expect, test } from "vitest";
import { encodeNpy } from "../../formats/npy.ts";
import { encodePng8 } from "../../formats/png-writer.ts";
import { type Source, sourceFromBytes } from "../../formats/source.ts";
import { NOTHING_OPEN, takeIn } from "./intake.ts";
import { pathsOf } from "./shelf.ts";

const SIZE = { width: 16, height: 12 };
const PHOTO = encodePng8({ ...SIZE, channels: 3, data: Uint8Array.from({ length: 576 }, (_, i) => (i * 7919) % 251) });
const DEPTH = encodeNpy({ ...SIZE, data: Float32Array.from({ length: 192 }, (_, i) => 1 + i / 100) });

function file(path: string): Source {
  const bytes = path.endsWith(".npy") ? DEPTH : PHOTO;
  return sourceFromBytes(path.replace("!", ""), path.startsWith("!") ? bytes.subarray(0, 150) : bytes);
}

/** Each drop is a list of paths, where "!" marks a file that is cut short. Gives each frame's files. */
async function drop(...drops: string[]) {
  let [open, refusals] = [NOTHING_OPEN, [] as readonly string[]];
  for (const paths of drops) {
    const keep = paths.startsWith("+ ");
    const files = paths.replace("+ ", "").split(" ").map(file);
    ({ next: open, refusals } = await takeIn(open, files, { assignments: {}, options: {}, keep }));
  }
  return { frames: open.set.frames.map((frame) => pathsOf(frame).sort().join(" ")), refusals };
}

test.each([
  ["depth follows its photo", ["photo.png", "out.npy"], ["out.npy photo.png"]],
  ["a photo follows its depth", ["out.npy", "photo.png"], ["out.npy photo.png"]],
  ["truth follows a pair", ["photo.png out.npy", "gt.npy"], ["gt.npy out.npy photo.png"]],
  ["a pair follows its truth", ["gt.npy", "photo.png out.npy"], ["gt.npy out.npy photo.png"]],
  ["a new pair replaces a pair", ["a.png a.npy", "b.png b.npy"], ["b.npy b.png"]],
  ["a new pair replaces a lone photo", ["a.png", "b.png out.npy"], ["b.png out.npy"]],
  ["a new pair comes in two drops", ["a.png a.npy", "b.png", "out.npy"], ["b.png out.npy"]],
  ["a pair is added on request", ["a.png a.npy", "+ b.png b.npy"], ["a.npy a.png", "b.npy b.png"]],
  ["added pairs have unrelated names", ["a.png x.npy", "+ b.png y.npy"], ["a.png x.npy", "b.png y.npy"]],
  ["a map is written again", ["a.png a.npy gt.npy", "a.npy"], ["a.npy a.png gt.npy"]],
  ["a pair under the same names gets no old truth", ["a.png a.npy gt.npy", "a.png a.npy"], ["a.npy a.png"]],
  [
    "folders come one by one",
    ["rgb/1.png rgb/2.png", "pred/1.npy pred/2.npy", "truth/1.npy truth/2.npy"],
    ["pred/1.npy rgb/1.png truth/1.npy", "pred/2.npy rgb/2.png truth/2.npy"],
  ],
])("%s", async (_, drops, frames) => {
  expect(await drop(...drops)).toEqual({ frames, refusals: [] });
});

test.each([
  ["a cut map", "!gt.npy", "gt.npy"],
  ["a cut map under an open path", "!a.npy", "a.npy"],
  ["a new photo with a cut map", "b.png !b.npy", "b.npy"],
  ["a cut photo with a new map", "!b.png b.npy", "b.png"],
  ["two cut maps", "!b.npy !c.npy", "c.npy"],
  ["a photo alone", "b.png", "b.png"],
])("%s is named, and leaves the open pair as it was", async (_, paths, named) => {
  const { frames, refusals } = await drop("a.png a.npy", paths);
  expect(frames).toEqual(["a.npy a.png"]);
  expect(refusals.join()).toContain(named);
});
