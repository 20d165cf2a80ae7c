// The numbers behind a picture, one point at a time. `gpu/values.ts` does the same sums for every pixel.

import type { Plane, Size } from "../core/depth-map.ts";
import { probabilityOver, probabilityUnder, relativeThreshold, type Threshold } from "../core/error-field.ts";
import { calibratedValue } from "../core/fit/calibration.ts";
import type { Place } from "../core/places.ts";
import type { Depth, DrawnField, ErrorUnit, Paint, Truth } from "./paint.ts";
import { reachOf, shownSample } from "./sparse.ts";
import { clamp, type Position } from "./viewport.ts";

export function pixelAt({ width, height }: Size, { u, v }: Place): Position {
  return { x: clamp(Math.floor(u * width), 0, width - 1), y: clamp(Math.floor(v * height), 0, height - 1) };
}

export function pixelCentre({ width, height }: Size, { x, y }: Position): Place {
  return { u: (x + 0.5) / width, v: (y + 0.5) / height };
}

export function nearest(plane: Plane, point: Place): number {
  const { x, y } = pixelAt(plane, point);
  return plane.data[y * plane.width + x];
}

/** As `resizeBilinear` has it: missing where the nearest pixel is, and otherwise a mix of the valid ones. */
export function bilinear(plane: Plane, point: Place): number {
  if (Number.isNaN(nearest(plane, point))) return Number.NaN;
  const { width, height, data } = plane;
  const [x, y] = [clamp(point.u * width - 0.5, 0, width - 1), clamp(point.v * height - 0.5, 0, height - 1)];
  let [sum, total] = [0, 0];
  for (let row = Math.floor(y); row <= Math.ceil(y); row++) {
    for (let column = Math.floor(x); column <= Math.ceil(x); column++) {
      const value = data[row * width + column];
      if (Number.isNaN(value)) continue;
      const weight = (1 - Math.abs(column - x)) * (1 - Math.abs(row - y));
      sum += weight * value;
      total += weight;
    }
  }
  return sum / total;
}

/** The centre of the pixel that shows at a point: in a sparse map, that of the nearest sample within reach. */
export function shownPoint(plane: Plane, point: Place): Place {
  const { x, y } = pixelAt(plane, point);
  const index = shownSample(plane, reachOf(plane), x, y);
  return pixelCentre(plane, { x: index % plane.width, y: Math.floor(index / plane.width) });
}

export function depthAt(depth: Depth, point: Place, read = bilinear): number {
  const { values, calibration, limits, shift } = depth;
  const value = calibratedValue(read(values, point), calibration);
  const limited = limits ? clamp(value, limits.minDepth, limits.maxDepth) : value;
  return shift ? limited * Math.exp(bilinear(shift, point)) : limited;
}

/** NaN where the protocol leaves the pixel out. */
function truthAt({ values, limits, crop }: Truth, point: Place): number {
  const { x, y } = pixelAt(values, point);
  const value = values.data[y * values.width + x];
  const inCrop = x >= crop.left && x < crop.right && y >= crop.top && y < crop.bottom;
  return inCrop && value > Math.fround(limits.minDepth) && value < Math.fround(limits.maxDepth) ? value : Number.NaN;
}

/** At the truth's pixel, with the prediction resized to it, as scoring has it. */
export function trueErrorAt(depth: Depth, truth: Truth, unit: ErrorUnit, point: Place): number {
  const at = shownPoint(truth.values, point);
  const prediction = depthAt(depth, at);
  const error = prediction - truthAt(truth, at);
  return unit === "metres" ? error : (100 * error) / prediction;
}

export function predictedErrorAt(
  { depth, centre }: DrawnField,
  unit: ErrorUnit,
  point: Place,
  read = bilinear,
): number {
  const at = pixelCentre(centre, pixelAt(centre, point));
  const prediction = depthAt(depth, at, read);
  return prediction > 0 ? -Math.expm1(nearest(centre, at)) * (unit === "metres" ? prediction : 100) : Number.NaN;
}

export function probabilitiesAt(
  field: DrawnField,
  threshold: Threshold,
  point: Place,
): { under: number; over: number } {
  const at = pixelCentre(field.centre, pixelAt(field.centre, point));
  const prediction = depthAt(field.depth, at);
  const relative = prediction > 0 ? relativeThreshold(threshold, prediction) : Number.NaN;
  const [centre, scale] = [nearest(field.centre, at), nearest(field.scale, at)];
  return { under: probabilityUnder(centre, scale, relative), over: probabilityOver(centre, scale, relative) };
}

/** The pixels of a picture, and the number on each. A sample of a sparse map counts on its own pixel only. */
export function numbersOf(paint: Paint): { grid: Size; at(point: Place): number } | undefined {
  switch (paint.kind) {
    case "depth": {
      const grid = depthGrid(paint.depth);
      return { grid, at: (point) => depthAt(paint.depth, point, grid === paint.depth.values ? nearest : bilinear) };
    }
    case "risk": {
      const at = (point: Place) => {
        const { under, over } = probabilitiesAt(paint.field, paint.threshold, point);
        return 100 * (under + over);
      };
      return { grid: paint.field.centre, at };
    }
    case "predicted-error":
      return { grid: paint.field.centre, at: (point) => predictedErrorAt(paint.field, paint.unit, point) };
    case "true-error":
    case "true-classes": {
      const { depth, truth } = paint;
      const unit = paint.kind === "true-error" ? paint.unit : paint.threshold.unit;
      const at = (point: Place) =>
        Number.isNaN(truthAt(truth, point)) ? Number.NaN : trueErrorAt(depth, truth, unit, point);
      return { grid: truth.values, at };
    }
    case "closer": {
      const at = (point: Place) => {
        const truth = truthAt(paint.truth, point);
        const gain = Math.abs(depthAt(paint.other, point) - truth) - Math.abs(depthAt(paint.depth, point) - truth);
        return paint.unit === "metres" ? gain : (100 * gain) / truth;
      };
      return { grid: paint.truth.values, at };
    }
    default:
      return undefined;
  }
}

/** A corrected map has the correction's pixels where those are finer. */
export function depthGrid<Map extends Size>({ values, shift }: { values: Map; shift?: Map }): Map {
  return shift && shift.width * shift.height > values.width * values.height ? shift : values;
}
