// Everything that the panes can show of the frame, in the viewer's terms.

import type { Fusion } from "../../calibration/fusion.ts";
import { cropRectangle } from "../../core/crops.ts";
import type { Photo, Plane, Size } from "../../core/depth-map.ts";
import type { Threshold } from "../../core/error-field.ts";
import { type Calibration, IDENTITY } from "../../core/fit/calibration.ts";
import { isInputError } from "../../core/input-error.ts";
import { DEFAULT_PROTOCOL, type Protocol } from "../../core/protocol.ts";
import { type LoadedFrame, type LoadedMap, lensOf } from "../../dataset/loaded-frame.ts";
import type { Findings } from "../../evidence/evidence.ts";
import { assumedCamera, type Camera } from "../../geometry/camera.ts";
import type { FrameConsensus } from "../../pipeline/consensus.ts";
import { alignmentFor, modelPlan } from "../../pipeline/plan.ts";
import { givesRiskOnly } from "../../verdict/sentences.ts";
import type { CorrectionStep, Detection } from "../../verdict/types.ts";
import type { Depth, DrawnField, Truth } from "../../viewer/paint.ts";
import type { Inspection, LoadedPrediction, Verdict } from "../state/inspection.ts";
import type { SteadyMaps } from "../steady/frame-work.ts";

export interface Model {
  readonly name: string;
  readonly map: LoadedMap;
  /** In metres as it is scored, or else the map's own values. */
  readonly depth: Depth;
  readonly inMetres: boolean;
  /** It was fitted to this frame's own truth. */
  readonly aligned: boolean;
  /** It has no unit of its own, and was laid over the measured depth. */
  readonly measured?: boolean;
}

/** A verdict or a correction's step, with its field and its shift enlarged along edges. */
export interface DrawnVerdict {
  readonly verdict: Verdict;
  readonly step?: CorrectionStep;
  readonly centre: Plane;
  readonly scale: Plane;
  readonly shift?: Plane;
  /** For a verdict on the shape, the fit of the map to its truth. */
  readonly shapeFit?: Calibration;
}

export interface VerdictMaps {
  readonly field: DrawnField;
  /** The same before any correction, and on the network's own grid. */
  readonly original: DrawnField;
  readonly secondOpinion?: Depth;
  readonly found: Findings;
  /** Only the prediction's shape was judged. Its metres are the second opinion's, unless some depth was measured. */
  readonly shapeOnly: boolean;
  /** A map in metres whose shape alone is judged, aligned to its truth, so that the true error is of the shape too. */
  readonly trueShape?: Depth;
  /** The verdict shows where the map is at risk, but not which way it errs. */
  readonly riskOnly: boolean;
  /** The field is then about the corrected depth. */
  readonly correction?: { readonly iteration: number; readonly before: Depth; readonly after: Depth };
}

export interface FrameMaps {
  readonly frame: LoadedFrame;
  /** The photo's, or that of the finest map where there is none. */
  readonly size: Size;
  readonly photo?: Photo;
  readonly camera?: Camera;
  readonly threshold: Threshold;
  readonly truth?: Truth;
  readonly models: readonly Model[];
  readonly model?: Model;
  /** The current model and its rival, in the set's order, so that flipping between them swaps no sides. */
  readonly pair?: readonly [Model, Model];
  readonly verdict?: VerdictMaps;
  /** There is no verdict yet, and nothing stands in its way. */
  readonly detecting: boolean;
  readonly fusion?: Fusion;
  readonly consensus?: FrameConsensus;
  /** The model's own values at the photo's size, where that was asked for. */
  readonly enlarged?: Plane;
  readonly steady?: SteadyMaps;
}

export const asStored = (values: Plane): Depth => ({ values, calibration: IDENTITY });

