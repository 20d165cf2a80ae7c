// The cameras that a container holds beside its stack of maps.
import { mapsIn } from "../../formats/depth-file.ts";
import { openFile } from "../../formats/open-file.ts";
import type { Source } from "../../formats/source.ts";
import { countValues } from "../../formats/stored-array.ts";
import { invertPose } from "../../geometry/projection.ts";
import type { CameraClue } from "./book.ts";

/** Depth Anything 3's `intrinsics` (N, 3, 3) at the depth's size, and its `extrinsics`, from world to camera. */
export async function readStackCameras(source: Source, count: number): Promise<CameraClue[]> {
  const arrays = await openFile(source);
  const matrices = async (key: string, sizes: number[]) => {
    const array = arrays.find((candidate) => candidate.key === key && !candidate.columnMajor);
    const size = array ? countValues(array.shape) / count : 0;
    if (!array || !sizes.includes(size)) return [];
    const values = Array.from(await array.read());
    return Array.from({ length: count }, (_, i) => values.slice(i * size, (i + 1) * size));
  };
  const [map] = mapsIn(arrays);
  const extrinsics = await matrices("extrinsics", [12, 16]);
  const cameras = (map ? await matrices("intrinsics", [9]) : []).map(([fx, , cx, , fy, cy], i) => {
    const { width, height } = map.layout;
    return { lens: { width, height, fx, fy, cx, cy }, ...(extrinsics[i] && { pose: invertPose(extrinsics[i]) }) };
  });
  // Some models write intrinsics as shares of the image's size, which this is not for.
  return cameras.every(({ lens: { fx, cx } }) => fx > 0 && cx > 1) ? cameras : [];
}
