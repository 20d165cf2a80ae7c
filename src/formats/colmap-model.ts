// Reads a sparse model of COLMAP's, as text or binary: its cameras, its images' poses and its points.
import type { Camera, Distortion, Pose } from "../geometry/camera.ts";
import { openCvDistortion } from "../geometry/distortion.ts";
import { invertPose } from "../geometry/projection.ts";
import { poseFrom } from "../geometry/trajectory.ts";
import { readAll, viewOf } from "./bytes.ts";
import { damaged, fileError, viaLibrary } from "./file-error.ts";
import { checkBytes } from "./limits.ts";
import type { Source } from "./source.ts";
import { readText } from "./text.ts";

type Bending = (rest: number[]) => Distortion | undefined;
const plain: Bending = (rest) => openCvDistortion(rest);
const fisheye: Bending = (rest) => openCvDistortion(rest, true);
const thinPrism: Bending = ([k1, k2, p1, p2, k3, k4, sx, sy]) => ({
  fisheye: true,
  radial: [k1, k2, k3, k4],
  tangential: [p2, p1],
  prism: [sx, sy],
});

/** By its number: the name, how many focal lengths it has, and how many parameters follow the principal point. */
const MODELS: Readonly<Record<number, readonly [string, number, number, Bending]>> = {
  0: ["SIMPLE_PINHOLE", 1, 0, plain],
  1: ["PINHOLE", 2, 0, plain],
  2: ["SIMPLE_RADIAL", 1, 1, plain],
  3: ["RADIAL", 1, 2, plain],
  4: ["OPENCV", 2, 4, plain],
  5: ["OPENCV_FISHEYE", 2, 4, fisheye],
  6: ["FULL_OPENCV", 2, 8, plain],
  8: ["SIMPLE_RADIAL_FISHEYE", 1, 1, fisheye],
  9: ["RADIAL_FISHEYE", 1, 2, fisheye],
  10: ["THIN_PRISM_FISHEYE", 2, 8, thinPrism],
  14: ["SIMPLE_FISHEYE", 1, 0, fisheye],
  15: ["FISHEYE", 2, 0, fisheye],
};

/** The fields of one record, in order. Both forms have the same ones, but only the binary form counts its lists. */
interface Fields {
  number(type: "uint8" | "uint32" | "uint64" | "float64"): number;
  /** A number in the binary form, and a name in the text. */
  model(): string;
  name(): string;
  /** The images of a point's track. */
  track(): number[];
  skipKeypoints(): void;
}

