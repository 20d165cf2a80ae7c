// Text files that hold one matrix: a frame's pose, as ScanNet and 7-Scenes write it, or the lens of all frames.
import { fileError } from "../../formats/file-error.ts";
import type { Source } from "../../formats/source.ts";
import { numberIn, readRows } from "../../formats/text.ts";
import { stemOf } from "../pairing/paths.ts";
import { type CameraBook, type Entry, matchEntries, noteLostPoses } from "./book.ts";

/** Row by row. What is no plain number, such as ScanNet's -inf, is NaN. */
async function readMatrix(source: Source): Promise<number[]> {
  return (await readRows(source)).flatMap(({ cells }) => cells.filter(Boolean).map(numberIn));
}

/** The files of one folder, each named after its frame. A pose that cannot be read costs only that frame. */
export async function readPoseFiles(sources: readonly Source[], notes: string[]): Promise<CameraBook> {
  const entries: Entry[] = [];
  for (const source of sources) {
    const numbers = await readMatrix(source).catch((): number[] => []);
    const isPose = [12, 16].includes(numbers.length) && numbers.every(Number.isFinite) && numbers.some(Boolean);
    const pose = isPose ? [...numbers.slice(0, 12), 0, 0, 0, 1] : undefined;
    entries.push({ name: stemOf(source.path).replace(/[-_.]pose$/i, ""), clue: { pose } });
  }
  const [{ path }] = sources;
  const lost = entries.flatMap(({ name, clue }) => (clue.pose ? [] : name));
  if (lost.length === entries.length) throw fileError({ path }, "it is not a pose of four rows of four numbers.");
  noteLostPoses(path.slice(0, path.lastIndexOf("/")) || path, lost, notes);
  return { path, note: `Poses come from ${path} and its like.`, cluesFor: (photos) => matchEntries(photos, entries) };
}

/** A 3×3 camera matrix, or one that is padded to 4×4. Undefined for any other file. */
export async function readLensFile(source: Source): Promise<CameraBook | undefined> {
  const numbers = await readMatrix(source);
  const side = Math.sqrt(numbers.length);
  const [fx, , cx] = numbers;
  const [zero, fy, cy] = numbers.slice(side);
  if (![3, 4].includes(side) || zero !== 0 || numbers[2 * side + 2] !== 1 || !numbers.every(Number.isFinite))
    return undefined;
  if (Math.min(fx, fy, cx, cy) <= 2) throw fileError(source, "the intrinsics are not in pixels.");
  const clue = { lens: { fx, fy, cx, cy }, asStored: true };
  return { path: source.path, cluesFor: (photos) => photos.map((photo) => [photo, clue]) };
}
