// Nerfstudio's transforms.json, and the older forms of it that Instant NGP and NeRF's Blender scenes have.
import { z } from "zod";
import type { Size } from "../../core/depth-map.ts";
import { fileError } from "../../formats/file-error.ts";
import type { Source } from "../../formats/source.ts";
import { readJson } from "../../formats/text.ts";
import { openCvDistortion } from "../../geometry/distortion.ts";
import { flipAxes } from "../../geometry/projection.ts";
import { tidyPath, withoutExtension } from "../pairing/paths.ts";
import { type CameraBook, type Lens, matchEntries, noteLostPoses } from "./book.ts";

const [number, positive] = [z.number(), z.number().positive()];
const lensFields = z
  .object({
    ...{ w: positive, h: positive, fl_x: positive, fl_y: positive, cx: number, cy: number, camera_angle_x: positive },
    ...{ k1: number, k2: number, k3: number, k4: number, p1: number, p2: number },
    is_fisheye: z.boolean(),
    camera_model: z.enum(
      ["SIMPLE_PINHOLE", "PINHOLE", "SIMPLE_RADIAL", "RADIAL", "OPENCV", "OPENCV_FISHEYE"],
      "only a pinhole, an OPENCV or an OPENCV_FISHEYE camera can be read",
    ),
  })
  .partial();
const matrix = z.array(z.array(number.nullable()).length(4)).min(3).max(4);
const schema = lensFields.extend({
  frames: z.array(lensFields.extend({ file_path: z.string(), transform_matrix: matrix })).min(1),
});

export async function readTransforms(source: Source, notes: string[]): Promise<CameraBook> {
  const { frames, ...shared } = await readJson(source, schema, true);
  const entries = frames.map(({ file_path, transform_matrix, ...own }) => {
    const rows = transform_matrix.flat().slice(0, 12);
    // Its cameras have y up and look along −z.
    const flipped = flipAxes(rows.map((value) => value ?? 0));
    const pose = rows.includes(null) ? undefined : [...flipped, 0, 0, 0, 1];
    const fields = { ...shared, ...own };
    if (!fields.fl_x && !fields.camera_angle_x) throw fileError(source, `it gives no fl_x for ${file_path}.`);
    return { name: withoutExtension(tidyPath(file_path)), clue: { pose, scaleFree: true, asStored: true }, fields };
  });
  noteLostPoses(
    source.path,
    entries.flatMap(({ name, clue }) => (clue.pose ? [] : name)),
    notes,
  );
  const fieldsOf = new Map<object, z.infer<typeof lensFields>>(entries.map(({ clue, fields }) => [clue, fields]));
  return {
    path: source.path,
    note: `Poses come from ${source.path}. They have no scale, so they speak of the shape alone.`,
    cluesFor: (photos) =>
      Array.from(matchEntries(photos, entries), ([photo, clue]) => [
        photo,
        { ...clue, lens: lensOf(fieldsOf.get(clue) ?? {}, photo.size) },
      ]),
  };
}

function lensOf(fields: z.infer<typeof lensFields>, photo?: Size): Lens | undefined {
  const { w: width = photo?.width, h: height = photo?.height, camera_angle_x: angle = 0 } = fields;
  if (!width || !height) return undefined;
  const { fl_x: fx = width / 2 / Math.tan(angle / 2), fl_y: fy = fx, cx = width / 2, cy = height / 2 } = fields;
  const { k1 = 0, k2 = 0, k3 = 0, k4 = 0, p1 = 0, p2 = 0 } = fields;
  const radial = [k1, k2, k3, k4];
  // Its k4 is the next radial term, and not the first of OpenCV's divisor.
  const plain = [...radial, p1, p2].some(Boolean) ? { radial, tangential: [p2, p1] as const } : undefined;
  const isFisheye = fields.is_fisheye || fields.camera_model === "OPENCV_FISHEYE";
  const distortion = isFisheye ? openCvDistortion(radial, true) : plain;
  // It puts the centre of the first pixel at 0.5.
  return { width, height, fx, fy, cx: cx - 0.5, cy: cy - 0.5, ...(distortion && { distortion }) };
}