function* textRecords(source: Source, text: string): Generator<Fields> {
  const lines = text.split(/\r\n?|\n/);
  for (let line = 0; line < lines.length; line++) {
    if (/^\s*(#|$)/.test(lines[line])) continue;
    const cells = lines[line].trim().split(/\s+/).reverse();
    const number = () => {
      const value = Number(cells.pop());
      if (Number.isNaN(value)) throw damaged(source, `line ${line + 1} lacks a number`);
      return value;
    };
    yield {
      number,
      model: () => cells.pop() ?? "",
      name: () => cells.reverse().join(" "),
      track: () => cells.reverse().flatMap((cell, i) => (i % 2 === 0 ? Number(cell) : [])),
      // They have the next line, even where there are none.
      skipKeypoints: () => line++,
    };
  }
}

function* binaryRecords(bytes: Uint8Array): Generator<Fields> {
  const view = viewOf(bytes);
  let offset = 0;
  const take = (length: number) => {
    offset += length;
    if (offset > bytes.length) throw new RangeError("it ends inside a record");
    return offset - length;
  };
  const number: Fields["number"] = (type) => {
    if (type === "float64") return view.getFloat64(take(8), true);
    if (type === "uint64") return Number(view.getBigUint64(take(8), true));
    return type === "uint32" ? view.getUint32(take(4), true) : view.getUint8(take(1));
  };
  const fields: Fields = {
    number,
    model() {
      const id = number("uint32");
      return MODELS[id]?.[0] ?? `number ${id}`;
    },
    name() {
      const end = bytes.indexOf(0, offset);
      return new TextDecoder().decode(bytes.subarray(take(end < 0 ? bytes.length : end + 1 - offset), end));
    },
    track() {
      const length = number("uint64");
      const start = take(8 * length);
      return Array.from({ length }, (_, i) => view.getUint32(start + 8 * i, true));
    },
    skipKeypoints: () => take(24 * number("uint64")),
  };
  for (let left = number("uint64"); left > 0; left--) yield fields;
}

async function forEachRecord(source: Source, read: (fields: Fields) => void): Promise<void> {
  checkBytes(source);
  const records = /\.bin$/i.test(source.path)
    ? binaryRecords(await readAll(source))
    : textRecords(source, await readText(source));
  await viaLibrary(source, () => {
    for (const fields of records) read(fields);
  });
}

const floats = ({ number }: Fields, length: number) => Array.from({ length }, () => number("float64"));

/** By id. */
export async function readColmapCameras(source: Source): Promise<Map<number, Camera>> {
  const cameras = new Map<number, Camera>();
  await forEachRecord(source, (fields) => {
    const [id, name] = [fields.number("uint32"), fields.model()];
    const [, focals, more, bending] = Object.values(MODELS).find(([known]) => known === name) ?? [];
    if (!focals || more === undefined || !bending)
      throw fileError(
        source,
        `its camera model (${name}) cannot be read. Run colmap image_undistorter, and give what that writes.`,
      );
    const [width, height] = [fields.number("uint64"), fields.number("uint64")];
    const [fx, fy = fx] = floats(fields, focals);
    // COLMAP puts the centre of the first pixel at 0.5.
    const [cx, cy] = floats(fields, 2).map((centre) => centre - 0.5);
    const distortion = bending(floats(fields, more));
    if (!(Math.min(width, height, fx, fy) > 0) || !Number.isFinite(fx + fy + cx + cy))
      throw damaged(source, `camera ${id} has no size or no focal length`);
    cameras.set(id, { width, height, fx, fy, cx, cy, ...(distortion && { distortion }) });
  });
  return cameras;
}

export interface ColmapImage {
  readonly id: number;
  readonly name: string;
  readonly camera: number;
  readonly pose: Pose;
}

export async function readColmapImages(source: Source): Promise<ColmapImage[]> {
  const images: ColmapImage[] = [];
  await forEachRecord(source, (fields) => {
    const id = fields.number("uint32");
    const [w, x, y, z, ...shift] = floats(fields, 7);
    const pose = invertPose(poseFrom([...shift, x, y, z, w]));
    if (!pose.every(Number.isFinite)) throw damaged(source, `image ${id} has no pose`);
    images.push({ id, pose, camera: fields.number("uint32"), name: fields.name() });
    fields.skipKeypoints();
  });
  return images;
}

export interface SparseCloud {
  /** Of each point: x, y, z, and the number of photos that saw it. */
  readonly points: readonly number[];
  /** By an image's id, where its points start in `points`. */
  readonly seenBy: ReadonlyMap<number, readonly number[]>;
}

export async function readColmapPoints(source: Source): Promise<SparseCloud> {
  const points: number[] = [];
  const seenBy = new Map<number, number[]>();
  await forEachRecord(source, (fields) => {
    fields.number("uint64");
    const place = floats(fields, 3);
    // Its colour, and its error in pixels.
    for (const type of ["uint8", "uint8", "uint8", "float64"] as const) fields.number(type);
    const track = new Set(fields.track());
    if (track.size < 2) return;
    for (const image of track) if (!seenBy.get(image)?.push(points.length)) seenBy.set(image, [points.length]);
    points.push(...place, track.size);
  });
  return { points, seenBy };
}
