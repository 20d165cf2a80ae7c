import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { ascii, joinBytes } from "../formats/bytes.ts";
import { clipPath, HAS_FFMPEG } from "../formats/video/testing/clips.ts";
import { diskSource } from "../node/disk.ts";
import { tempFolder } from "../node/testing/temp-folder.ts";
import type { FrameLoader } from "./frame-loader.ts";
import { type DroppedFiles, NOTHING_OPEN, type RoleAnswer, takeIn } from "./intake.ts";
import { reviewSet } from "./review.ts";
import { drop, npy, room } from "./testing/files.ts";

const SETTINGS = { assignments: {}, options: {}, keep: false };
const opened = async (...paths: string[]) =>
  (await takeIn(NOTHING_OPEN, await Promise.all(paths.map((path) => diskSource(path))), SETTINGS)).next;
const rolesOf = ({ set }: DroppedFiles) => [...new Set(set.files.map(({ role }) => role))].sort();

/** The places in their stack of the maps that a review loads. */
async function reviewed({ loader, set }: Pick<DroppedFiles, "loader"> & { set: Pick<DroppedFiles["set"], "frames"> }) {
  const seen = new Set<number | undefined>();
  const load: FrameLoader["load"] = (frame, ...rest) => {
    seen.add(frame.predictions[0].file.index);
    return loader.load(frame, ...rest);
  };
  await reviewSet({ load }, set.frames, {});
  return [...seen];
}

describe.skipIf(!HAS_FFMPEG)("through ffmpeg", () => {
  /** A copy under a name that says nothing. */
  const renamed = (name: string) => join(tempFolder({ "walk.mp4": readFileSync(clipPath(name)) }), "walk.mp4");

  test.each([480, 1920])("a black-and-white film of %i pixels across is taken for photos", async (width) => {
    const film = join(tempFolder(), "walk.mp4");
    const filters = `scale=${width}:-2,format=gray,format=yuv420p`;
    const input = ["-loop", "1", "-i", "public/sample/rgb/motorcycle.jpg"];
    execFileSync("ffmpeg", ["-v", "error", ...input, "-vf", filters, "-frames:v", "2", "-crf", "30", film]);
    expect(rolesOf(await opened(film))).toEqual(["photo"]);
  });

  test.each<RoleAnswer>(["photo", "prediction"])(
    "a smooth grey video alone is asked about, and may be the %s",
    async (answer) => {
      const asked = await opened(renamed("clip_grey.mp4"));
      expect(asked.waiting?.question.choices.map((choice) => choice.answer)).toContain(answer);
      expect(rolesOf((await takeIn(asked, [], { ...SETTINGS, answer })).next)).toEqual([answer]);
    },
  );

  test("a smooth grey video is the depth of a colour film, and the film of a stack", async () => {
    const beside = async (name: string) => {
      const folder = tempFolder({
        "a.mp4": readFileSync(clipPath("clip_grey.mp4")),
        [name]: readFileSync(clipPath(name)),
      });
      const { set } = await opened(join(folder, "a.mp4"), join(folder, name));
      return set.files.find(({ path }) => path.endsWith("a.mp4"))?.role;
    };
    expect([await beside("clip.mp4"), await beside("clip_depths.npz")]).toEqual(["prediction", "photo"]);
  });

  test("three frames that raise no doubt end a video's review", async () => {
    expect(await reviewed(await opened(clipPath("clip.mp4"), clipPath("clip_depths.npz")))).toEqual([0, 8, 16]);
  });
});

test.each([
  [1, 0, 64],
  [0, 100, 120],
] as const)(
  "at compression level %i, a large stack is reviewed up to a frame between %i and %i",
  async (level, least, most) => {
    const one = npy(room(512, 256));
    const start = one.length - 4 * 512 * 256;
    const header = ascii(one, 10, start).replace("(256, 512), }     ", "(120, 256, 512), }");
    const stack = joinBytes([one.subarray(0, 10), Buffer.from(header), ...Array(120).fill(one.subarray(start))]);
    const { loader, frames } = await drop({ "depths.npz": zipSync({ "depths.npy": stack }, { level }) });
    const last = Math.max(...(await reviewed({ loader, set: { frames } })).map(Number));
    expect([frames.length, last > least, last < most]).toEqual([120, true, true]);
  },
);
