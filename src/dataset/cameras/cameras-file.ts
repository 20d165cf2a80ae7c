// cameras.json: each frame's intrinsics and pose, or one camera for all frames.
import { z } from "zod";
import type { Source } from "../../formats/source.ts";
import { readJson } from "../../formats/text.ts";
import { openCvDistortion } from "../../geometry/distortion.ts";
import { type CameraBook, type CameraClue, noteLostPoses } from "./book.ts";

const positive = z.number().positive();
const pixels = z.int().positive();
const intrinsics = { width: pixels, height: pixels, fx: positive, fy: positive, cx: z.number(), cy: z.number() };

/** Whether a pose suits the photos is for the detector to judge. Here it only has to be one. */
const pose = z
  .union([z.array(z.number()), z.array(z.array(z.number()).length(4))], "a pose is 16 numbers, row by row")
  .transform((numbers) => numbers.flat())
  .transform((numbers) => (numbers.length === 12 ? [...numbers, 0, 0, 0, 1] : numbers))
  .refine((numbers) => numbers.length === 16, "a pose is 16 numbers, row by row")
  .refine(
    (numbers) => numbers.slice(12).every((value, i) => Math.abs(value - (i === 3 ? 1 : 0)) < 1e-4),
    "a pose ends with 0, 0, 0, 1. If this one goes column by column, transpose it",
  );

const depthCamera = z
  .object({ ...intrinsics, offset: z.array(z.number()).length(3).optional(), pose: pose.optional() })
  .transform(({ offset: [x, y, depth] = [0, 0, 0], pose: toPhoto, ...camera }) => ({
    ...camera,
    toPhoto: toPhoto ?? [1, 0, 0, x, 0, 1, 0, y, 0, 0, 1, depth, 0, 0, 0, 1],
  }));

/** Where tracking was lost, a pose is all zeros, or holds the nulls that infinities are read as. */
function isLost(given: unknown): boolean {
  return Array.isArray(given) && (given.flat().includes(null) || given.flat().every((value) => value === 0));
}

const entry = z
  .preprocess(
    (given) =>
      given instanceof Object && "pose" in given && isLost(given.pose) ? { ...given, pose: null, lost: true } : given,
    z.object({
      ...intrinsics,
      pose: pose.nullish(),
      lost: z.boolean().optional(),
      scaleFree: z.boolean().optional(),
      distortion: z.unknown().optional(),
      fisheye: z.unknown().optional(),
      depthCamera: depthCamera.optional(),
    }),
  )
  .refine(({ width, fx, fy }) => Math.min(fx, fy) > width / 20, {
    error: "the intrinsics are not in pixels. They look like shares of the width and the height, or millimetres",
  })
  .refine(({ width, height, cx, cy }) => Math.abs(cx / width - 0.5) < 1 && Math.abs(cy / height - 0.5) < 1, {
    error: "the principal point lies far outside the photo, so the intrinsics are in pixels of another size",
  })
  .transform(({ pose: known, lost, scaleFree, depthCamera: sensor, distortion: given, fisheye, ...pinhole }) => {
    const { data } = coefficients.safeParse(given ?? []);
    const distortion = data && openCvDistortion(data, fisheye === true);
    const lens = { ...pinhole, ...(distortion && { distortion }) };
    const clue: CameraClue = { lens, depthCamera: sensor, ...(known && { pose: known, scaleFree }) };
    return { clue, lost, isUnread: !data };
  });

const coefficients = z.array(z.number()).max(8);

const schema = z.preprocess(
  (content) =>
    content instanceof Object && "formatVersion" in content && content.formatVersion === 1
      ? omitVersion(content)
      : content,
  z.record(z.string(), entry, "it should map each frame's name to its camera"),
);

function omitVersion(content: object): object {
  return Object.fromEntries(Object.entries(content).filter(([name]) => name !== "formatVersion"));
}

/** `folder` goes before each name. A lost pose costs only its own frame, and is named in `notes`. */
export async function readCamerasFile(source: Source, notes: string[], folder = ""): Promise<CameraBook> {
  const { path } = source;
  const isOne = z.object({ fx: z.number() }).safeParse(await readJson(source, z.unknown(), true)).success;
  const entries = Object.entries(
    isOne ? { all: await readJson(source, entry, true) } : await readJson(source, schema, true),
  );
  noteLostPoses(
    path,
    entries.flatMap(([name, { lost }]) => (lost ? [name] : [])),
    notes,
  );
  if (entries.some(([, { isUnread }]) => isUnread))
    notes.push(`${path}: its distortion is not a list of up to eight numbers in OpenCV's order, so it is not used.`);
  if (isOne) return { path, cluesFor: (photos) => photos.map((photo) => [photo, entries[0][1].clue]) };
  return { path, named: new Map(entries.map(([name, { clue }]) => [folder + name, clue])) };
}
