// A depth map as a point cloud in a PLY file.
import { countValid, type DepthMap, type Photo } from "../core/depth-map.ts";
import type { Camera } from "../geometry/camera.ts";
import { raysOf } from "../geometry/rays.ts";
import { photoAt } from "./pictures.ts";

/** One point for each valid pixel of the map as it is: resizing it first would put points between surfaces. */
export function pointCloudPly(depth: DepthMap, camera: Camera, photo?: Photo): Uint8Array {
  const { width, height } = depth;
  const { across, down } = raysOf(camera, depth);
  const rayAt = (i: number) => [across, down].map((axis) => axis(i % width, Math.floor(i / width)));
  // A fisheye's corners may have no ray.
  const data = camera.distortion ? depth.data.map((z, i) => (Number.isNaN(rayAt(i)[0]) ? Number.NaN : z)) : depth.data;
  const colours = photo && photoAt(photo, { width, height }).rgb;
  const count = countValid({ ...depth, data });
  const lines = [
    "ply",
    "format binary_little_endian 1.0",
    "comment Camera coordinates: x right, y down, z forward",
    `element vertex ${count}`,
    ...["x", "y", "z"].map((axis) => `property float ${axis}`),
    ...(colours ? ["red", "green", "blue"] : []).map((channel) => `property uchar ${channel}`),
    "end_header\n",
  ];
  const header = new TextEncoder().encode(lines.join("\n"));
  const stride = colours ? 15 : 12;
  const bytes = new Uint8Array(header.length + count * stride);
  const view = new DataView(bytes.buffer);
  bytes.set(header);
  for (let i = 0, at = header.length; i < data.length; i++) {
    const z = data[i];
    if (Number.isNaN(z)) continue;
    const ray = rayAt(i);
    view.setFloat32(at, ray[0] * z, true);
    view.setFloat32(at + 4, ray[1] * z, true);
    view.setFloat32(at + 8, z, true);
    if (colours) bytes.set(colours.subarray(i * 3, i * 3 + 3), at + 12);
    at += stride;
  }
  return bytes;
}
