// Short rendered clips with known depth, and the ways in which a model's maps of them flicker.
import type { Photo, Plane } from "../../core/depth-map.ts";
import { median } from "../../core/median.ts";
import { seededRandom } from "../../core/random.ts";
import { encodeNpy } from "../../formats/npy.ts";
import { encodePng8 } from "../../formats/png-writer.ts";
import { poseAt, viewOfWalls } from "../../geometry/testing/two-walls.ts";

export interface Shot {
  readonly photo: Photo;
  readonly truth: Plane;
}

function shotFrom(place: readonly number[], yaw: number, seed: number): Shot {
  const { photo, prediction } = viewOfWalls("", poseAt(place, yaw), seed);
  // A grey video would be taken for depth.
  const rgb = photo.rgb.map((value, i) => [value, 60 + value / 2, 200 - value / 3][i % 3]);
  return { photo: { ...photo, rgb }, truth: prediction };
}

/** The camera walks up to the walls and turns, so that every depth really changes. */
export function walk(count: number, seed = 0): Shot[] {
  return Array.from({ length: count }, (_, i) => shotFrom([0.02 * i, 0, 0.04 * i], 10 - i, seed));
}

export function standStill(count: number): Shot[] {
  return new Array(count).fill(shotFrom([0, 0, 0], 10, 0));
}

/** A square at this depth is put in front, with its left side at `left`. Left unpainted, it shows in the depth alone. */
export function withSquare({ photo, truth }: Shot, left: number, depth: number, isPainted = true): Shot {
  const [rgb, data] = [photo.rgb.slice(), truth.data.slice()];
  for (let y = 80; y < 160; y++) {
    for (let x = 0; x < 80; x++) {
      const i = y * photo.width + left + x;
      if (isPainted) rgb.set([200, 60 + 120 * (((x >> 3) + (y >> 4)) % 2), 40], 3 * i);
      data[i] = depth;
    }
  }
  return { photo: { ...photo, rgb }, truth: { ...truth, data } };
}

export function mapped(plane: Plane, change: (value: number, pixel: number) => number): Plane {
  return { ...plane, data: plane.data.map(change) };
}

/** Each frame's scale is off by up to 15 %. */
export function misscaled(shots: readonly Shot[]): Plane[] {
  const random = seededRandom(1);
  return shots.map(({ truth }) => {
    const scale = Math.exp(0.3 * (random() - 0.5));
    return mapped(truth, (depth) => scale * depth);
  });
}

/** The standard deviation of the frames' log scales. */
export function spreadOfScale(maps: readonly Plane[], shots: readonly Shot[]): number {
  const scales = maps.map(({ data }, i) => Math.log(median(data.map((depth, k) => depth / shots[i].truth.data[k]))));
  const mean = scales.reduce((sum, scale) => sum + scale) / scales.length;
  return Math.sqrt(scales.reduce((sum, scale) => sum + (scale - mean) ** 2, 0) / scales.length);
}

export const frameName = (index: number) => String(index).padStart(2, "0");

/** By path, in the folders rgb and pred. */
export function clipFiles(shots: readonly Shot[], maps: readonly Plane[]): Record<string, Uint8Array> {
  return Object.fromEntries(
    shots.flatMap(({ photo }, i) => [
      [`rgb/${frameName(i)}.png`, encodePng8({ ...photo, data: photo.rgb, channels: 3 })],
      [`pred/${frameName(i)}.npy`, encodeNpy(maps[i])],
    ]),
  );
}
