// A photo and its masks painted on the CPU, as for a file. That takes a tenth of the time in which three.js starts.
import { withAlpha } from "../core/alpha.ts";
import type { Photo, Size } from "../core/depth-map.ts";
import { predictedErrors } from "../core/error-field.ts";
import { applyCalibration } from "../core/fit/calibration.ts";
import { boundedPlane } from "../core/resample.ts";
import { paintOverlay, photoAt } from "../export/pictures.ts";
import type { Paint, Picture } from "./paint.ts";

const NO_LIMITS = { minDepth: Number.MIN_VALUE, maxDepth: Number.POSITIVE_INFINITY };

/** At one pixel for each CSS pixel. Only for a photo or the masks before any correction, with the whole photo in view. */
export function sketchOf(picture: Picture): ImageBitmap | undefined {
  if (!("placement" in picture)) return undefined;
  const { paint, placement, size } = picture;
  const [width, height] = [placement.width, placement.height].map((side) => Math.max(Math.round(side), 1));
  const painted = width <= size.width && height <= size.height && paintWhole(paint, { width, height });
  if (!painted) return undefined;
  const pixels = new ImageData(new Uint8ClampedArray(withAlpha(painted.rgb).buffer), width);
  const canvas = new OffscreenCanvas(size.width, size.height);
  // Any other context would wait for the GPU to start.
  const context = canvas.getContext("2d", { willReadFrequently: true });
  context?.putImageData(pixels, Math.round(placement.left), Math.round(placement.top));
  return canvas.transferToImageBitmap();
}

function paintWhole(paint: Paint, size: Size): Photo | undefined {
  const { photo } = paint;
  if (paint.kind === "photo") return photo && photoAt(photo, size);
  if (paint.kind !== "masks" || !photo || paint.field.depth.shift) return undefined;
  const { values, calibration, limits = NO_LIMITS } = paint.field.depth;
  const { depth } = applyCalibration(boundedPlane(values, Math.max(size.width, size.height)), calibration, limits);
  const { centre, scale } = paint.field;
  const field = { width: centre.width, height: centre.height, centre: centre.data, scale: scale.data };
  const errors = predictedErrors(field, depth, paint.threshold, size);
  return paintOverlay(photo, errors, size, paint.opacity);
}
