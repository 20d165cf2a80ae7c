import type { Size } from "../../../depth/depth-map.ts";

// Both filters take any number of interleaved channels, and run across and then down.

/** The mean about each cell: weights ¼, ½, ¼ each way, with the border repeated. */
export function windowMean(cells: Float32Array, { width, height }: Size): Float32Array {
  const channels = cells.length / (width * height);
  return tent(tent(cells, width, channels), height, width * channels);
}

/** The mean over the cells within `radius` each way that lie inside the map. */
export function boxMean(cells: Float32Array, { width, height }: Size, radius: number): Float32Array {
  const channels = cells.length / (width * height);
  return box(box(cells, width, channels, radius), height, width * channels, radius);
}

/** Along an axis of `length` entries that lie `stride` apart. */
function tent(values: Float32Array, length: number, stride: number): Float32Array {
  const result = new Float32Array(values.length);
  for (let start = 0; start < values.length; start += stride) {
    const position = (start / stride) % length;
    const before = position > 0 ? stride : 0;
    const after = position < length - 1 ? stride : 0;
    for (let i = start; i < start + stride; i++)
      result[i] = (values[i - before] + values[i + after]) / 4 + values[i] / 2;
  }
  return result;
}

function box(values: Float32Array, length: number, stride: number, radius: number): Float32Array {
  const result = new Float32Array(values.length);
  const totals = new Float64Array((length + 1) * stride);
  for (let line = 0; line < values.length; line += length * stride) {
    for (let i = 0; i < length * stride; i++) totals[i + stride] = totals[i] + values[line + i];
    for (let position = 0; position < length; position++) {
      const first = Math.max(position - radius, 0);
      const end = Math.min(position + radius + 1, length);
      const share = 1 / (end - first);
      for (let i = 0; i < stride; i++) {
        result[line + position * stride + i] = (totals[end * stride + i] - totals[first * stride + i]) * share;
      }
    }
  }
  return result;
}
