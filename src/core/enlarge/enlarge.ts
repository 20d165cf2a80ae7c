// Brings a map to its photo's size, with its edges on the photo's edges and without the bands of 8 bits.
import { type Photo, type Plane, type Size, sameSize } from "../depth-map.ts";
import { extentOf } from "../fit/pairs.ts";
import { boundedPlane, fitWithin, resizeBilinear, resizePhoto } from "../resample.ts";
import { deband } from "./deband.ts";
import { edgeWidth } from "./edge-width.ts";
import { facetsOf, type LeastStep } from "./facets.ts";
import { levelOf } from "./levels.ts";
import { type Colours, snapToColours } from "./snap.ts";

/** The least step that is an edge, as a share of the distance or of the values' range. */
const EDGE_SHARE = 0.02;
/** In one stage. */
const MOST_GROWTH = 4;
/** In pixels. A map with wider edges is first made smaller, until they fit into the cells that a pixel draws on. */
const SHARP_WIDTH = 1.2;
/** But not below this on its longer side, where that would cost more detail than it gains. */
const LEAST_SIDE = 256;

export interface EnlargeOptions {
  /** The values are distances, so an edge is a share of the value. Otherwise it is a share of their range. */
  readonly inMetres: boolean;
  /** How far apart the levels lie that the values were rounded to. Where the values show a coarser rounding, that counts. */
  readonly level?: number;
  /** By default it is the photo's. */
  readonly size?: Size;
}

const longer = ({ width, height }: Size) => Math.max(width, height);

export function enlargeToPhoto(map: Plane, photo: Photo, options: EnlargeOptions): Plane {
  const { inMetres, size = photo } = options;
  const level = Math.max(options.level ?? 0, levelOf(map));
  const [low, high] = extentOf(map.data);
  const floor = Math.max(inMetres ? 0 : EDGE_SHARE * (high - low), 2 * level, Number.MIN_VALUE);
  const leastStep: LeastStep = inMetres ? (value) => Math.max(EDGE_SHARE * value, floor) : () => floor;
  const coloursAt = ({ width, height }: Size): Colours =>
    sameSize(photo, { width, height }) ? photo : { width, height, rgb: resizePhoto(photo, { width, height }) };

  const bounded = boundedPlane(map, longer(size));
  const detail = Math.max(longer(bounded) / Math.max(edgeWidth(bounded, leastStep) / SHARP_WIDTH, 1), LEAST_SIDE);
  const rounded = resizeBilinear(bounded, fitWithin(bounded, detail));
  const first = level > 0 ? deband(rounded, level) : rounded;

  const stages = Math.max(Math.ceil(Math.log(longer(size) / longer(first)) / Math.log(MOST_GROWTH) - 0.1), 1);
  let [result, coarse] = [first, coloursAt(first)];
  for (let left = stages - 1; left >= 0; left--) {
    const fine = coloursAt(fitWithin(size, longer(size) * (longer(first) / longer(size)) ** (left / stages)));
    result = snapToColours(facetsOf(result, leastStep), coarse, fine, resizeBilinear(first, fine), leastStep);
    coarse = fine;
  }
  // A cubic overshoots a little, and a new 0 or a negative value would read as missing.
  for (let i = 0; i < result.data.length; i++) result.data[i] = Math.min(Math.max(result.data[i], low), high);
  return result;
}
