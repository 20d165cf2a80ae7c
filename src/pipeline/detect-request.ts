// From a frame and a plan to what the detector is given: its job, and the loaded request.
import { confidentDepth } from "../calibration/confidence.ts";
import type { DepthMap } from "../core/depth-map.ts";
import type { Calibration } from "../core/fit/calibration.ts";
import { InputError } from "../core/input-error.ts";
import type { Frame, PredictionRef } from "../dataset/frame.ts";
import type { FrameLoader } from "../dataset/frame-loader.ts";
import { type LoadedFrame, type LoadedMap, lensOf, mapHolds } from "../dataset/loaded-frame.ts";
import { type FrameOptions, type MapOptions, optionsFor } from "../dataset/options.ts";
import { type Input, NEEDED_INPUTS } from "../evidence/sources.ts";
import type { OtherPrediction } from "../evidence/view.ts";
import { resizeCamera } from "../geometry/camera.ts";
import { type StereoRig, stereoCameras } from "../geometry/stereo-cameras.ts";
import { type Abilities, FULL_ABILITIES, gathersEvidence } from "../verdict/abilities.ts";
import type { Adaptation, DetectRequest, View } from "../verdict/types.ts";
import { type LoadedPartners, loadPartners, offerPartners, type PartnerOffer, type Photos } from "./partners.ts";
import { calibrated, entryOf, type ModelPlan, modelPlan, type Plan } from "./plan.ts";
import { outcomeOf } from "./workers/serve.ts";

/** What weights read that gather no evidence of their own. */
const PLAIN_INPUTS: ReadonlySet<Input> = new Set(["photo", "prediction", "camera", "partners"]);

/** Another model's map of the frame, and how it is read. */
interface OtherModel extends PredictionRef {
  readonly options: MapOptions;
  readonly calibration?: Calibration;
}

/** All that a detection is made from. The tasks are given nothing else, so the job itself is the detection's key. */
export interface DetectionJob extends Omit<ModelPlan, "align" | "sensor"> {
  /** With only the judged model's prediction, and only the maps that a source of evidence needs. */
  readonly frame: Frame;
  readonly options: FrameOptions;
  readonly partners: PartnerOffer;
  readonly stereo?: StereoRig;
  readonly points?: View["points"];
  /** The sensor's pixels with a worse confidence are left out. */
  readonly minConfidence?: number;
  readonly others: readonly OtherModel[];
}

export function restsOnOnePhoto({ frame, partners, points = [], others }: DetectionJob): boolean {
  return !frame.sensor && !frame.sparse && partners.photos.length + points.length + others.length === 0;
}

/** Pass the detector's abilities where it may be another than the default. */
export function detectionJob(
  set: Photos,
  frame: Frame,
  model: string,
  plan: Plan,
  abilities: Abilities = FULL_ABILITIES,
): DetectionJob {
  const { align: _, sensor: __, ...fit } = modelPlan(plan, model);
  const { views, points, models } = plan.evidence;
  const gathers = gathersEvidence(abilities, fit.adaptation);
  const needed = gathers ? NEEDED_INPUTS : PLAIN_INPUTS;
  const sensor = needed.has("sensor") && points?.sensor !== false ? frame.sensor : undefined;
  // The points come from other photos, so they go where those are turned off.
  const sparse = needed.has("sparse") && views?.count !== 1 ? frame.sparse : undefined;
  const minConfidence = sensor && frame.confidence && plan.fitting.minConfidence;
  const confidence = minConfidence === undefined ? undefined : frame.confidence;
  const narrowed = ({ name, photo, camera, asStored, predictions }: Frame, predicted = true): Frame => ({
    name,
    photo,
    // Weights that gather no evidence would take any pose for one in metres.
    camera: camera?.scaleFree && !gathers ? { ...camera, pose: undefined } : camera,
    ...(asStored && { asStored }),
    predictions: predictions.filter((prediction) => predicted && prediction.model === model),
  });
  const optionsOf = (name: string) => optionsFor(plan.options, { role: "prediction", model: name });
  const counts = (name: string) => needed.has("others") && name !== model && (models?.use?.includes(name) ?? true);
  const partners = offerPartners(set, frame, plan, gathers);
  return {
    ...fit,
    frame: {
      ...narrowed(frame),
      ...(sparse && { sparse }),
      ...(sensor && { sensor, confidence, depthCamera: frame.depthCamera }),
    },
    options: {
      files: plan.options.files,
      prediction: optionsOf(model),
      sensor: sensor && plan.options.sensor,
      confidence: confidence && plan.options.confidence,
    },
    partners: { ...partners, photos: partners.photos.map((photo) => narrowed(photo, !gathers)) },
    stereo: frame.camera?.pose ? undefined : views?.stereo,
    points: needed.has("points") ? entryOf(points?.typed, frame.name) : undefined,
    minConfidence,
    others: frame.predictions
      .filter((other) => counts(other.model))
      .map((other) => ({
        ...other,
        options: optionsOf(other.model),
        calibration: modelPlan(plan, other.model).calibration,
      })),
  };
}

export interface LoadedRequest extends Omit<LoadedPartners, "partners"> {
  readonly request: DetectRequest;
  /** The partner that was asked for by name, or that is the only other photo. */
  readonly named?: string;
}

