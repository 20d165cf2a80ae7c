// A frame of a clip, shrunk to the grid on which surfaces are followed.
import type { Photo, Plane } from "../core/depth-map.ts";
import type { Space } from "../core/fit/calibration.ts";
import { extentOf } from "../core/fit/pairs.ts";
import { median } from "../core/median.ts";
import { resizeBilinear, resizePhoto, resizeSmooth } from "../core/resample.ts";
import { type Camera, resizeCamera } from "../geometry/camera.ts";
import { detailOf, sizeWith } from "../geometry/detail.ts";
import { type FlowLevel, flowLevel } from "../geometry/flow.ts";

const GRID_CELLS = 160 * 120;
const LEVELS = [GRID_CELLS / 16, GRID_CELLS / 4, GRID_CELLS];
const HOLE_CELLS = 20 * 15;

/** Where a map's values lie. */
export interface ValueRange {
  readonly lowest: number;
  readonly middle: number;
  readonly highest: number;
}

/** gain · value + shift is in proportion to the depth, or to its inverse. It is above 0 for all of a map's values. */
export interface Line {
  readonly gain: number;
  readonly shift: number;
}

export interface SmallFrame {
  /** At the grid's size. */
  readonly camera: Camera;
  /** Red, green and blue. */
  readonly colours: readonly Float32Array[];
  /** From coarse to fine. The last is on the grid. */
  readonly levels: readonly FlowLevel[];
  /** The prediction's own values, with NaN for missing. */
  readonly values: Float32Array;
  /** The same, with each hole filled from around it. */
  readonly filled: Float32Array;
  /** The standard deviation of the values within each cell. */
  spread(): Float32Array;
  readonly range: ValueRange;
  readonly holds: Space;
}

export function smallFrame(photo: Photo, prediction: Plane, holds: Space, camera: Camera): SmallFrame {
  const grid = sizeWith(photo, GRID_CELLS);
  const rgb = resizePhoto(photo, grid);
  const small = { ...grid, rgb: new Uint8Array(new Uint8ClampedArray(rgb).buffer) };
  const colours = [0, 1, 2].map((channel) => {
    const own = new Float32Array(rgb.length / 3);
    for (let i = 0; i < own.length; i++) own[i] = rgb[3 * i + channel];
    return own;
  });
  const shrunk = resizeSmooth(prediction, grid);
  const known = shrunk.data.includes(Number.NaN) ? shrunk.data.filter((value) => !Number.isNaN(value)) : shrunk.data;
  const [lowest, highest] = extentOf(prediction.data);
  const range = { lowest, middle: median(known), highest };
  return {
    camera: resizeCamera(camera, grid),
    colours,
    levels: LEVELS.map((cells) => flowLevel(detailOf(small, sizeWith(photo, cells)))),
    values: shrunk.data,
    filled: known === shrunk.data ? known : withoutHoles(shrunk, range.middle),
    spread: () => spreadWithin(prediction, shrunk, range.middle),
    range,
    holds,
  };
}

/** The depth of each cell, in the line's unit. */
export function depthUnder({ gain, shift }: Line, values: Float32Array, holds: Space): Float32Array {
  const depth = new Float32Array(values.length);
  for (let i = 0; i < depth.length; i++) {
    const value = gain * values[i] + shift;
    depth[i] = holds === "depth" ? value : 1 / value;
  }
  return depth;
}

function spreadWithin(prediction: Plane, shrunk: Plane, middle: number): Float32Array {
  // About the middle, so that a large shift costs no digits.
  const squares = prediction.data.slice();
  for (let i = 0; i < squares.length; i++) squares[i] = (squares[i] - middle) * (squares[i] - middle);
  const means = resizeSmooth({ ...prediction, data: squares }, shrunk).data;
  return means.map((mean, i) => Math.sqrt(mean - (shrunk.data[i] - middle) ** 2) || 0);
}

function withoutHoles(plane: Plane, usual: number): Float32Array {
  const coarse = resizeSmooth(plane, sizeWith(plane, HOLE_CELLS));
  const whole = { ...coarse, data: coarse.data.map((value) => (Number.isNaN(value) ? usual : value)) };
  const around = resizeBilinear(whole, plane).data;
  return plane.data.map((value, i) => (Number.isNaN(value) ? around[i] : value));
}
