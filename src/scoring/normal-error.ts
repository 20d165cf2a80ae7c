// The angle between the predicted and the true surface, which shows bumps and tilts that hardly change the depth.
import { raysOf, type Surface } from "./point-error.ts";

/** Up, left, down and right, and up again: each two in a row make a triangle with the pixel. */
const STEPS_X = [0, -1, 0, 1, 0];
const STEPS_Y = [-1, 0, 1, 0, -1];

/** The mean angle over the truth's pixels, all of which the prediction covers. Undefined where no pixel has a normal. */
export function normalDegrees(predicted: Surface, actual: Surface): number | undefined {
  const { width, height, data } = actual.depth;
  const [own, real] = [predicted, actual].map(normalFinder);
  let [sum, count] = [0, 0];
  for (let y = 0, i = 0; y < height; y++) {
    for (let x = 0; x < width; x++, i++) {
      if (Number.isNaN(data[i])) continue;
      const known =
        (y > 0 && data[i - width] > 0 ? 0b10001 : 0) |
        (x > 0 && data[i - 1] > 0 ? 0b10 : 0) |
        (y + 1 < height && data[i + width] > 0 ? 0b100 : 0) |
        (x + 1 < width && data[i + 1] > 0 ? 0b1000 : 0);
      const triangles = known & (known >> 1);
      if (triangles === 0) continue;
      const a = own(x, y, triangles);
      const b = real(x, y, triangles);
      sum += Math.acos(Math.max(Math.min(a[0] * b[0] + a[1] * b[1] + a[2] * b[2], 1), -1));
      count++;
    }
  }
  return count > 0 ? (180 * sum) / Math.PI / count : undefined;
}

/** A pixel's normal is the mean of its triangles' unit normals, as in MoGe's utils3d. The next call overwrites it. */
function normalFinder(surface: Surface) {
  const { width, data } = surface.depth;
  const [across, down] = raysOf(surface);
  const normal = new Float64Array(3);
  return (x: number, y: number, triangles: number) => {
    const z = data[y * width + x];
    let [sumX, sumY, sumZ] = [0, 0, 0];
    for (let k = 0; k < 4; k++) {
      if ((triangles & (1 << k)) === 0) continue;
      const xa = x + STEPS_X[k];
      const ya = y + STEPS_Y[k];
      const xb = x + STEPS_X[k + 1];
      const yb = y + STEPS_Y[k + 1];
      const za = data[ya * width + xa];
      const zb = data[yb * width + xb];
      const ax = za * across[xa] - z * across[x];
      const ay = za * down[ya] - z * down[y];
      const bx = zb * across[xb] - z * across[x];
      const by = zb * down[yb] - z * down[y];
      const nx = ay * (zb - z) - (za - z) * by;
      const ny = (za - z) * bx - ax * (zb - z);
      const nz = ax * by - ay * bx;
      const unit = 1 / Math.sqrt(nx * nx + ny * ny + nz * nz);
      sumX += nx * unit;
      sumY += ny * unit;
      sumZ += nz * unit;
    }
    const length = Math.sqrt(sumX * sumX + sumY * sumY + sumZ * sumZ);
    normal[0] = sumX / length;
    normal[1] = sumY / length;
    normal[2] = sumZ / length;
    return normal;
  };
}
