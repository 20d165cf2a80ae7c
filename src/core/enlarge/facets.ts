// A map as small planes, one a pixel, that do not lean across its edges.
import type { Plane } from "../depth-map.ts";

/** The least change at a value that counts as an edge. */
export type LeastStep = (value: number) => number;

/** On a slope, an edge must also be this many times as steep, or a blurred ramp would turn into stairs. */
const STEEPER = 2;
/** In least steps: a pixel that is this far from both of its neighbours counts half. */
const MIXED = 1.4;

export interface Facets extends Plane {
  /** The change from one pixel to the next along the pixel's own surface. */
  readonly across: Float32Array;
  readonly down: Float32Array;
  /** 1 on a surface, near 0 for a pixel that is a mix of two, and 0 in a hole. */
  readonly purity: Float32Array;
  /** 1 where the pixel is a hole, or an edge lies right of it or below it. */
  readonly broken: Uint8Array;
}

export function facetsOf(map: Plane, leastStep: LeastStep): Facets {
  const { width, height, data } = map;
  const [across, down, purity] = [0, 1, 2].map(() => new Float32Array(data.length));
  const broken = new Uint8Array(data.length);

  /** Sets the slope along one axis. Gives how far the pixel lies from the nearer of two surfaces that it is between. */
  function alongAxis(slopes: Float32Array, i: number, place: number, length: number, stride: number, least: number) {
    // An edge takes up to three steps, so the gentlest of four is a surface's own.
    let slope = Number.POSITIVE_INFINITY;
    for (let k = Math.max(-2, -place); k < 2 && place + k + 1 < length; k++) {
      const step = data[i + (k + 1) * stride] - data[i + k * stride];
      if (Math.abs(step) < Math.abs(slope)) slope = step;
    }
    slopes[i] = Number.isFinite(slope) ? slope : 0;
    const before = place > 0 ? data[i] - data[i - stride] - slopes[i] : 0;
    const after = place + 1 < length ? data[i + stride] - data[i] - slopes[i] : 0;
    if (Math.abs(after) > least + STEEPER * Math.abs(slopes[i])) broken[i] = 1;
    return before * after > 0 ? Math.min(Math.abs(before), Math.abs(after)) : 0;
  }

  for (let y = 0, i = 0; y < height; y++) {
    for (let x = 0; x < width; x++, i++) {
      if (Number.isNaN(data[i])) {
        broken[i] = 1;
        continue;
      }
      const least = leastStep(data[i]);
      const adrift = Math.max(alongAxis(across, i, x, width, 1, least), alongAxis(down, i, y, height, width, least));
      purity[i] = 1 / (1 + (adrift / (MIXED * least)) ** 2);
    }
  }
  return { width, height, data, across, down, purity, broken };
}
