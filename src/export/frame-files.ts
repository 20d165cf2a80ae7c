// The files that `detect`, `correct` and `fuse` write for a frame, by extension.

import type { Fusion } from "../calibration/fusion.ts";
import type { Photo } from "../core/depth-map.ts";
import type { PredictedErrors, Threshold } from "../core/error-field.ts";
import { boundedPlane, fitWithin, resizeNearest } from "../core/resample.ts";
import type { Consensus } from "../evidence/models/consensus.ts";
import { npzParts } from "../formats/npz-writer.ts";
import { encodePng8 } from "../formats/png-writer.ts";
import type { ClassMap } from "../verdict/classes.ts";
import type { Detection } from "../verdict/types.ts";
import { paintOverlay, picturePng } from "./pictures.ts";

const LONGEST_OVERLAY = 2048;

export interface DetectionExport {
  readonly photo: Photo;
  readonly errors: PredictedErrors;
  readonly classes: ClassMap;
  readonly threshold: Threshold;
  readonly detection: Pick<Detection, "evidence" | "scale">;
  /** How the prediction was read and judged. */
  readonly record: Readonly<Record<string, number | string>>;
}

export function detectionFiles(
  { photo, errors, classes, threshold, detection, record }: DetectionExport,
  longest?: number,
) {
  const size = fitWithin(errors, longest);
  const plane = (data: Float32Array) => ({ ...size, data: resizeNearest(data, errors, size) });
  const { evidence, scale } = detection;
  return {
    ".png": picturePng(paintOverlay(photo, errors, fitWithin(fitWithin(photo, longest), LONGEST_OVERLAY))),
    ".npz": npzParts({
      under: plane(errors.under),
      over: plane(errors.over),
      error: plane(errors.error),
      classes: { ...size, type: "uint8", values: resizeNearest(classes.classes, errors, size) },
      errorIs: errors.errorIs,
      threshold: threshold.value,
      unit: threshold.unit,
      ...record,
      evidence: evidence.views,
      ...(scale && { scaleLow: scale.low, scaleLikeliest: scale.likeliest, scaleHigh: scale.high }),
      formatVersion: 1,
    }),
  };
}

export function consensusFiles(consensus: Consensus & { readonly inMetres: boolean }, longest?: number) {
  const [depth, disagreement] = [consensus.depth, consensus.disagreement].map((map) => boundedPlane(map, longest));
  const unit = consensus.inMetres ? "metres" : "relative";
  return { ".npz": npzParts({ depth, disagreement, unit, formatVersion: 1 }) };
}

/** White for the sensor, grey for the prediction and black for neither. */
export function sourcesPng({ source }: Fusion): Uint8Array {
  const data = new Uint8Array(source.data.length);
  for (let i = 0; i < data.length; i++) data[i] = source.data[i] === 1 ? 255 : source.data[i] === 0 ? 128 : 0;
  return encodePng8({ ...source, data, channels: 1 });
}
