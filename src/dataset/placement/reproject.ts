// Takes a sensor's map from its own camera into the photo's.
import type { DepthMap } from "../../core/depth-map.ts";
import { type Camera, resizeCamera } from "../../geometry/camera.ts";
import { pixelOfRay, rayOfPixel } from "../../geometry/distortion.ts";
import type { DepthCamera, Frame } from "../frame.ts";
import type { LoadedMap } from "../loaded-frame.ts";
import { gatherLayers } from "./layers.ts";

interface Reprojection {
  /** As the photo's camera sees it. */
  readonly depth: DepthMap;
  /** For each of its pixels, the sensor's pixel that it shows, or -1. */
  readonly from: Int32Array;
}

/** Each sensor pixel is drawn as the small square that it measured, nearest on top. What the sensor missed is missing. */
function reproject(depth: DepthMap, sensorCamera: DepthCamera, photoCamera: Camera): Reprojection {
  const sensor = resizeCamera(sensorCamera, depth);
  const scale = Math.min(Math.max(depth.width / photoCamera.width, depth.height / photoCamera.height), 1);
  const [width, height] = [photoCamera.width, photoCamera.height].map((length) =>
    Math.max(Math.round(length * scale), 1),
  );
  const photo = resizeCamera(photoCamera, { width, height });
  const { fx, fy } = photo;
  const m = sensorCamera.toPhoto;
  const data = new Float32Array(width * height).fill(Number.NaN);
  const from = new Int32Array(data.length).fill(-1);
  for (let i = 0; i < depth.data.length; i++) {
    const range = depth.data[i];
    if (Number.isNaN(range)) continue;
    const ray = rayOfPixel(sensor, i % depth.width, Math.floor(i / depth.width));
    const [x, y] = [ray[0] * range, ray[1] * range];
    const z = m[8] * x + m[9] * y + m[10] * range + m[11];
    // Nearer than this, a square would cover much of the photo.
    if (!(z > range / 4)) continue;
    const seen = [
      (m[0] * x + m[1] * y + m[2] * range + m[3]) / z,
      (m[4] * x + m[5] * y + m[6] * range + m[7]) / z,
    ] as const;
    const [u, v] = pixelOfRay(photo, seen);
    // Far outside its view, a lens's polynomial folds back into the photo.
    if (photo.distortion && Math.hypot(seen[0] * fx, seen[1] * fy) > Math.hypot(width, height)) continue;
    // A little more than half a pixel, so that no cracks open on slanted surfaces.
    const halfWidth = (0.55 * fx * range) / (sensor.fx * z);
    const halfHeight = (0.55 * fy * range) / (sensor.fy * z);
    for (let row = Math.max(Math.ceil(v - halfHeight), 0); row <= v + halfHeight && row < height; row++) {
      for (let column = Math.max(Math.ceil(u - halfWidth), 0); column <= u + halfWidth && column < width; column++) {
        const at = row * width + column;
        if (data[at] <= z) continue;
        data[at] = z;
        from[at] = i;
      }
    }
  }
  return { depth: { width, height, data }, from };
}

/** A sensor's map and its confidence, as the photo's camera would have seen them. */
export function seenFromPhoto(
  { camera, depthCamera }: Frame,
  map: LoadedMap,
  confidence?: LoadedMap,
): (LoadedMap | undefined)[] {
  if (!camera || !depthCamera) return [map, confidence];
  const { depth, from } = reproject(map.depth, depthCamera, camera);
  const move = (layers: LoadedMap) =>
    gatherLayers(layers, depth, (x, y) => {
      const index = from[y * depth.width + x];
      // A confidence map may have another size than its depth.
      const { width, height } = layers.depth;
      const column = Math.floor((((index % map.depth.width) + 0.5) * width) / map.depth.width);
      const row = Math.floor(((Math.floor(index / map.depth.width) + 0.5) * height) / map.depth.height);
      return index < 0 ? -1 : row * width + column;
    });
  const moved = { option: "placement", text: "reprojected from its own camera to the photo's" } as const;
  return [
    { ...map, ...move(map), depth, assumptions: [...map.assumptions, moved] },
    confidence && { ...confidence, ...move(confidence) },
  ];
}