export function frameMaps(
  inspection: Inspection,
  {
    drawn,
    rival,
    fusion,
    consensus,
    enlarged,
    steady,
  }: { drawn?: DrawnVerdict; rival?: string } & Pick<FrameMaps, "fusion" | "consensus" | "enlarged" | "steady"> = {},
): FrameMaps | undefined {
  const { loaded: frame, threshold, plan, hasNetwork, obstacle } = inspection;
  const planes = frame ? [...frame.predictions, frame.truth, frame.sensor].flatMap((map) => map?.depth ?? []) : [];
  const photo = frame?.photo?.photo;
  const finest = photo ?? planes.sort((a, b) => b.width - a.width)[0];
  if (!frame || !finest) return undefined;
  const size = { width: finest.width, height: finest.height };
  const models = frame.predictions.map((map) =>
    modelOf(inspection, map, map.model === inspection.model ? drawn?.verdict.detection : undefined),
  );
  const model = models.find(({ name }) => name === inspection.model);
  const others = models.filter((other) => other !== model);
  const other = others.find(({ name }) => name === rival) ?? others[0];
  const [first, second] = models.filter((candidate) => candidate === model || candidate === other);
  const verdict = model && drawn && verdictMaps(drawn, model);
  return {
    frame,
    size,
    photo,
    camera: frame.camera ?? verdict?.found.views?.camera ?? lensOf(frame.truth) ?? lensOf(model?.map),
    threshold,
    truth: frame.truth && truthOf(frame.truth.depth, plan.protocol),
    models,
    model,
    pair: second && [first, second],
    verdict,
    detecting: !verdict && hasNetwork && !obstacle && photo !== undefined && model !== undefined,
    fusion,
    consensus,
    enlarged,
    steady,
  };
}

function modelOf({ plan, scores }: Inspection, map: LoadedPrediction, detection?: Detection): Model {
  const aligned = alignmentFor(map, plan) !== "none";
  const own = modelPlan(plan, map.model).calibration ?? (map.reading.kind === "metric" ? IDENTITY : undefined);
  const fit = (aligned && scores?.get(map.model)?.result?.fit) || own;
  if (!fit && detection?.points?.used) {
    return {
      name: map.model,
      map,
      depth: judgedDepth(map.depth, detection),
      inMetres: true,
      aligned: false,
      measured: true,
    };
  }
  return {
    name: map.model,
    map,
    depth: fit ? { values: map.depth, calibration: fit, limits: plan.protocol } : asStored(map.depth),
    inMetres: fit !== undefined,
    aligned,
  };
}

function truthOf(values: Plane, protocol: Protocol): Truth {
  try {
    return { values, limits: protocol, crop: cropRectangle(protocol.crop, values) };
  } catch (error) {
    // A crop that does not fit scores no pixel. The side panel says why.
    if (!isInputError(error)) throw error;
    return { values, limits: protocol, crop: { left: 0, top: 0, right: 0, bottom: 0 } };
  }
}

function verdictMaps({ verdict, step, centre, scale, shift, shapeFit }: DrawnVerdict, model: Model): VerdictMaps {
  const { detection, job } = verdict;
  const { width, height, ...field } = detection.field;
  const before = judgedDepth(model.map.depth, detection, job.calibration);
  const after = shift ? { ...before, shift } : before;
  const onGrid = (data: Float32Array): Plane => ({ width, height, data });
  return {
    field: { depth: after, centre, scale },
    original: { depth: before, centre: onGrid(field.centre), scale: onGrid(field.scale) },
    secondOpinion: detection.secondOpinion && asStored(detection.secondOpinion),
    found: detection,
    shapeOnly: detection.alignment !== undefined,
    trueShape: shapeFit && !model.aligned ? { ...model.depth, calibration: shapeFit } : undefined,
    riskOnly: givesRiskOnly(detection.evidence),
    correction: step && { iteration: step.iteration, before, after },
  };
}

/** The depth that the detector's field describes. */
function judgedDepth(values: Plane, { alignment }: Detection, calibration?: Depth["calibration"]): Depth {
  if (!alignment) return calibration ? { values, calibration, limits: DEFAULT_PROTOCOL } : asStored(values);
  const { space, alpha, beta, near, far } = alignment;
  return { values, calibration: { alpha, beta, space, holds: space }, limits: { minDepth: near, maxDepth: far } };
}

/** The depth that is compared with the truth. */
export function scoredDepth(maps: FrameMaps): Depth | undefined {
  return maps.verdict?.trueShape ?? metricDepth(maps);
}

/** The corrected depth while a correction is on show. An aligned model stays uncorrected, since its fit belongs to the original. */
export function metricDepth({ model, verdict }: FrameMaps): Depth | undefined {
  if (!model?.inMetres) return undefined;
  const shift = model.aligned ? undefined : verdict?.correction?.after.shift;
  // Measured depth corrects the scale too, even where only the shape was judged.
  if (shift && verdict?.found.points?.used) return verdict.correction?.after;
  return shift ? { ...model.depth, shift } : model.depth;
}

/** The frame's own camera, or one with square pixels and this field of view along the longer side. */
export function cameraOf({ camera, size }: FrameMaps, degrees: number): Camera {
  return camera ?? assumedCamera(size, degrees);
}

/** Values with no unit have no shape in space until the detector has aligned them. */
export function spatialDepth(maps: FrameMaps): Depth | undefined {
  return metricDepth(maps) ?? maps.verdict?.field.depth;
}
