// The angle between the predicted and the true surface, which shows bumps and tilts that hardly change the depth.
import type { DepthMap } from "../core/depth-map.ts";
import { type RayRow, rayRows } from "../geometry/rays.ts";
import type { Surface } from "./point-error.ts";

/** The mean angle between two surfaces that cover the same pixels. Undefined where no pixel has a normal. */
export function normalDegrees(predicted: Surface, actual: Surface): number | undefined {
  const { width, height } = actual.depth;
  const [own, real] = [predicted, actual].map(({ camera, depth }) => rayRows(camera, depth));
  const [a, b] = [new Float64Array(3 * width), new Float64Array(3 * width)];
  let sum = 0;
  let count = 0;
  for (let y = 0; y < height; y++) {
    writeNormals(predicted.depth, own(y), y, a);
    writeNormals(actual.depth, real(y), y, b);
    for (let at = 0; at < a.length; at += 3) {
      const dot = a[at] * b[at] + a[at + 1] * b[at + 1] + a[at + 2] * b[at + 2];
      const squareA = a[at] * a[at] + a[at + 1] * a[at + 1] + a[at + 2] * a[at + 2];
      const squareB = b[at] * b[at] + b[at + 1] * b[at + 1] + b[at + 2] * b[at + 2];
      if (squareA * squareB === 0) continue;
      sum += Math.acos(Math.max(Math.min(dot / Math.sqrt(squareA * squareB), 1), -1));
      count++;
    }
  }
  return count > 0 ? (180 * sum) / Math.PI / count : undefined;
}

/**
 * For each pixel of a row, the sum of the unit normals of the four triangles that it makes with its neighbours, as in
 * MoGe's utils3d. On a plane, 1 / z = a · x / z + b · y / z + c, and (a, b, c) is the normal.
 */
function writeNormals({ width, height, data }: DepthMap, rays: RayRow, y: number, normals: Float64Array): void {
  const { across, down, xByAcross, yByAcross, xByDown, yByDown } = rays;
  for (let x = 0, i = y * width; x < width; x++, i++) {
    const inverse = 1 / data[i];
    const left = x > 0 ? inverse - 1 / data[i - 1] : Number.NaN;
    const right = x + 1 < width ? 1 / data[i + 1] - inverse : Number.NaN;
    const above = y > 0 ? inverse - 1 / data[i - width] : Number.NaN;
    const below = y + 1 < height ? 1 / data[i + width] - inverse : Number.NaN;
    let sumA = 0;
    let sumB = 0;
    let sumC = 0;
    for (let triangle = 0; triangle < 4; triangle++) {
      const byX = triangle & 1 ? right : left;
      const byY = triangle & 2 ? below : above;
      const a = byX * xByAcross[x] + byY * yByAcross[x];
      const b = byX * xByDown[x] + byY * yByDown[x];
      const c = inverse - a * across[x] - b * down[x];
      const unit = 1 / Math.sqrt(a * a + b * b + c * c);
      if (Number.isNaN(unit)) continue;
      sumA += a * unit;
      sumB += b * unit;
      sumC += c * unit;
    }
    normals[3 * x] = sumA;
    normals[3 * x + 1] = sumB;
    normals[3 * x + 2] = sumC;
  }
}
