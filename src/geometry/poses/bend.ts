// A camera that turns while its rolling shutter reads the rows bends the photo. Left out, that would pass for depth.
import type { Camera } from "../camera.ts";
import type { ImagePoint } from "../matching/corners.ts";

/** In radians about each axis: how much further a partner has turned at its last row than at its middle one. */
export type Bend = readonly number[];
export const UNBENT: Bend = [0, 0, 0];

/** From −1 at the first row that is read to 1 at the last. A sensor's rows run along its longer side. */
export function readoutAt({ width, height }: Camera, x: number, y: number): number {
  return width >= height ? (2 * y + 1) / height - 1 : (2 * x + 1) / width - 1;
}

/** Where a pixel of an unbent photo lies in the bent one. */
export function bent(camera: Camera, bend: Bend, { x, y }: ImagePoint): ImagePoint {
  const a = (x - camera.cx) / camera.fx;
  const b = (y - camera.cy) / camera.fy;
  const late = readoutAt(camera, x, y);
  return {
    x: x + late * camera.fx * (-a * b * bend[0] + (1 + a * a) * bend[1] - b * bend[2]),
    y: y + late * camera.fy * (-(1 + b * b) * bend[0] + a * b * bend[1] + a * bend[2]),
  };
}
