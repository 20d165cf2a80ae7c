// Confidence-gated substitution: the sensor where it is confident, and the calibrated prediction elsewhere.
import { type DepthMap, type Plane, sameSize } from "../depth/depth-map.ts";
import { resizeBilinear } from "../depth/resample.ts";
import { applyCalibration, type Calibration, type DepthLimits } from "./calibration.ts";
import { fillSmoothly } from "./smooth-fill.ts";

export interface Fusion {
  /** In metres, at the sensor's size. The kept pixels are the sensor's own numbers. */
  readonly depth: DepthMap;
  /** 1 for the sensor, 0 for the prediction, and NaN for neither. */
  readonly source: Plane;
  readonly kept: number;
  readonly filled: number;
  /** Gaps left missing, because the calibration pushes them outside the limits. */
  readonly outOfRange: number;
}

/** The sensor with NaN wherever its confidence is missing or below the minimum. */
export function confidentDepth(sensor: DepthMap, confidence: Plane, minimum: number): DepthMap {
  const levels = sameSize(confidence, sensor) ? confidence.data : nearest(confidence, sensor);
  const least = Math.fround(minimum);
  return { ...sensor, data: sensor.data.map((depth, i) => (levels[i] >= least ? depth : Number.NaN)) };
}

/** Confidence often comes in a few levels, which must not be mixed. */
function nearest({ width, height, data }: Plane, size: Plane): Float32Array {
  return size.data.map((_, i) => {
    const x = Math.floor((((i % size.width) + 0.5) * width) / size.width);
    const y = Math.floor(((Math.floor(i / size.width) + 0.5) * height) / size.height);
    return data[y * width + x];
  });
}

/**
 * `sensor` holds only the pixels to keep. With `blend`, what the calibrated prediction still gets wrong around a gap
 * is carried smoothly across it, so the filling meets the sensor with no step.
 */
export function fuse(
  prediction: Plane,
  sensor: DepthMap,
  calibration: Calibration,
  { limits, blend }: { limits: DepthLimits; blend: boolean },
): Fusion {
  const { width, height } = sensor;
  const { depth: calibrated, clamped } = applyCalibration(resizeBilinear(prediction, sensor), calibration, limits);
  const logRatios = sensor.data.map((depth, i) => (clamped[i] ? Number.NaN : Math.log(depth / calibrated.data[i])));
  const shifts = blend ? fillSmoothly({ width, height, data: logRatios }).data : undefined;
  const data = sensor.data.slice();
  const source = new Float32Array(data.length).fill(Number.NaN);
  const counts = { kept: 0, filled: 0, outOfRange: 0 };
  for (let i = 0; i < data.length; i++) {
    if (!Number.isNaN(data[i])) {
      source[i] = 1;
      counts.kept++;
    } else if (clamped[i]) {
      counts.outOfRange++;
    } else if (!Number.isNaN(calibrated.data[i])) {
      data[i] = calibrated.data[i] * Math.exp(shifts?.[i] || 0);
      source[i] = 0;
      counts.filled++;
    }
  }
  return { depth: { width, height, data }, source: { width, height, data: source }, ...counts };
}
