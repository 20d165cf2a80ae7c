// Judges the frame on show, and chooses between metres and the shape.
import { useMemo } from "react";
import { quantiles } from "../../core/quantiles.ts";
import { optionsFor } from "../../dataset/options.ts";
import { detectionJob, restsOnOnePhoto } from "../../pipeline/detect-request.ts";
import { entryOf, judgesShapeOnly, modelPlan, onShapeAlone, type Plan, thresholdFor } from "../../pipeline/plan.ts";
import { LIMITS } from "../../verdict/abilities.ts";
import { isWiderThan } from "../../verdict/scale.ts";
import { spreadIndices } from "../../viewer/sparse.ts";
import type { FrameOnShow } from "./frame-on-show.ts";
import { detectionWork, isInDoubt } from "./inspection.ts";
import { obtain, useLast, useResult } from "./results.ts";
import { useWanted } from "./wanted.ts";

/** How long α and β must rest before the detector runs again. */
const REST_MS = 250;
const DEPTH_SAMPLES = 2000;

function obstacleOf({ files, loaded, isOpen, prediction, questions, model, plan, abilities }: FrameOnShow) {
  if (files.set.frames.length === 0) return "Drop a photo and its predicted depth.";
  if (!loaded || !isOpen) return undefined;
  if (loaded.failures.some(({ question }) => question) || isInDoubt(questions, "detect", model)) {
    return "Answer the question above first.";
  }
  if (!prediction) return "This frame has no predicted depth to judge. Drop one.";
  if (!abilities.judgesShape && judgesShapeOnly(prediction, plan)) return LIMITS.shapeOnly;
  return loaded.photo ? undefined : "The detector needs the photo that this depth was predicted from. Drop it.";
}

/**
 * A map in metres is judged in metres first. If doubt about its scale would drown its shape, the page opens on the
 * shape. That is decided once for the open files, so that neither the next frame nor the slider changes t's unit.
 */
export function useVerdictOnShow(read: FrameOnShow) {
  const { files, frame, model, plan, prediction, abilities } = read;
  const obstacle = obstacleOf(read);
  const { calibration, adaptation, align } = modelPlan(plan, model);
  const slot = { role: "prediction", model } as const;
  const shapeOnly = prediction !== undefined && judgesShapeOnly(prediction, plan);
  const isFree = !shapeOnly && optionsFor(plan.options, slot).shapeOnly === undefined;
  const mayChoose = isFree && abilities.judgesShape && !calibration && !adaptation;
  const start = read.hasNetwork && read.isReviewed && !obstacle;
  const isByHand = useWanted(({ fits }) => entryOf(fits, model)?.by === "hand");
  const workFor = (judging: Plan) =>
    frame && prediction && read.isOpen
      ? detectionWork(read, { frame, model, plan: judging }, isByHand ? REST_MS : 0)
      : undefined;

  const firstWork = workFor(plan);
  const first = useResult(firstWork, { start });
  const opening = useResult(
    mayChoose && prediction
      ? {
          key: ["opening mode", files.id, model, plan.options, plan.evidence, plan.fitting.minConfidence],
          async run() {
            const { scale } = first.data?.detection ?? {};
            const { data } = prediction.depth;
            const [median] = quantiles(
              Array.from(spreadIndices(data.length, DEPTH_SAMPLES), (i) => data[i]),
              0.5,
            );
            return {
              model,
              onShape: scale !== undefined && isWiderThan(scale, thresholdFor(plan, false).value, median),
            };
          },
        }
      : undefined,
    { start: start && first.data !== undefined },
  );
  // A model that needs aligning to its truth has no scale of its own to judge.
  const onShape = mayChoose && (align !== undefined || (opening.latest?.model === model && opening.latest.onShape));
  const judging = useMemo(() => (onShape ? onShapeAlone(plan, model) : plan), [plan, model, onShape]);
  const isDecided = !mayChoose || align !== undefined || opening.data !== undefined;
  const secondWork = onShape ? workFor(judging) : undefined;
  // One photo's verdict on the shape costs less than the wait for this choice, so it is asked for in case.
  const mayFollow = start && !isDecided && !onShape && (first.isRunning || first.data !== undefined);
  const guesses = mayFollow && frame && restsOnOnePhoto(detectionJob(files.set, frame, model, plan, abilities));
  const guess = guesses ? workFor(onShapeAlone(plan, model)) : undefined;
  const second = useResult(guess ? { ...guess, title: undefined, quiet: true } : secondWork, {
    start: guess !== undefined || (start && isDecided && first.data !== undefined),
  });

  const settled = isDecided ? (onShape ? second : first).data : undefined;
  const isHalted = start && !settled && !first.isRunning && !second.isRunning && !opening.isRunning;
  const threshold = thresholdFor(plan, shapeOnly || onShape, abilities);
  // A verdict stays while the next is made from other views or another α, so that the panes do not blink.
  const subject = JSON.stringify([files.revision, frame?.name, model, prediction?.reading, threshold.unit]);
  const verdict = useLast(subject, settled);
  const halted = isHalted ? (first.data ? secondWork : firstWork) : undefined;
  return {
    judging,
    threshold: useMemo(() => ({ value: threshold.value, unit: threshold.unit }), [threshold.value, threshold.unit]),
    obstacle,
    verdict: obstacle || isHalted ? undefined : verdict,
    isSettled: settled !== undefined,
    scale: first.data?.detection.scale,
    /** From the verdict in metres, as of poses in another unit. They still hold when the shape is shown. */
    scaleNotes: first.data?.detection.evidence.notes ?? [],
    detectAgain: halted && (() => void obtain(halted)),
  };
}
