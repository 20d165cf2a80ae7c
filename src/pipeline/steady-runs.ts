// The work of steady.ts's tasks: a run of frames through each pass, and one frame's steadied map.
import { enlargeAlongEdges } from "../core/along-edges.ts";
import { type Plane, sameSize } from "../core/depth-map.ts";
import type { Space } from "../core/fit/calibration.ts";
import { extentOf } from "../core/fit/pairs.ts";
import { InputError } from "../core/input-error.ts";
import { resizeBilinear } from "../core/resample.ts";
import type { Frame } from "../dataset/frame.ts";
import { mapHolds } from "../dataset/loaded-frame.ts";
import { reversalTop } from "../dataset/meaning/interpret.ts";
import { readsByPhoto } from "../dataset/options.ts";
import { workingCamera } from "../evidence/views/partners.ts";
import { agree, shiftFor } from "../flicker/agree.ts";
import { damping, stepsBetween, type TrackedFrame, trackedFrame } from "../flicker/damp.ts";
import { linkFrames, type MatchableFrame } from "../flicker/link.ts";
import { changesOver, flickerMap, meanChange, type Side, slowPart } from "../flicker/measure.ts";
import { FLICKER_SCALE, REACH } from "../flicker/settings.ts";
import { depthUnder, type Line, type SmallFrame, smallFrame } from "../flicker/small-frame.ts";
import { type Corners, cornersOf, workingImage } from "../geometry/matching/matches.ts";
import { isTurnedBack, outputMap } from "./map-output.ts";
import { calibrated, modelPlan, predictionIn } from "./plan.ts";
import type { FrameContext, FrameJob } from "./run.ts";
import type { ClipValues, DampedFrame, DampJob, LinkedFrame, LinkJob, MapJob, SteadiedMap } from "./steady.ts";
import { type Outcome, outcomeOf } from "./workers/serve.ts";

/** The depth itself guides the damping to the map's size, so no photo is needed. */
const NO_GUIDE: Plane = { width: 1, height: 1, data: new Float32Array(1) };

async function loadPrediction({ loader, signal }: FrameContext, { frame, model, plan }: FrameJob, withPhoto: boolean) {
  signal.throwIfAborted();
  const own = { ...frame, predictions: frame.predictions.filter((prediction) => prediction.model === model) };
  const roles = withPhoto ? (["photo", "prediction"] as const) : (["prediction"] as const);
  const loaded = await loader.loadWhole(own, plan.options, roles, "once");
  return { ...loaded, map: calibrated(predictionIn(loaded, model), modelPlan(plan, model).calibration) };
}

async function loadSmall(context: FrameContext, job: FrameJob) {
  const { photo: loaded, camera, map } = await loadPrediction(context, job, true);
  if (!loaded) throw new InputError(`${job.frame.name}: It has no photo to follow its surfaces in.`);
  const { photo, focalLength } = loaded;
  const inMetres = map.reading.kind === "metric";
  let corners: Corners | undefined;
  const small: MatchableFrame = {
    ...smallFrame(photo, map.depth, mapHolds(map), workingCamera({ camera, focalLength, photo }, photo)),
    corners: () => (corners ??= cornersOf(workingImage(photo))),
  };
  const top = isTurnedBack({ inMetres, prediction: map }) ? reversalTop(map.stored, map.reading.unit) : undefined;
  return { frame: job.frame, small, inMetres, top, size: { width: map.depth.width, height: map.depth.height } };
}

/** Each subfolder is a scene. */
const sceneOf = ({ name }: Frame) => name.slice(0, name.lastIndexOf("/") + 1);

export async function linkRun(context: FrameContext, { frames, before, ...reading }: LinkJob) {
  const load = (frame: Frame) => outcomeOf(loadSmall(context, { ...reading, frame }));
  let last: Awaited<ReturnType<typeof loadSmall>> | undefined;
  for (const frame of before.toReversed()) last ??= (await load(frame)).result;
  const outcomes: Outcome<LinkedFrame>[] = [];
  for (const frame of frames) {
    const { result: own, problem } = await load(frame);
    if (!own) {
      outcomes.push({ problem });
      continue;
    }
    const { small, inMetres, top, size } = own;
    const isNext = last && sceneOf(last.frame) === sceneOf(frame) && last.small.holds === small.holds;
    const link = last && isNext ? linkFrames(last.small, small, inMetres) : undefined;
    outcomes.push({ result: { range: small.range, holds: small.holds, inMetres, top, size, link } });
    last = own;
  }
  return outcomes;
}

export function agreeRuns(frames: readonly LinkedFrame[]) {
  const inMetres = frames.every((frame) => frame.inMetres);
  const { lines, givenShift, keptShift } = agree(frames, inMetres);
  const valueAt = ({ gain, shift }: Line, value: number) => gain * value + shift;
  const given = frames.map(({ range }) => ({ gain: 1, shift: shiftFor(range, givenShift) }));
  const scales = frames.map(({ range: { middle }, holds }, i) => {
    return (holds === "depth" ? 1 : -1) * Math.log(valueAt(given[i], middle) / valueAt(lines[i], middle));
  });
  const starts = frames.flatMap(({ link }, i) => (link ? [] : i));
  const drifts = starts.flatMap((start, shot) => slowPart(scales.slice(start, starts[shot + 1])));
  const ends = frames.flatMap(({ range }, i) => [range.lowest, range.highest].map((end) => valueAt(lines[i], end)));
  const [lowest, highest] = extentOf(Float32Array.from(ends, (end) => end - keptShift));
  // Maps that counted from 0 stay negative, and others stay positive.
  const tops = frames.flatMap(({ top }) => top ?? []);
  const top =
    tops.length === 0 ? undefined : tops.reduce((most, own) => Math.max(most, own && Math.max(own, highest)), 0);
  const values: ClipValues = { inMetres, keptShift, range: [lowest, highest], top };
  return { values, agreed: lines.map((line, i) => ({ line, given: given[i], scale: scales[i], drift: drifts[i] })) };
}

