// A depth map's normals as a PNG.
import type { DepthMap } from "../core/depth-map.ts";
import type { Camera } from "../geometry/camera.ts";
import { forEachNormal } from "../geometry/surface.ts";
import { picturePng } from "./pictures.ts";

/** In OpenGL's convention: red is right, green is up and blue is toward the camera. A hole is black. */
export function normalMapPng(depth: DepthMap, camera: Camera): Uint8Array {
  const rgb = new Uint8Array(3 * depth.data.length);
  forEachNormal(depth, camera, (pixel, x, y, z) => {
    rgb[3 * pixel] = 128 + 127.5 * x;
    rgb[3 * pixel + 1] = 128 + 127.5 * y;
    rgb[3 * pixel + 2] = 128 + 127.5 * z;
  });
  return picturePng({ width: depth.width, height: depth.height, rgb });
}
