// Dense optical flow: corrects a guess at where each pixel of one photo lies in another (Lucas-Kanade, coarse to fine).
import type { Plane, Size } from "../core/depth-map.ts";
import { resizeBilinear, resizeSmooth } from "../core/resample.ts";
import { sample } from "./detail.ts";
import { boxMean } from "./sweep/cell-filters.ts";

/** How far each pixel moves, in pixels. */
export interface Flow extends Size {
  readonly dx: Float32Array;
  readonly dy: Float32Array;
}

/** A photo's detail at one size, with its gradients. */
export interface FlowLevel extends Plane {
  readonly gx: Float32Array;
  readonly gy: Float32Array;
  /** The window's means of gx², gx·gy and gy², interleaved. */
  readonly structure: Float32Array;
}

const WINDOW = 3;
const STEPS = 3;
/** Of a window's mean squared gradient. Where there is less, the coarser level's answer stands. */
const DAMPING = 0.01;

export function flowLevel(detail: Plane): FlowLevel {
  const { width, height, data } = detail;
  const [gx, gy] = [new Float32Array(data.length), new Float32Array(data.length)];
  const products = new Float32Array(3 * data.length);
  for (let y = 1; y < height - 1; y++) {
    for (let x = 1, i = y * width + 1; x < width - 1; x++, i++) {
      gx[i] = (data[i + 1] - data[i - 1]) / 2;
      gy[i] = (data[i + width] - data[i - width]) / 2;
      products[3 * i] = gx[i] * gx[i];
      products[3 * i + 1] = gx[i] * gy[i];
      products[3 * i + 2] = gy[i] * gy[i];
    }
  }
  return { ...detail, gx, gy, structure: boxMean(products, detail, WINDOW) };
}

/** The other photo's values where the flow lands, and NaN where that is outside it. */
export function warped(data: Float32Array, { width, height, dx, dy }: Flow): Float32Array {
  const result = new Float32Array(dx.length);
  const right = width - 1.001;
  const bottom = height - 1.001;
  for (let y = 0, i = 0; y < height; y++) {
    for (let x = 0; x < width; x++, i++) {
      const toX = x + dx[i];
      const toY = y + dy[i];
      const isInside = toX >= -0.5 && toY >= -0.5 && toX <= width - 0.5 && toY <= height - 0.5;
      result[i] = isInside
        ? sample(data, width, Math.max(Math.min(toX, right), 0), Math.max(Math.min(toY, bottom), 0))
        : Number.NaN;
    }
  }
  return result;
}

/** The levels run from coarse to fine, and the guess has the finest one's size. Its own edges are kept. */
export function refineFlow(from: readonly FlowLevel[], to: readonly FlowLevel[], guess: Flow): Flow {
  let extra = stillFlow(from[0]);
  for (const [k, level] of from.entries())
    extra = refineLevel(level, to[k], resizeFlow(guess, level), resizeFlow(extra, level));
  return sumOf(guess, extra);
}

function refineLevel(from: FlowLevel, to: Plane, guess: Flow, coarser: Flow): Flow {
  const { data, gx, gy, structure } = from;
  const { width, height, dx: startX, dy: startY } = coarser;
  const dx = startX.slice();
  const dy = startY.slice();
  const extra = { width, height, dx, dy };
  const pulls = new Float32Array(2 * data.length);
  for (let step = 0; step < STEPS; step++) {
    const seen = warped(to.data, sumOf(guess, extra));
    for (let i = 0; i < data.length; i++) {
      // Each pixel votes for the whole correction, so that a window's answer does not rest on its middle's start.
      const along = (data[i] - seen[i] || 0) + gx[i] * dx[i] + gy[i] * dy[i];
      pulls[2 * i] = gx[i] * along;
      pulls[2 * i + 1] = gy[i] * along;
    }
    const means = boxMean(pulls, from, WINDOW);
    for (let i = 0; i < data.length; i++) {
      const xx = structure[3 * i] + DAMPING;
      const xy = structure[3 * i + 1];
      const yy = structure[3 * i + 2] + DAMPING;
      const x = means[2 * i] + DAMPING * startX[i];
      const y = means[2 * i + 1] + DAMPING * startY[i];
      const inverse = 1 / (xx * yy - xy * xy);
      dx[i] = (yy * x - xy * y) * inverse;
      dy[i] = (xx * y - xy * x) * inverse;
    }
  }
  return extra;
}

/** The whole pixels by which the second photo is best laid over the first, up to this share of each side. */
export function bestShift(from: Plane, to: Plane, reach: number): { dx: number; dy: number } {
  const { width, height } = from;
  const [across, down] = [Math.floor(reach * width), Math.floor(reach * height)];
  let best = { dx: 0, dy: 0, likeness: 0 };
  for (let dy = -down; dy <= down; dy++) {
    for (let dx = -across; dx <= across; dx++) {
      let sum = 0;
      for (let y = Math.max(-dy, 0); y < Math.min(height - dy, height); y++) {
        const end = y * width + Math.min(width - dx, width);
        for (let i = y * width + Math.max(-dx, 0); i < end; i++) sum += from.data[i] * to.data[i + dy * width + dx];
      }
      // Chance alone gives a sum that grows with the root of the overlap.
      const likeness = sum / Math.sqrt((width - Math.abs(dx)) * (height - Math.abs(dy)));
      if (likeness > best.likeness) best = { dx, dy, likeness };
    }
  }
  return best;
}

export function stillFlow({ width, height }: Size): Flow {
  return { width, height, dx: new Float32Array(width * height), dy: new Float32Array(width * height) };
}

function sumOf(a: Flow, b: Flow): Flow {
  const add = (first: Float32Array, second: Float32Array) => {
    const sum = first.slice();
    for (let i = 0; i < sum.length; i++) sum[i] += second[i];
    return sum;
  };
  return { width: a.width, height: a.height, dx: add(a.dx, b.dx), dy: add(a.dy, b.dy) };
}

function resizeFlow(flow: Flow, { width, height }: Size): Flow {
  if (flow.width === width && flow.height === height) return flow;
  const resize = width < flow.width ? resizeSmooth : resizeBilinear;
  const scaled = (data: Float32Array, factor: number) => {
    const resized = resize({ width: flow.width, height: flow.height, data }, { width, height }).data;
    for (let i = 0; i < resized.length; i++) resized[i] *= factor;
    return resized;
  };
  return { width, height, dx: scaled(flow.dx, width / flow.width), dy: scaled(flow.dy, height / flow.height) };
}
