// The depths that views found in some cells, and how they are carried along the surfaces around them.
import { blurAlongEdges } from "../../core/along-edges.ts";
import type { Plane } from "../../core/depth-map.ts";
import { extentOf } from "../../core/fit/pairs.ts";
import { alignToPoints, toDepth } from "../../core/fit/shape-alignment.ts";
import { mix } from "../../core/ramp.ts";
import { resizeSmooth } from "../../core/resample.ts";

/** On the verdict's grid. */
export interface FoundDepths {
  /** In log depth. */
  readonly depth: Float32Array;
  /** 0 where none was found. */
  readonly precision: Float32Array;
}

/** In log depth: neighbours err alike, so no cell counts as surer than this. */
const SUREST = 0.02;
/** In cells, each way. */
const WINDOW = 2;
/** In log depth. A cell that asks for so long a move counts half. */
const DOUBTED_MOVE = { current: 0.05, dated: 0.35 };
/** In log depth: the step that one from black to white counts as. */
const DEPTH_OF_SHADE = 0.6;
/** In log depth. Where the depths within reach are this sure in all, half of a move is made. */
const STAYING = { current: 0.03, dated: 0.06 };
/** In log depth: no one cell counts as missing by more. */
const WIDEST_MISS = 0.2;
/** Of the cells that set a scale and a shift: their least precision, and how far apart in the grid others are probed. */
const LAYING = { precision: 20, stride: 53 };
/** A shift takes no cell further than this factor beyond the surface's own range. */
const RANGE = 3;

export function nothingFound({ data }: Plane): FoundDepths {
  return { depth: new Float32Array(data.length), precision: new Float32Array(data.length) };
}

/** A window that spans an edge takes the depth of whichever side has more detail. */
export function stepAt({ width, data }: Plane, i: number): number {
  const down = WINDOW * width;
  if (i < down || i + down >= data.length) return 0;
  const x = i % width;
  const across = data[x + WINDOW < width ? i + WINDOW : i] - data[x >= WINDOW ? i - WINDOW : i];
  return Math.max(Math.abs(across), Math.abs(data[i + down] - data[i - down]));
}

export function addFound(found: FoundDepths, surface: Plane, cell: number, depth: number, variance: number): void {
  pool(found, cell, depth, 1 / (variance + stepAt(surface, cell) ** 2 + SUREST ** 2));
}

export function pool(found: FoundDepths, cell: number, depth: number, precision: number): void {
  if (precision === 0) return;
  found.precision[cell] += precision;
  found.depth[cell] += ((depth - found.depth[cell]) * precision) / found.precision[cell];
}

/** The surface with the scale and the shift, in inverse depth, that suit the found depths. `staying` is as for `alignToPoints`. */
export function laidOn({ depth, precision }: FoundDepths, surface: Plane, staying?: number): Plane {
  const [nearness, data] = [new Float32Array(depth.length), new Float32Array(depth.length)];
  const cells: number[] = [];
  for (let i = 0; i < depth.length; i++) {
    nearness[i] = Math.exp(-surface.data[i]);
    if (precision[i] > LAYING.precision) cells.push(i);
  }
  if (cells.length === 0) return surface;
  const [least, most] = extentOf(nearness);
  const pairs = { prediction: new Float32Array(cells.length), reference: new Float32Array(cells.length) };
  for (const [k, cell] of cells.entries()) {
    pairs.prediction[k] = nearness[cell];
    pairs.reference[k] = Math.exp(depth[cell]);
  }
  const alignment = alignToPoints(
    { space: "inverse", alpha: 1, beta: 0, near: 1 / (RANGE * most), far: RANGE / least },
    pairs,
    Float32Array.from({ length: depth.length / LAYING.stride }, (_, k) => nearness[k * LAYING.stride]),
    staying,
  );
  for (let i = 0; i < data.length; i++) data[i] = Math.log(toDepth(nearness[i], alignment));
  return { ...surface, data };
}

/** How a kind of map lets found depths be carried. */
export interface Carrying {
  /** From 0 for a current model's map, to 1 for a dated one's. */
  readonly dated: number;
  /** The photo's edges, which stand in for those that a dated map lacks. */
  readonly shade?: Float32Array;
}

export function carryingFor(brightness: Plane, grid: Plane, dated: number): Carrying {
  if (dated === 0) return { dated };
  return { dated, shade: resizeSmooth(brightness, grid).data.map((grey) => dated * DEPTH_OF_SHADE * grey) };
}

export interface Carried {
  /** In log depth. It never goes further than the found depths do, and fades away from them. */
  readonly move: Float32Array;
  /** The mean precision within reach, and the mean size of the misses there. */
  readonly support: Float32Array;
  readonly miss: Float32Array;
}

/** The mean way from `from` to the found depths, within so many cells along each of the surface's parts. */
function carry(
  found: FoundDepths,
  from: Float32Array,
  surface: Plane,
  reach: number,
  { dated, shade }: Carrying,
): Carried {
  const { depth, precision } = found;
  const doubted = mix(DOUBTED_MOVE.current, DOUBTED_MOVE.dated, dated);
  const [ways, weights, sizes] = [0, 1, 2].map(() => new Float32Array(depth.length));
  for (let i = 0; i < depth.length; i++) {
    const way = depth[i] - from[i];
    weights[i] = precision[i] / (1 + (way / doubted) ** 2);
    ways[i] = weights[i] * way;
    sizes[i] = weights[i] * Math.min(Math.abs(way), WIDEST_MISS);
  }
  const [move, support, miss] = blurAlongEdges([ways, weights, sizes], surface, reach, shade);
  const staying = (2 * reach * mix(STAYING.current, STAYING.dated, dated)) ** -2;
  for (let i = 0; i < depth.length; i++) {
    support[i] = Math.max(support[i], 0);
    move[i] /= support[i] + staying;
    miss[i] /= support[i] + staying;
  }
  return { move, support, miss };
}

/** The surface after the move of each reach in turn, with those moves. */
export function movedToward(found: FoundDepths, surface: Plane, reaches: readonly number[], carrying: Carrying) {
  const data = surface.data.slice();
  const carried = reaches.map((reach) => {
    const own = carry(found, data, surface, reach, carrying);
    for (let i = 0; i < data.length; i++) data[i] += own.move[i];
    return own;
  });
  return { width: surface.width, height: surface.height, data, carried };
}
