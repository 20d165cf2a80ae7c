// Fills a sensor's gaps from a prediction, by the regression that takes measured depth as evidence.
import type { DepthMap, Photo, Plane } from "../core/depth-map.ts";
import { centreOf, valueAt } from "../core/places.ts";
import { mix, ramp } from "../core/ramp.ts";
import { resizeBilinear, resizePhoto, resizeSmooth } from "../core/resample.ts";
import { sensorPoints } from "../evidence/points/measured.ts";
import { spreadOneSide } from "../evidence/points/one-side.ts";
import { type MeasuredError, spreadErrors } from "../evidence/points/spread.ts";
import { sizeWith } from "../geometry/detail.ts";
import { boxMean } from "../geometry/sweep/cell-filters.ts";
import { fillHoles } from "../network/dedn/grid.ts";

// The constants were chosen on TUM's cabinet and desk, and on ICL-NUIM's living room.
const COARSE_CELLS = 80 * 60;
/** Nothing here tells a current model's map from a dated one's. */
const DATED = 0.5;
const AMPLITUDE = 0.1;
/** The rim's say at a pixel rises with how much the sensor has `COVERED` within this share of the diagonal. */
const AROUND = 0.05;
const COVERED = [0.01, 0.4] as const;
/** In pixels. */
const RIM = 2;
/** A sensor's edges seldom lie on the photo's to the pixel, so colour counts less at the rim. */
const RIM_COLOUR = 0.3;
/** In pixels: the prediction's slopes are checked over this distance, at every `STRIDE`-th pixel each way. */
const LAG = 6;
const STRIDE = 5;

/**
 * Both maps are in metres, at one size. Gives the log depth for each of the sensor's gaps. Wide gaps follow the
 * prediction, with its errors spread from a coarse copy of the sensor. Narrow ones follow their own rims.
 */
export function fillGaps(prediction: DepthMap, sensor: DepthMap, photo?: Photo): Float32Array {
  const { known, compared, gaps } = compare(prediction, sensor);
  if (!gaps.data.includes(0)) return known.data;
  const surface = fillHoles(known);
  const trust = slopeTrust(surface, compared.data);
  const rim = rimErrors(surface, compared, gaps, trust);
  if (rim.length === 0) return known.data;
  const wide = errorsInWideGaps(surface, compared, gaps, photo);

  const reach = Math.max(Math.round(AROUND * Math.hypot(sensor.width, sensor.height)), 1);
  const say = boxMean(gaps.data, gaps, reach);
  const wanted = new Uint8Array(say.length);
  for (let i = 0; i < say.length; i++) {
    say[i] = gaps.data[i] && ramp(1 - say[i], COVERED);
    wanted[i] = Math.ceil(say[i]);
  }
  const narrow = spreadOneSide(
    { depth: surface, colours: photo && rimColours(photo, sensor), dated: DATED },
    rim,
    wanted,
  );
  const { data } = known;
  for (let i = 0; i < data.length; i++) data[i] = mix(data[i] + wide[i], trust * data[i] + narrow[i], say[i]);
  return data;
}

/** The prediction's logs, the sensor where there is one, and 1 for each pixel that lacks either. */
function compare(prediction: DepthMap, sensor: DepthMap) {
  const [known, compared, gaps] = [0, 1, 2].map(() => ({ ...sensor, data: new Float32Array(sensor.data.length) }));
  for (let i = 0; i < known.data.length; i++) {
    known.data[i] = Math.log(prediction.data[i]);
    compared.data[i] = Number.isNaN(known.data[i]) ? Number.NaN : sensor.data[i];
    if (!(compared.data[i] > 0)) gaps.data[i] = 1;
  }
  return { known, compared, gaps };
}

const logOf = (depth: number) => Math.fround(Math.log(depth));

function rimErrors(surface: Plane, sensor: DepthMap, gaps: Plane, trust: number): MeasuredError[] {
  const shares = boxMean(gaps.data, gaps, RIM);
  const rim: MeasuredError[] = [];
  for (let i = 0; i < shares.length; i++) {
    if (gaps.data[i] || shares[i] < 1e-4) continue;
    const { u, v } = centreOf(sensor, i);
    rim.push({ u, v, depth: surface.data[i], error: logOf(sensor.data[i]) - trust * surface.data[i] });
  }
  return rim;
}

function rimColours(photo: Photo, size: Plane): Float32Array {
  const colours = resizePhoto(photo, size);
  for (let i = 0; i < colours.length; i++) colours[i] *= RIM_COLOUR;
  return colours;
}

function errorsInWideGaps(surface: Plane, sensor: DepthMap, gaps: Plane, photo?: Photo): Float32Array {
  const grid = sensor.data.length > COARSE_CELLS ? sizeWith(sensor, COARSE_CELLS) : sensor;
  const points = sensorPoints(sensor, grid).map((point) => {
    const depth = valueAt(surface, point);
    return { u: point.u, v: point.v, depth, error: Math.log(point.metres) - depth };
  });
  // Enlarging reads the cells beside a gap too.
  const wanted = Uint8Array.from(boxMean(resizeSmooth(gaps, grid).data, grid, 1), (share) => Number(share > 1e-6));
  const coarse = { depth: resizeSmooth(surface, grid), colours: photo && resizePhoto(photo, grid), dated: DATED };
  const { mean } = spreadErrors(coarse, points, { guess: AMPLITUDE, wanted });
  return resizeBilinear({ ...grid, data: mean }, sensor).data;
}

/** From 0 to 1: the factor on the prediction's local changes that fits the sensor's with the least absolute error. */
function slopeTrust({ width, height, data }: Plane, measured: Float32Array): number {
  const factors = Array.from({ length: 11 }, (_, k) => 1 - k / 10);
  const misses = new Float64Array(factors.length);
  for (let y = 0; y + LAG < height; y += STRIDE) {
    for (let x = 0, i = y * width; x + LAG < width; x += STRIDE, i += STRIDE) {
      for (const other of [i + LAG, i + LAG * width]) {
        const change = logOf(measured[other]) - logOf(measured[i]);
        if (!Number.isFinite(change)) continue;
        for (let k = 0; k < factors.length; k++) misses[k] += Math.abs(change - factors[k] * (data[other] - data[i]));
      }
    }
  }
  return factors[misses.indexOf(Math.min(...misses))];
}