export async function dampRun(context: FrameContext, { frames, first, end, ...reading }: DampJob) {
  const tracked: (TrackedFrame & { given: Side; steadied?: Side })[] = [];
  const damped: DampedFrame[] = [];
  let last: SmallFrame | undefined;

  async function readNext(): Promise<void> {
    const place = tracked.length;
    const { frame, line, given, link } = frames[place];
    const { small } = await loadSmall(context, { ...reading, frame });
    const own = trackedFrame(small, line);
    if (last && link) {
      const { onward, back } = stepsBetween([last, small], [frames[place - 1].line, line], link);
      tracked[place - 1].onward = onward;
      own.back = back;
    }
    tracked.push({
      ...own,
      given: { logDepth: depthUnder(given, small.values, small.holds).map(Math.log), clear: own.clear },
    });
    last = small;
  }

  for (let place = Math.max(first - 1, 0); place < end; place++) {
    while (tracked.length < Math.min(place + REACH + 1, frames.length)) await readNext();
    const [before, own, after] = [tracked[place - 1], tracked[place], tracked[place + 1]];
    const shifts = damping(tracked, place);
    own.steadied = { logDepth: own.logDepth.map((value, i) => value + shifts.data[i]), clear: own.clear };
    if (place >= first) {
      const driftTo = (other: number) => frames[other].drift - frames[place].drift;
      const behind = own.back && changesOver(own.back, own.given, before.given, driftTo(place - 1));
      const ahead = own.onward && changesOver(own.onward, own.given, after.given, driftTo(place + 1));
      const left = own.back && before.steadied && changesOver(own.back, own.steadied, before.steadied);
      damped.push({
        flicker: (behind && meanChange(behind)) ?? null,
        steadiedFlicker: (left && meanChange(left)) ?? null,
        damping: shifts,
        where: flickerMap(
          shifts,
          [behind, ahead].filter((changes) => changes !== undefined),
        ),
      });
    }
    // No later frame reaches back to this one.
    delete tracked[place - REACH];
  }
  return damped;
}

function steadied(prediction: Plane, holds: Space, { line, values, damping: coarse }: MapJob): Plane {
  const { width, height } = prediction;
  const agreed = { width, height, data: depthUnder(line, prediction.data, holds) };
  // A map that is coarser than the grid has no edge to keep.
  const [shifts] =
    width > coarse.width
      ? enlargeAlongEdges({ ...coarse, guide: NO_GUIDE }, [coarse.data], agreed, agreed)
      : [resizeBilinear(coarse, agreed).data];
  const [lowest, highest] = values.range;
  const data = new Float32Array(shifts.length);
  for (let i = 0; i < data.length; i++) {
    const depth = agreed.data[i] * Math.exp(shifts[i]);
    data[i] = Math.min(Math.max((holds === "depth" ? depth : 1 / depth) - values.keptShift, lowest), highest);
  }
  return { width, height, data };
}

export async function steadiedMap(context: FrameContext, job: MapJob): Promise<SteadiedMap> {
  const { values, where, model, plan, wants } = job;
  const { map, photo } = await loadPlaced(context, job);
  const remake = (prediction: Plane) => steadied(prediction, mapHolds(map), job);
  const depth = remake(map.depth);
  if (wants === "depth") return { depth };

  const [{ mapFile }, { paintPlane, picturePng }] = await Promise.all([
    import("../export/map-file.ts"),
    import("../export/pictures.ts"),
  ]);
  // All frames are turned back about one value, where each one's own would bring the flicker back.
  const { inMetres, top } = values;
  const [lowest, highest] = values.range;
  const prediction = { ...map, reading: { ...map.reading, reversed: undefined } };
  const made = { depth, inMetres, prediction, photo: photo?.photo };
  const sized = await outputMap(modelPlan(plan, model).calibration ? made : { ...made, remake }, plan.output);
  const written = top === undefined ? sized : { ...sized, data: sized.data.map((value) => top - value) };
  const range = top === undefined ? values.range : ([top - highest, top - lowest] as const);
  return {
    file: mapFile(written, { ...plan.output, inMetres, range }),
    picture: picturePng(paintPlane(where, FLICKER_SCALE)),
  };
}

/** Photos are slow to decode, so one is read only where the map is laid out or enlarged by it. */
async function loadPlaced(context: FrameContext, job: MapJob) {
  const needsPhoto = readsByPhoto(job.plan.options) || job.plan.output?.enlarge;
  const { result: alone } = needsPhoto ? {} : await outcomeOf(loadPrediction(context, job, false));
  return alone && sameSize(alone.map.depth, job.size) ? alone : loadPrediction(context, job, true);
}