export async function loadRequest({ loader }: { loader: FrameLoader }, job: DetectionJob): Promise<LoadedRequest> {
  const { options, calibration, adaptation, points, stereo } = job;
  const frame = await loader.loadWhole(job.frame, options, ["photo", "prediction"], "once");
  const { view, ...mode } = detectRequest(frame, [], { shapeOnly: options.prediction?.shapeOnly, fit: calibration });
  const [sensor, others] = [await loadSensor(loader, job), await loadOthers(loader, job)];
  const { result: sparse, problem } = await outcomeOf(loader.sparsePoints(job.frame, frame.camera));
  const { partners, passedOver, notes } = await loadPartners(loader, job.frame, view.photo, job.partners, options);
  const request = {
    ...mode,
    view: { ...view, sensor: sensor.depth, points, ...(sparse && { sparse }), others: others.maps },
    partners: partners.map((partner) => viewOf(partner, calibration)),
    mostPartners: job.partners.most,
    adaptation,
  };
  const { firstIsNamed, photos } = job.partners;
  return {
    request: stereo ? withStereoCameras(request, stereo) : request,
    named: firstIsNamed || photos.length === 1 ? photos[0].name : undefined,
    passedOver,
    notes: [
      ...notes,
      ...sensor.notes,
      ...others.notes,
      ...(problem ? [`The sparse points were set aside. ${problem}`] : []),
    ],
  };
}

/** A sensor that cannot be read costs the frame only its evidence. */
async function loadSensor(loader: FrameLoader, job: DetectionJob): Promise<{ depth?: DepthMap; notes: string[] }> {
  if (!job.frame.sensor) return { notes: [] };
  const { sensor, confidence, failures } = await loader.load(
    job.frame,
    job.options,
    ["photo", "sensor", "confidence"],
    "once",
  );
  if (!sensor || failures.length > 0) return { notes: [`The sensor's depth was set aside. ${failures[0].message}`] };
  const limit = job.minConfidence;
  const depth = confidence && limit !== undefined ? confidentDepth(sensor.depth, confidence, limit) : sensor.depth;
  return { depth, notes: [] };
}

/** The other models' maps as the detector sees them, and sentences on those that could not be read. */
export async function loadOthers(loader: FrameLoader, job: Pick<DetectionJob, "frame" | "options" | "others">) {
  const [maps, notes]: [OtherPrediction[], string[]] = [[], []];
  for (const { model, file, options, calibration } of job.others) {
    const frame = { ...job.frame, predictions: [{ model, file }] };
    const read = { ...job.options, prediction: options };
    const { predictions, failures } = await loader.load(frame, read, ["photo", "prediction"], "once");
    const [map] = predictions;
    if (!map) notes.push(`The map of ${model} was set aside. ${failures[0].message}`);
    else {
      const shapeOnly = shapeOf(map, { shapeOnly: options.shapeOnly, fit: calibration });
      maps.push({ model, prediction: calibrated(map, calibration).depth, shapeOnly });
    }
  }
  return { maps, notes };
}

export interface RequestOptions {
  /** Judge the shape alone even if the prediction is metric. */
  readonly shapeOnly?: boolean;
  /** Makes the prediction metric, whatever its kind. */
  readonly fit?: Calibration & { readonly adaptation?: Adaptation };
}

/** The request for each frame's first prediction. Truth has no part in it. */
export function detectRequest(
  frame: LoadedFrame,
  partners: readonly LoadedFrame[],
  options: RequestOptions,
): DetectRequest {
  const { prediction, ...view } = viewOf(frame, options.fit);
  if (!prediction) throw new InputError(`${frame.name}: There is no prediction to judge.`);
  return {
    view: { ...view, prediction },
    partners: partners.map((partner) => viewOf(partner, options.fit)),
    shapeOnly: shapeOf(frame.predictions[0], options),
    adaptation: options.fit?.adaptation,
  };
}

function viewOf({ name, photo, camera, predictions }: LoadedFrame, fit: Calibration | undefined): View {
  if (!photo) throw new InputError(`${name}: There is no photo, and the detector needs one.`);
  const prediction = predictions[0] && calibrated(predictions[0], fit).depth;
  // A point map's lens is only its model's estimate, so it is trusted as EXIF's is, and not as a camera.
  const lens = lensOf(predictions[0]);
  const focalLength = photo.focalLength ?? (lens && resizeCamera(lens, photo.photo).fx);
  return { name, photoKey: photo.key, photo: photo.photo, focalLength, camera, prediction };
}

function shapeOf(map: LoadedMap, { shapeOnly, fit }: RequestOptions): DetectRequest["shapeOnly"] {
  const isMetric = fit !== undefined || map.reading.kind === "metric";
  return isMetric && !shapeOnly ? undefined : fit ? "depth" : mapHolds(map);
}

function withStereoCameras(request: DetectRequest, stereo: StereoRig): DetectRequest {
  const [partner] = request.partners ?? [];
  if (!partner) return request;
  const cameras = stereoCameras(request.view.photo, stereo);
  return {
    ...request,
    view: { ...request.view, camera: cameras.view },
    partners: [{ ...partner, camera: resizeCamera(cameras.partner, partner.photo) }],
  };
}
