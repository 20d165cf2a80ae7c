// Means over neighbouring cells of the sweep.
import type { Size } from "../../core/depth-map.ts";
import { inWorkspace } from "../../core/simd/workspace.ts";

// Both filters take any number of interleaved channels, and run along one axis and then the other.

/** The mean about each cell: weights ¼, ½, ¼ each way, with the border repeated. */
export function windowMean(cells: Float32Array, { width, height }: Size): Float32Array {
  const channels = cells.length / (width * height);
  return inWorkspace(({ loops, place, zeros, floatsAt }) => {
    const means = zeros(cells.length);
    loops.meanOfWindows(place(cells), means, zeros((width + 2) * channels), width, height, channels);
    return floatsAt(means, cells.length).slice();
  });
}

/** The mean over the cells within `radius` each way that lie inside the map. */
export function boxMean(cells: Float32Array, { width, height }: Size, radius: number): Float32Array {
  const channels = cells.length / (width * height);
  return boxDown(boxAcross(cells, width, channels, radius), height, radius);
}

function boxAcross(values: Float32Array, width: number, channels: number, radius: number): Float32Array {
  const result = new Float32Array(values.length);
  const totals = new Float64Array(width + 1);
  const shares = new Float64Array(width).map((_, x) => 1 / (Math.min(x + radius + 1, width) - Math.max(x - radius, 0)));
  for (let row = 0; row < values.length; row += width * channels) {
    for (let first = row; first < row + channels; first++) {
      for (let x = 0, total = 0; x < width; x++) totals[x + 1] = total += values[first + x * channels];
      for (let x = 0; x < width; x++) {
        const sum = totals[x + radius < width ? x + radius + 1 : width] - totals[x > radius ? x - radius : 0];
        result[first + x * channels] = sum * shares[x];
      }
    }
  }
  return result;
}

function boxDown(values: Float32Array, height: number, radius: number): Float32Array {
  const result = new Float32Array(values.length);
  const stride = values.length / height;
  // The totals up to the window's end, and up to its start.
  const [ahead, behind] = [new Float64Array(stride), new Float64Array(stride)];
  for (let y = -radius; y < height; y++) {
    if (y + radius < height) for (let i = 0, at = (y + radius) * stride; i < stride; i++) ahead[i] += values[at + i];
    if (y < 0) continue;
    if (y > radius) for (let i = 0, at = (y - radius - 1) * stride; i < stride; i++) behind[i] += values[at + i];
    const share = 1 / (Math.min(y + radius + 1, height) - Math.max(y - radius, 0));
    for (let i = 0, at = y * stride; i < stride; i++) result[at + i] = (ahead[i] - behind[i]) * share;
  }
  return result;
}
