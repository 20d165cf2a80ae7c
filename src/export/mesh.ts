// A depth map as triangles, torn wherever one surface ends and another begins.
import type { DepthMap } from "../core/depth-map.ts";
import type { Camera } from "../geometry/camera.ts";
import { raysOf } from "../geometry/rays.ts";
import { largestStep } from "../geometry/surface.ts";

/** The most that one pixel's depth may be of its neighbour's, even on a steady slope. */
const STEEPEST_GROUND = 1.25;
/** A slope is steady if it had this share of its steepness so many pixels before, which is further than an edge is smeared. */
const STEADY = 0.7;
const LOOK_BACK = 4;

/** In glTF's axes: x right, y up, and the camera at the origin looking down −z. */
export interface TornMesh {
  readonly positions: Float32Array;
  /** Each vertex's place on the photo, from its top left. */
  readonly uvs: Float32Array;
  /** Three for each triangle, anticlockwise as the camera sees it. */
  readonly indices: Uint32Array;
}

/** One vertex for each pixel that is a corner of some triangle. */
export function tornMesh(depth: DepthMap, camera: Camera): TornMesh {
  const { width, height, data } = depth;
  const { across, down } = raysOf(camera, depth);
  const mostRatio = 1 + largestStep(camera, depth);
  const [positions, uvs] = [new Float32Array(3 * data.length), new Float32Array(2 * data.length)];
  const indices = new Uint32Array(6 * data.length);
  const vertexOf = new Int32Array(data.length).fill(-1);
  let [vertices, corners] = [0, 0];

  function addCorner(pixel: number): void {
    if (vertexOf[pixel] < 0) {
      const [x, y, z] = [pixel % width, Math.floor(pixel / width), data[pixel]];
      positions.set([across(x, y) * z, 0 - down(x, y) * z, -z], 3 * vertices);
      uvs.set([(x + 0.5) / width, (y + 0.5) / height], 2 * vertices);
      vertexOf[pixel] = vertices++;
    }
    indices[corners++] = vertexOf[pixel];
  }
  function joins(a: number, b: number): boolean {
    const near = data[a] < data[b] ? a : b;
    const far = a + b - near;
    if (!(data[near] > 0 && data[far] < STEEPEST_GROUND * data[near])) return false;
    if (data[far] < mostRatio * data[near]) return true;
    // Ground that runs toward the horizon is as steep as an edge, but its inverse depth fell just as fast before.
    const before = near + LOOK_BACK * (near - far);
    return 1 / data[before + near - far] - 1 / data[before] > STEADY * (1 / data[near] - 1 / data[far]);
  }
  // A fisheye's corners may have no ray.
  const isSeen = (pixel: number) => !Number.isNaN(across(pixel % width, Math.floor(pixel / width)));
  function addIfWhole(a: number, b: number, c: number): void {
    if (!(joins(a, b) && joins(b, c) && joins(c, a))) return;
    if (camera.distortion && !(isSeen(a) && isSeen(b) && isSeen(c))) return;
    addCorner(a);
    addCorner(b);
    addCorner(c);
  }
  const gap = (a: number, b: number) => Math.abs(data[a] - data[b]);

  for (let y = 0; y < height - 1; y++) {
    for (let top = y * width; top < (y + 1) * width - 1; top++) {
      const bottom = top + width;
      // The diagonal runs along an edge and not across it, so a square with one corner off the surface keeps its other half.
      if (gap(top, bottom + 1) < gap(top + 1, bottom) || Number.isNaN(gap(top + 1, bottom))) {
        addIfWhole(top, bottom, bottom + 1);
        addIfWhole(top, bottom + 1, top + 1);
      } else {
        addIfWhole(top, bottom, top + 1);
        addIfWhole(top + 1, bottom, bottom + 1);
      }
    }
  }
  return {
    positions: positions.subarray(0, 3 * vertices),
    uvs: uvs.subarray(0, 2 * vertices),
    indices: indices.subarray(0, corners),
  };
}
