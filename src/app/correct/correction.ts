// Runs DECN on the frame on show, and scores its steps. A correction comes back with the verdict that it started from.
import { correct } from "../../pipeline/detect.ts";
import type { Metrics } from "../../scoring/metrics.ts";
import { correctsToMetres } from "../../verdict/corrected-depth.ts";
import type { CorrectionStep } from "../../verdict/types.ts";
import { predictionJob } from "../exporting/depth-file.ts";
import { type Inspection, judgedJob, scoringKey, trustsTruth, useInspection } from "../state/inspection.ts";
import { obtain, useResult, useResults, type Work } from "../state/results.ts";
import { showLayer, useView } from "../state/view.ts";
import { frameWorker, network, setWorkers } from "../workers/clients.ts";
import type { DepthJob } from "../workers/map-tasks.ts";

interface CorrectionSteps {
  readonly steps: readonly CorrectionStep[];
  /** How many iterations were asked for, once the loop has ended by itself. */
  readonly asked?: number;
}

export interface Correction extends CorrectionSteps {
  /** The one on show. */
  readonly step: CorrectionStep;
  readonly isRunning: boolean;
}

function correctionWork(inspection: Inspection): Work<CorrectionSteps> | undefined {
  const { isOpen, verdict, plan } = inspection;
  if (!isOpen || !verdict) return undefined;
  return {
    key: ["correction", verdict.key],
    title: "Correcting",
    isWhole: ({ asked }) => asked === plan.iterations,
    async run({ signal, report }, { publish }) {
      const request = await frameWorker.request(signal, verdict.job);
      let steps: CorrectionStep[] = [];
      await correct(signal, network, request, plan, (step) => {
        steps = [...steps, step];
        report(step.iteration, plan.iterations);
        publish({ steps });
      });
      return { steps, asked: plan.iterations };
    },
  };
}

export async function startCorrection(inspection: Inspection): Promise<void> {
  const work = correctionWork(inspection);
  useView.setState({ step: undefined });
  showLayer("correction-wipe");
  if (work) await obtain(work);
}

export function useCorrection(): Correction | undefined {
  const { data, isRunning } = useResult(correctionWork(useInspection()), { start: false });
  const shown = useView((view) => view.step);
  return data && { ...data, isRunning, step: data.steps[Math.min(shown ?? Infinity, data.steps.length - 1)] };
}

/** A step as a map to save. */
export function correctionJob(inspection: Inspection, step: CorrectionStep): DepthJob | undefined {
  const job = judgedJob(inspection);
  const inMetres = correctsToMetres(step.detection) || predictionJob(inspection)?.inMetres === true;
  return job && { ...job, step, inMetres };
}

/** Each step's metrics, once it has been scored against a truth that is not in doubt. */
export function useStepMetrics(steps: readonly CorrectionStep[]): (Metrics | undefined)[] {
  const inspection = useInspection();
  const { files, verdict, loaded } = inspection;
  const job = loaded?.truth && trustsTruth(inspection) ? judgedJob(inspection) : undefined;
  const works = (job ? [job] : []).flatMap((own) =>
    steps.map(
      (step): Work<{ after?: Metrics }> => ({
        key: ["step scores", files.id, verdict?.key, step.iteration, scoringKey(own.plan)],
        // With no signal, since a worker that is slow to stop would be replaced, and a step is soon scored.
        run: async () => (await setWorkers.assessStep(undefined, { ...own, step })).row.scores ?? {},
      }),
    ),
  );
  return useResults(works).map((scores) => scores?.after);
}
