// Colour ranges that suit a frame. They come from all of its models, so flipping between those changes no range.

import type { Plane } from "../../core/depth-map.ts";
import { IDENTITY } from "../../core/fit/calibration.ts";
import type { Place } from "../../core/places.ts";
import { quantiles } from "../../core/quantiles.ts";
import { type Depth, type DrawnField, type ErrorUnit, samePicture } from "../../viewer/paint.ts";
import { depthAt, nearest, pixelCentre, predictedErrorAt, trueErrorAt } from "../../viewer/sample.ts";
import { reachOf, spreadIndices } from "../../viewer/sparse.ts";
import { asStored, type FrameMaps } from "./frame-maps.ts";
import type { Range, RangeId } from "./layer-names.ts";

export type Ranges = Readonly<Record<RangeId, Range>>;

const SAMPLES = 1500;
/** Of the depth. Without a floor, a map that is nearly right would be as loud as one that is not. */
const SMALLEST_ERROR_RANGE = 0.15;

const samples = new WeakMap<Float32Array, readonly Place[]>();

/** The centres of some valid pixels, spread over the map. */
function samplePoints(plane: Plane): readonly Place[] {
  const { data, width } = plane;
  let points = samples.get(data);
  if (!points) {
    const validAmong = (tries: number) => spreadIndices(data.length, tries).filter((i) => !Number.isNaN(data[i]));
    const valid = validAmong(reachOf(plane) > 0 ? 100 * SAMPLES : 2 * SAMPLES);
    const pixel = (i: number) => ({ x: valid[i] % width, y: Math.floor(valid[i] / width) });
    points = Array.from(spreadIndices(valid.length, SAMPLES), (i) => pixelCentre(plane, pixel(i)));
    samples.set(data, points);
  }
  return points;
}

const sampled = new WeakMap<Float32Array, { depth: Depth; values: readonly number[] }>();

/** Several layers ask for the same, each time that anything changes. */
function sampleDepth(depth: Depth): readonly number[] {
  const kept = sampled.get(depth.values.data);
  if (kept && samePicture(kept.depth, depth)) return kept.values;
  const values = samplePoints(depth.values).map((point) => depthAt(depth, point, nearest));
  sampled.set(depth.values.data, { depth, values });
  return values;
}

const likeliestDepths = (field: DrawnField) =>
  samplePoints(field.depth.values).map((at) => depthAt(field.depth, at) - predictedErrorAt(field, "metres", at));

export function medianDepth(depth: Depth): number {
  return quantiles(
    sampleDepth(depth).filter((z) => z > 0),
    0.5,
  )[0];
}

/** Whether the depth's limits cut off a visible part of it. */
export function leavesLimits(depth: Depth): boolean {
  const { limits } = depth;
  return limits !== undefined && sampleDepth(depth).some((z) => z <= limits.minDepth || z >= limits.maxDepth);
}

/** Covers all but the outermost values, and ends on round numbers. */
function roundRange(values: readonly number[]): Range {
  const [low, high] = quantiles(values, 0.01, 0.99);
  if (Number.isNaN(low)) return { min: 0, max: 1 };
  const step = 10 ** Math.floor(Math.log10((high - low || Math.abs(high) || 1) / 8));
  const tidy = (steps: number) => Number((steps * step).toPrecision(12));
  const first = Math.floor(low / step + 1e-6);
  return { min: tidy(first), max: tidy(Math.max(Math.ceil(high / step - 1e-6), first + 1)) };
}

function signedRange(errors: readonly number[], floor: number): Range {
  const wanted = Math.max(quantiles(errors.map(Math.abs), 0.92)[0] || 0, floor) || 1;
  const power = 10 ** Math.floor(Math.log10(wanted));
  const max = Number((([1, 1.5, 2, 3, 4, 5, 7.5].find((step) => step * power >= wanted) ?? 10) * power).toPrecision(2));
  return { min: -max, max };
}

export function autoRanges({ frame, truth, models, model, verdict }: FrameMaps): Ranges {
  const metric = models.filter(({ inMetres }) => inMetres).map(({ depth }) => depth);
  const reference = frame.truth ?? frame.sensor;
  // Beside a reference, a calibrated model has no say, so that its colours move when α and β do.
  const steady = models.filter(
    ({ inMetres, aligned, depth }) => inMetres && (aligned || depth.calibration === IDENTITY),
  );
  const alone = metric.length === 0 && verdict?.secondOpinion ? [verdict.secondOpinion] : metric;
  const depths = (reference ? [asStored(reference.depth), ...steady.map(({ depth }) => depth)] : alone).flatMap(
    sampleDepth,
  );
  // Where a correction is heading, and not where it is, so that no step changes the colours.
  const goal = verdict?.correction && !reference ? likeliestDepths(verdict.original) : [];
  const errors = (unit: ErrorUnit) => {
    if (truth && metric.length > 0) {
      return metric.flatMap((depth) => samplePoints(truth.values).map((at) => trueErrorAt(depth, truth, unit, at)));
    }
    const field = verdict?.original;
    if (!field) return [];
    return samplePoints(field.depth.values).map((at) => predictedErrorAt(field, unit, at, nearest));
  };
  return {
    depth: roundRange([...depths, ...goal]),
    values: roundRange(model && !model.inMetres ? sampleDepth(model.depth) : []),
    metres: signedRange(errors("metres"), SMALLEST_ERROR_RANGE * (quantiles(depths, 0.5)[0] || 0)),
    percent: signedRange(errors("percent"), SMALLEST_ERROR_RANGE * 100),
  };
}
