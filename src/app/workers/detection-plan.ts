import type { Calibration } from "../../calibration/calibration.ts";
import { resizeCamera } from "../../depth/camera.ts";
import { InputError } from "../../depth/input-error.ts";
import type { Adaptation, DetectRequest } from "../../diagnosis/types.ts";
import { type StereoRig, stereoCameras } from "../../diagnosis/views/stereo-cameras.ts";
import type { Frame } from "../../frames/frame.ts";
import type { FrameLoader } from "../../frames/frame-loader.ts";
import type { MapOptions } from "../../frames/options.ts";
import { detectRequest } from "../../sets/detect-request.ts";

/** All that a detection depends on, as plain data: two equal plans give the same result. */
export interface DetectionPlan {
  /** The frame and then its partners, each with one model's prediction alone. */
  readonly views: readonly Frame[];
  readonly options: MapOptions;
  readonly calibration?: Calibration;
  readonly adaptation?: Adaptation;
  readonly stereo?: StereoRig;
}

export async function loadRequest(loader: FrameLoader, plan: DetectionPlan): Promise<DetectRequest> {
  const { views, options, calibration, adaptation, stereo } = plan;
  const frame = await loader.loadWhole(views[0], { prediction: options });
  const others = await Promise.all(views.slice(1).map((view) => loader.load(view, { prediction: options })));
  const unreadable = others.flatMap(({ failures }) => failures).find(({ role }) => role === "photo");
  if (unreadable) throw new InputError(`${unreadable.message} Choose another partner.`);
  const judging = { shapeOnly: options.shapeOnly && !calibration, fit: calibration };
  const request = { ...detectRequest(frame, others, judging), adaptation };
  const [partner] = request.partners ?? [];
  if (!stereo || !partner) return request;
  const cameras = stereoCameras(request.view.photo, stereo);
  return {
    ...request,
    view: { ...request.view, camera: cameras.view },
    partners: [{ ...partner, camera: resizeCamera(cameras.partner, partner.photo) }],
  };
}
