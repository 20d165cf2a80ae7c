// Updates what is known of a map's errors by depths at points.
import type { Plane } from "../../core/depth-map.ts";
import { LOGISTIC_DEVIATION } from "../../core/error-field.ts";
import { alignToPoints, toDepth } from "../../core/fit/shape-alignment.ts";
import { median } from "../../core/median.ts";
import { cellAt, interpolatedAt } from "../../core/places.ts";
import { resizeBilinear, resizeSmooth } from "../../core/resample.ts";
import type { HostMaps } from "../../network/kernels/pass.ts";
import type { Evidence, Inquiry, SoFar } from "../evidence.ts";
import { type Placed, place } from "../place.ts";
import { TOKEN_FEATURES } from "./kernel.ts";
import type { MeasuredPoint } from "./measured.ts";
import { type Spread, spreadErrors } from "./spread.ts";

/** The amplitude of the kernel, over the mean scale of the logistic that the other sources give. */
const AMPLITUDE_PER_SCALE = 0.8;
/** Enough to stand for a whole map in a line's fit. */
const COARSE = { width: 24, height: 18 };

export interface Update extends Spread {
  /** The likeliest log depth. */
  readonly depth: Plane;
  /** How many of the points lie where there is a prediction. */
  readonly count: number;
}

export function updateBy(points: readonly MeasuredPoint[], inquiry: Inquiry, { shape, dated }: SoFar): Update {
  const { prediction, alignment } = placeBy(points, inquiry);
  const surface = { ...prediction, data: prediction.data.map((depth, i) => depth + shape.centre[i]) };
  const errors = [];
  for (const point of points) {
    const { u, v, metres, variance } = point;
    const value = interpolatedAt(inquiry.view.prediction, point);
    const depth = Math.log(alignment ? toDepth(value, alignment) : value) + shape.centre[cellAt(prediction, point)];
    if (Number.isFinite(depth)) errors.push({ u, v, depth, error: Math.log(metres) - depth, variance });
  }
  const guess = (AMPLITUDE_PER_SCALE * shape.scale.reduce((sum, scale) => sum + scale, 0)) / shape.scale.length;
  const { features, opinion } = inquiry;
  const gap = resizeBilinear(opinion.depth, surface).data.map(
    (depth, i) => opinion.familiarity * (depth - surface.data[i]),
  );
  const network = { risk: shape.scale, gap, tokens: leadingTokens(features.projected, surface) };
  const spread = spreadErrors({ depth: surface, colours: features.colours.values, dated, network }, errors, {
    guess,
  });
  const depth = { ...surface, data: surface.data.map((logDepth, i) => logDepth + spread.mean[i]) };
  return { ...spread, depth, count: errors.length };
}

/** The update as an error of the inquiry's prediction. `common` is the variance that the whole frame shares. */
export function shapeOf({ depth, variance }: Update, { prediction }: Inquiry, common: number) {
  const centre = depth.data.map((logDepth, i) => logDepth - prediction.data[i]);
  const whole = median(centre);
  const shape: Evidence["shape"] = {
    width: depth.width,
    height: depth.height,
    centre: centre.map((value) => value - whole),
    scale: variance.map((own) => Math.sqrt(Math.max(own - common, own / 4)) / LOGISTIC_DEVIATION),
  };
  return { shape, whole };
}

/** A map with no scale may have been laid far from the truth, further than an error's linear terms can mend. */
function placeBy(points: readonly MeasuredPoint[], inquiry: Inquiry): Placed {
  const { view, stored, alignment } = inquiry;
  if (!alignment) return inquiry;
  const values = Float32Array.from(points, (point) => interpolatedAt(view.prediction, point));
  const covered = (_: number, k: number) => Number.isFinite(values[k]);
  if (!values.some(covered)) return inquiry;
  const metres = Float32Array.from(points, (point) => point.metres);
  const pairs = { prediction: values.filter(covered), reference: metres.filter(covered) };
  const whole = resizeSmooth(stored, COARSE).data.filter(Number.isFinite);
  return place(stored, stored, alignToPoints(alignment, pairs, whole));
}

/** The projection ends in the late layers' leading components. */
function leadingTokens({ shape: [, height, width, channels], values }: HostMaps, grid: Plane): Float32Array[] {
  return Array.from({ length: TOKEN_FEATURES }, (_, k) => {
    const data = new Float32Array(width * height).map((_, token) => values[(token + 1) * channels - 1 - k]);
    return resizeBilinear({ width, height, data }, grid).data;
  });
}
