// Fills a sensor's gaps from the calibrated prediction: one frame, and many.

import type { Fusion } from "../calibration/fusion.ts";
import { loadMaps } from "../calibration/reference.ts";
import { evenlySpaced } from "../calibration/study/splits.ts";
import type { Calibration } from "../core/fit/calibration.ts";
import { type Fit, tryFit } from "../core/fit/fit.ts";
import { pairPixels } from "../core/fit/pairs.ts";
import { scoredTruth } from "../core/protocol.ts";
import { resizeNearest } from "../core/resample.ts";
import type { Frame } from "../dataset/frame.ts";
import type { CALIBRATE_TASKS, CalibrationJob } from "./calibrate.ts";
import { mapSuffix, outputMap } from "./map-output.ts";
import { DEFAULT_FITTING } from "./plan.ts";
import type { MapOutput } from "./plan-schema.ts";
import type { FrameContext } from "./run.ts";
import type { Client, Signal } from "./workers/pool.ts";
import { type Outcome, outcomeOf } from "./workers/serve.ts";

const DEFAULT_METHOD = "robust";
const FALLBACK_FRAMES = 25;

export interface FusionJob extends CalibrationJob {
  /** In place of a fit to each frame's own sensor. */
  readonly calibration?: Calibration;
  /** Give the maps. Their files are then made only for an `output`. */
  readonly withMaps?: boolean;
  readonly output?: MapOutput;
}

export interface FusedFrame {
  readonly refusal?: undefined;
  readonly calibration: Calibration;
  /** Of pixels. Those that are out of range are among the missing. */
  readonly counts: Readonly<Record<"kept" | "filled" | "outOfRange" | "missing", number>>;
  /** By their names' endings. */
  readonly files?: Readonly<Record<string, Uint8Array>>;
  readonly fusion?: Fusion;
  /** The frame could not be fitted alone, so the set's fit was used. */
  readonly borrowedFit?: boolean;
}

export interface RefusedFrame {
  readonly refusal: Extract<Fit, { message: string }>;
}

type FrameFusionJob = Omit<FusionJob, "frames"> & { readonly frame: Frame };

/** One frame's α and β, and the way on to its fusion. */
export async function fitToSensor({ loader }: Pick<FrameContext, "loader">, job: FrameFusionJob) {
  const { method = DEFAULT_METHOD, blend = DEFAULT_FITTING.blend } = job.fitting;
  const { protocol } = job.request.rule;
  const { loaded, prediction, reference } = await loadMaps(
    loader,
    job.frame,
    job.request,
    blend || job.output?.enlarge,
  );
  const fit: Fit = job.calibration
    ? { calibration: job.calibration }
    : tryFit([pairPixels(prediction, scoredTruth(reference, protocol))], { ...job.request, method });
  async function fuse(calibration: Calibration): Promise<Fusion> {
    // On demand, since it brings the regression and its library with it.
    const { fuseSensor } = await import("../calibration/fusion.ts");
    return fuseSensor(prediction, reference, calibration, { limits: protocol, blend, photo: loaded.photo?.photo });
  }
  return { loaded, fit, fuse };
}

export const FUSE_TASKS = {
  async fuse(context: FrameContext, job: FrameFusionJob): Promise<FusedFrame | RefusedFrame> {
    const { loaded, fit, fuse } = await fitToSensor(context, job);
    if (fit.problem) return { refusal: fit };
    const fusion = await fuse(fit.calibration);
    const { kept, filled, outOfRange, depth } = fusion;
    const counts = { kept, filled, outOfRange, missing: depth.data.length - kept - filled };
    const fused = { calibration: fit.calibration, counts };
    if (job.withMaps && !job.output) return { ...fused, fusion };
    const { mapFile } = await import("../export/map-file.ts");
    const { sourcesPng } = await import("../export/frame-files.ts");
    const photo = loaded.photo?.photo;
    const map = await outputMap({ depth, inMetres: true, prediction: loaded.predictions[0], photo }, job.output);
    const { bytes } = mapFile(map, { ...job.output, inMetres: true });
    const source = { ...map, data: resizeNearest(fusion.source.data, fusion.source, map) };
    const files = { [mapSuffix(job.output)]: bytes, ".source.png": sourcesPng({ ...fusion, source }) };
    return { ...fused, files, fusion: job.withMaps ? { ...fusion, depth: map, source } : undefined };
  },
};

/** Fuses `wanted`, which are among the job's frames, in order. The sensor is the reference whatever the plan says. */
export async function* fuseFrames(
  signal: Signal,
  pool: Client<typeof FUSE_TASKS & Pick<typeof CALIBRATE_TASKS, "calibrate">>,
  { frames, ...given }: FusionJob,
  wanted = frames,
): AsyncGenerator<Outcome<FusedFrame | RefusedFrame>, undefined> {
  const job = { ...given, request: { ...given.request, rule: { ...given.request.rule, role: "sensor" as const } } };
  /** For a frame that cannot be fitted alone, such as a blank wall, or one where the sensor is confident nowhere. */
  async function fitSet(): Promise<Calibration | undefined> {
    const fitting = { method: job.fitting.method ?? DEFAULT_METHOD };
    const spread = { ...job, frames: evenlySpaced(frames, FALLBACK_FRAMES), fitting, fit: true };
    const { result } = await outcomeOf(pool.calibrate(signal, spread));
    return result?.stretched ? undefined : result?.fit?.calibration;
  }
  let setFit: ReturnType<typeof fitSet> | undefined;
  let place = 0;
  const jobs = wanted.map((frame) => ({ ...job, frame }));
  for await (const outcome of pool.fuse.each(signal, jobs)) {
    const own = jobs[place++];
    if (outcome.result?.refusal) setFit ??= fitSet();
    const calibration = outcome.result?.refusal && (await setFit);
    const again = calibration && (await pool.fuse(signal, { ...own, calibration }));
    yield again && !again.refusal ? { result: { ...again, borrowedFit: true } } : outcome;
  }
}
