// A depth map as a download: the prediction in metres, or a correction's step.
import { modelPlan } from "../../pipeline/plan.ts";
import { type Inspection, isInDoubt } from "../state/inspection.ts";
import { showMessage } from "../state/view.ts";
import { frameWorker } from "../workers/clients.ts";
import type { DepthFormat, DepthJob } from "../workers/export-tasks.ts";
import { type Export, withModelName } from "./export.ts";
import { safeName } from "./files.ts";

/** By its own unit, by α and β, or laid over the measured depth. Truth has no part in it. Undefined with none of those. */
export function depthInMetres(inspection: Inspection): DepthJob | undefined {
  const { frame, model, plan, prediction, isOpen, verdict, isSettled, questions } = inspection;
  if (!frame || !prediction || !isOpen || isInDoubt(questions, "detect", model)) return undefined;
  const job = { frame, model, plan, inMetres: true };
  if (prediction.reading.kind === "metric" || modelPlan(plan, model).calibration) return job;
  return isSettled && verdict?.detection.points?.used ? { ...job, alignment: verdict.detection.alignment } : undefined;
}

export function depthExport(inspection: Inspection, job: DepthJob, format: DepthFormat): Export {
  const stem = withModelName(inspection, safeName(job.frame.name));
  const file = `${stem}-${job.fused ? "fused" : job.step ? "corrected" : "metres"}.${format.type}`;
  return {
    label: "Save the depth",
    file,
    async make({ signal }) {
      const { bytes, unit } = await frameWorker.depthFile(signal, { ...job, format });
      // A PNG does not carry its unit.
      if (unit) showMessage(`${file} holds ${job.inMetres ? "metres" : "the values"} × ${unit}.`);
      return bytes;
    },
  };
}
