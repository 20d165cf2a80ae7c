// The work that measures the open clip's flicker. It starts with the Steady panel, and goes on whichever is open.
import { optionsFor } from "../../dataset/options.ts";
import { modelPlan } from "../../pipeline/plan.ts";
import {
  type AgreedClip,
  agreeClip,
  type ClipFlicker,
  type DampedFrame,
  type FrameFlicker,
  steadiedFrames,
  summariseClip,
} from "../../pipeline/steady.ts";
import { type Inspection, isInDoubt, useInspection } from "../state/inspection.ts";
import { results, useResult, type Work } from "../state/results.ts";
import { useView } from "../state/view.ts";
import { setWorkers } from "../workers/clients.ts";

/** The panes get their dampings in blocks of so many frames, since each frame's rests on those around it. */
export const BLOCK = 16;
/** Measuring comes by every block, and keeps so many from the frame on show onward. */
const BLOCKS_AHEAD = 16;

export interface MeasuredClip {
  readonly clip: AgreedClip;
  readonly rows: readonly FrameFlicker[];
  /** Only once every frame has been measured. */
  readonly whole?: ClipFlicker;
}

function flickerKey({ files, model, plan }: Inspection) {
  const reading = { ...optionsFor(plan.options, { role: "prediction", model }), shapeOnly: undefined };
  return [files.id, model, reading, plan.options.files, modelPlan(plan, model).calibration];
}

export function blockKey(inspection: Inspection, block: number) {
  return ["damped frames", flickerKey(inspection), block] as const;
}

export function flickerWork(inspection: Inspection): Work<MeasuredClip> {
  const { files, model, plan, index = 0 } = inspection;
  return {
    key: ["flicker", flickerKey(inspection)],
    title: "Measuring the flicker",
    isWhole: ({ whole }) => whole !== undefined,
    async run({ signal, report }, { publish, earlier }) {
      const { frames } = files.set;
      const clip =
        earlier?.clip ??
        (await agreeClip(signal, setWorkers, { frames, model, plan }, (done) => report(done, 2 * frames.length)));
      const rows: FrameFlicker[] = [];
      let block: DampedFrame[] = [];
      for await (const { row, damped } of steadiedFrames(signal, setWorkers, clip)) {
        block.push(damped);
        if (rows.push(row) % BLOCK !== 0 && rows.length < clip.frames.length) continue;
        const number = Math.floor((rows.length - 1) / BLOCK);
        const ahead = number - Math.floor(index / BLOCK);
        if (ahead >= 0 && ahead < BLOCKS_AHEAD) results.setQueryData(blockKey(inspection, number), block);
        block = [];
        report(frames.length + rows.length, 2 * frames.length);
        publish({ clip, rows: [...rows] });
      }
      return { clip, rows, whole: summariseClip(clip, rows) };
    },
  };
}

/** Why the flicker cannot be measured as things stand. */
export function obstacleToSteadying({ files, questions, model }: Inspection): string | undefined {
  const { frames } = files.set;
  if (!frames.some(({ photo }) => photo)) return "Add the video or the photos, in which the surfaces are followed.";
  if (frames.filter(({ photo, predictions }) => photo && predictions.length > 0).length < 2)
    return "Add the clip’s predicted depth, with a map for each frame.";
  return isInDoubt(questions, "detect", model) ? "Answer the question about the prediction first." : undefined;
}

export function useFlicker() {
  const inspection = useInspection();
  const isOpen = useView((view) => view.panel === "steady");
  const isPossible = inspection.isReviewed && inspection.isOpen && obstacleToSteadying(inspection) === undefined;
  const { data, isRunning, error } = useResult(flickerWork(inspection), { start: isOpen && isPossible });
  return { ...data, isRunning, isPossible, error };
}

/** A recording always has its timeline, and other frames once they are taken for a clip. */
export function useHasTimeline(): boolean {
  const { frames } = useInspection().files.set;
  const isOpen = useView((view) => view.panel === "steady");
  const { clip } = useFlicker();
  return frames.length > 1 && (isOpen || clip !== undefined || frames[0].time !== undefined);
}
