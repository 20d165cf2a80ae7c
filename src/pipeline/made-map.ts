// A frame's prediction after all that was done to it, and the files that a correction leaves.
import type { Plane } from "../core/depth-map.ts";
import { alignedDepth, type ShapeAlignment } from "../core/fit/shape-alignment.ts";
import type { LoadedFrame } from "../dataset/loaded-frame.ts";
import { assumedCamera, type Camera } from "../geometry/camera.ts";
import { correctedDepth, correctsToMetres } from "../verdict/corrected-depth.ts";
import type { CorrectionStep } from "../verdict/types.ts";
import { isTurnedBack, type MadeMap, mapSuffix, outputMap } from "./map-output.ts";
import { calibrated, modelPlan, predictionIn } from "./plan.ts";
import type { MapOutput } from "./plan-schema.ts";
import type { FrameJob } from "./run.ts";
import { SHAPE_SUFFIXES, shapeFile, shapeFilesOf } from "./shape-files.ts";

/** The prediction after the plan's calibration, and then after a correction's step or an alignment to measured depth. */
export interface MapJob extends FrameJob {
  readonly step?: CorrectionStep;
  readonly alignment?: ShapeAlignment;
}

export function madeMap(loaded: LoadedFrame, { model, plan, step, alignment }: MapJob): MadeMap {
  const prediction = predictionIn(loaded, model);
  const { calibration } = modelPlan(plan, model);
  function remake(values: Plane): Plane {
    const { depth } = calibrated({ ...prediction, depth: values }, calibration);
    return step ? correctedDepth(depth, step) : alignedDepth(depth, alignment);
  }
  // A map in metres stays in them, even where only its shape is corrected.
  const hadMetres = prediction.reading.kind === "metric" || calibration !== undefined;
  const inMetres = hadMetres || (step ? correctsToMetres(step.detection) : alignment !== undefined);
  return { depth: remake(prediction.depth), inMetres, prediction, photo: loaded.photo?.photo, remake };
}

/** The map that the plan asks for, and its files by their names' endings. `note` says how it was made. */
export async function correctionOutputs(
  made: MadeMap,
  { step: { detection }, camera, note }: { step: CorrectionStep; camera?: Camera; note: object },
  output: MapOutput = {},
) {
  const { mapFile } = await import("../export/map-file.ts");
  const depth = await outputMap(made, output);
  const { bytes, png } = mapFile(depth, { ...output, inMetres: made.inMetres });
  const about = { formatVersion: 1, ...note, reversed: isTurnedBack(made) || undefined, png };
  const files: Record<string, Uint8Array | string> = {
    [mapSuffix(output)]: bytes,
    ".json": `${JSON.stringify(about, null, 2)}\n`,
  };
  const lens = camera ?? detection.views?.camera ?? assumedCamera(made.photo ?? depth);
  for (const kind of shapeFilesOf(output)) {
    const job = { camera: lens, alignment: detection.alignment, longest: output.longest };
    files[SHAPE_SUFFIXES[kind]] = await shapeFile(kind, made, job);
  }
  return { depth, files };
}
