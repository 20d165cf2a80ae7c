// Confidence-gated substitution: the sensor where it is confident, and the calibrated prediction elsewhere.
import type { DepthMap, Photo, Plane } from "../core/depth-map.ts";
import { applyCalibration, type Calibration, type DepthLimits } from "../core/fit/calibration.ts";
import { resizeBilinear } from "../core/resample.ts";
import { fillGaps } from "./fill-gaps.ts";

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

/**
 * `sensor` holds only the pixels to keep. With `blend`, what the calibrated prediction still gets wrong where the
 * sensor sees is taken out of the filling too, so that it meets the sensor with no step.
 */
export function fuseSensor(
  prediction: Plane,
  sensor: DepthMap,
  calibration: Calibration,
  { limits, blend, photo }: { limits: DepthLimits; blend: boolean; photo?: Photo },
): Fusion {
  const { width, height } = sensor;
  const { depth: calibrated, clamped } = applyCalibration(resizeBilinear(prediction, sensor), calibration, limits);
  for (let i = 0; i < clamped.length; i++) if (clamped[i]) calibrated.data[i] = Number.NaN;
  const filling = blend ? fillGaps(calibrated, sensor, photo) : undefined;
  // Both results take the place of maps that are done with, pixel by pixel.
  const [data, source] = [filling ?? new Float32Array(clamped.length), calibrated.data];
  const counts = { kept: 0, filled: 0, outOfRange: 0 };
  for (let i = 0; i < data.length; i++) {
    if (!Number.isNaN(sensor.data[i])) {
      data[i] = sensor.data[i];
      source[i] = 1;
      counts.kept++;
    } else if (Number.isNaN(calibrated.data[i])) {
      data[i] = Number.NaN;
      if (clamped[i]) counts.outOfRange++;
    } else {
      data[i] = filling ? Math.exp(filling[i]) : calibrated.data[i];
      source[i] = 0;
      counts.filled++;
    }
  }
  return { depth: { width, height, data }, source: { width, height, data: source }, ...counts };
}
