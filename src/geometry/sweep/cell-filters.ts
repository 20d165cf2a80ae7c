// Means over neighbouring cells of the sweep.
import type { Plane, Size } from "../../core/depth-map.ts";

// Both filters take any number of interleaved channels, and run along one axis and then the other.

/** The mean about each cell: weights ¼, ½, ¼ each way, with the border repeated. */
export function windowMean(cells: Float32Array, { width, height }: Size): Float32Array {
  const channels = cells.length / (width * height);
  const stride = width * channels;
  const result = new Float32Array(cells.length);
  const line = new Float32Array(stride + 2 * channels);
  for (let y = 0; y < height; y++) {
    const [above, own, below] = [Math.max(y - 1, 0) * stride, y * stride, Math.min(y + 1, height - 1) * stride];
    for (let i = 0; i < stride; i++) line[channels + i] = cells[above + i] + 2 * cells[own + i] + cells[below + i];
    line.copyWithin(0, channels, 2 * channels).copyWithin(stride + channels, stride, stride + channels);
    for (let i = 0; i < stride; i++) result[own + i] = (line[i] + 2 * line[channels + i] + line[2 * channels + i]) / 16;
  }
  return result;
}

/** The mean over the cells within `radius` each way that lie inside the map. */
export function boxMean(cells: Float32Array, { width, height }: Size, radius: number): Float32Array {
  const channels = cells.length / (width * height);
  return box(box(cells, width, channels, radius), height, width * channels, radius);
}

/** Along an axis of `length` entries that lie `stride` apart. */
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

/** In log depth: a neighbour that differs by this much counts half. */
const SURFACE_STEP = 0.025;

/** The mean of each cell and its four neighbours, of which those across an edge of `logDepth` count for little. */
export function meanAlongSurfaces(cells: Float32Array, { width, data }: Plane): Float32Array {
  const channels = cells.length / data.length;
  const result = new Float32Array(cells.length);
  const likeness = (a: number, b: number) => 1 / (1 + ((data[a] - data[b]) / SURFACE_STEP) ** 2);
  for (let i = 0; i < data.length; i++) {
    const x = i % width;
    const left = x > 0 ? i - 1 : i;
    const right = x < width - 1 ? i + 1 : i;
    const up = i >= width ? i - width : i;
    const down = i + width < data.length ? i + width : i;
    const a = likeness(i, left);
    const b = likeness(i, right);
    const c = likeness(i, up);
    const d = likeness(i, down);
    const share = 1 / (1 + a + b + c + d);
    for (let k = 0; k < channels; k++) {
      const across = a * cells[left * channels + k] + b * cells[right * channels + k];
      const along = c * cells[up * channels + k] + d * cells[down * channels + k];
      result[i * channels + k] = share * (cells[i * channels + k] + across + along);
    }
  }
  return result;
}
