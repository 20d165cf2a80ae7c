// Writes a set's report: its scores where there is truth, and its verdicts where it has been judged.
import { predictedErrors, type Threshold } from "../core/error-field.ts";
import { alignedDepth } from "../core/fit/shape-alignment.ts";
import type { Frame } from "../dataset/frame.ts";
import type { ReportedVerdicts } from "../export/report/verdicts.ts";
import type { Detections } from "../scoring/results.ts";
import type { Detection } from "../verdict/types.ts";
import { judgedMap } from "./detect.ts";
import type { Plan } from "./plan.ts";
import type { FrameContext, FrameJob } from "./run.ts";
import { type EvaluatedSet, loadToScore, scoreModels } from "./score.ts";
import type { Client, Signal } from "./workers/pool.ts";

export interface ReportJob {
  /** The whole set's. */
  readonly frames: readonly Frame[];
  readonly plan: Plan;
  readonly scored?: EvaluatedSet;
}

// The writers are loaded on demand, since their libraries take as long to load as a hundred frames take to score.
export const REPORT_TASKS = {
  async verdictPictures({ loader }: FrameContext, job: FrameJob & { detection: Detection; threshold: Threshold }) {
    const { frame, model, plan, detection, threshold } = job;
    const loaded = await loader.load(frame, plan.options, ["photo", "prediction"], "once");
    const depth = alignedDepth(judgedMap(loaded, model, plan).map.depth, detection.alignment);
    const { verdictPictures } = await import("../export/report/verdicts.ts");
    return (
      loaded.photo && verdictPictures(loaded.photo.photo, depth, predictedErrors(detection.field, depth, threshold))
    );
  },

  async report(context: FrameContext, job: ReportJob & { verdicts?: readonly ReportedVerdicts[] }) {
    const { frames, plan, scored, verdicts } = job;
    const { htmlReport } = await import("../export/report/report.ts");
    const { framePictures, worstRows } = await import("../export/report/worst-frames.ts");
    const models = scored?.evaluation.models.map(({ model }) => model) ?? [];
    const worst = [];
    for (const { name, index } of scored ? worstRows(scored.evaluation) : []) {
      const scoring = { frame: frames[index], models, plan };
      // A frame has its scores even if its photo is broken.
      const { loaded, candidates } = await loadToScore(context, { ...scoring, withPhoto: true }).catch(() =>
        loadToScore(context, scoring),
      );
      worst.push(framePictures(name, scoreModels(loaded, models, plan, candidates), loaded.photo?.photo));
    }
    return htmlReport({ ...scored, worst, verdicts });
  },
};

/** A run keeps only its frames' rows, so the few frames that are pictured are asked for again. */
export interface JudgedSet {
  readonly runs: readonly Detections[];
  /** The one that the runs were made with. */
  readonly plan: Plan;
  detect(job: FrameJob): Promise<Detection>;
}

export async function reportSet(
  signal: Signal,
  tasks: Client<typeof REPORT_TASKS>,
  job: ReportJob,
  judged?: JudgedSet,
): Promise<string> {
  const verdicts: ReportedVerdicts[] = [];
  if (judged) {
    const { riskiestRows } = await import("../export/report/verdicts.ts");
    for (const detections of judged.runs) {
      const { model = "", threshold } = detections;
      const pictures = [];
      for (const { index } of riskiestRows(detections)) {
        const own = { frame: job.frames[index], model, plan: judged.plan };
        pictures.push(await tasks.verdictPictures(signal, { ...own, threshold, detection: await judged.detect(own) }));
      }
      verdicts.push({ detections, pictures });
    }
  }
  return tasks.report(signal, { ...job, verdicts });
}
