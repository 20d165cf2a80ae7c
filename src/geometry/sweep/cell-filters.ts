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
  return box(box(cells, width, channels, radius), height, width * channels, radius);
}

/** Along an axis of `length` entries that lie `stride` apart. */
function box(values: Float32Array, length: number, stride: number, radius: number): Float32Array {
  const result = new Float32Array(values.length);
  // The totals up to the window's end, and up to its start.
  const [ahead, behind] = [new Float64Array(stride), new Float64Array(stride)];
  for (let line = 0; line < values.length; line += length * stride) {
    ahead.fill(0);
    behind.fill(0);
    for (let position = -radius, at = line - radius * stride; position < length; position++, at += stride) {
      if (position + radius < length) for (let i = 0; i < stride; i++) ahead[i] += values[at + radius * stride + i];
      if (position < 0) continue;
      if (position > radius) for (let i = 0; i < stride; i++) behind[i] += values[at - (radius + 1) * stride + i];
      const share = 1 / (Math.min(position + radius + 1, length) - Math.max(position - radius, 0));
      for (let i = 0; i < stride; i++) result[at + i] = (ahead[i] - behind[i]) * share;
    }
  }
  return result;
}
