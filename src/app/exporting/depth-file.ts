// The maps of the frame on show as downloads, each under a name that says what it holds.
import type { MapFormat } from "../../export/map-formats.ts";
import type { Camera } from "../../geometry/camera.ts";
import { modelPlan } from "../../pipeline/plan.ts";
import { SHAPE_SUFFIXES, type ShapeFile } from "../../pipeline/shape-files.ts";
import { type Inspection, isInDoubt } from "../state/inspection.ts";
import { showMessage } from "../state/view.ts";
import { frameWorker, setWorkers } from "../workers/clients.ts";
import type { DepthJob } from "../workers/map-tasks.ts";
import { enlarges } from "./enlarging.tsx";
import { type Export, withModelName } from "./export.ts";
import { safeName } from "./files.ts";

export const FORMAT_LABELS: Readonly<Record<MapFormat, string>> = {
  npy: "NPY",
  png: "16-bit PNG",
  exr: "EXR",
  tiff: "TIFF",
};

/** In metres where its unit, α and β or the measured depth give it those, and else in its own values. Truth has no part in it. */
export function predictionJob(inspection: Inspection): DepthJob | undefined {
  const { frame, model, plan, prediction, isOpen, verdict, isSettled, questions } = inspection;
  if (!frame || !prediction || !isOpen || isInDoubt(questions, "detect", model)) return undefined;
  const job = { frame, model, plan, inMetres: true };
  if (prediction.reading.kind === "metric" || modelPlan(plan, model).calibration) return job;
  if (!verdict?.detection.points?.used) return { ...job, inMetres: false };
  return isSettled ? { ...job, alignment: verdict.detection.alignment } : undefined;
}

function stemOf(inspection: Inspection, { frame, fused, step, inMetres }: DepthJob): string {
  const made = fused ? "fused" : step && `corrected-step-${step.iteration}`;
  return `${withModelName(inspection, safeName(frame.name))}-${made ?? (inMetres ? "metres" : "relative")}`;
}

export function depthExport(inspection: Inspection, job: DepthJob, format: MapFormat, pngUnit?: number): Export {
  const output = { format, unit: format === "png" ? pngUnit : undefined, enlarge: enlarges(inspection) };
  const parts = [stemOf(inspection, job), output.enlarge && "enlarged", output.unit && `x${output.unit}`];
  const file = `${parts.filter(Boolean).join("-")}.${format}`;
  return {
    label: FORMAT_LABELS[format],
    file,
    async make({ signal }) {
      const { bytes, coding } = await (output.enlarge ? setWorkers : frameWorker).depthFile(signal, { ...job, output });
      // A PNG does not carry its unit.
      if (coding) showMessage(`${file} ${job.inMetres ? "has" : "runs from black to white, with"} ${coding}.`);
      return bytes;
    },
  };
}

const SHAPE_LABELS: Readonly<Record<ShapeFile, string>> = { mesh: "Textured mesh", normals: "Normal map" };

/** A map with no unit has a shape only once the detector has laid it out. */
export function shapeExports(inspection: Inspection, job: DepthJob, camera: Camera): Export[] {
  const { loaded, verdict, isSettled } = inspection;
  const alignment = isSettled ? verdict?.detection.alignment : undefined;
  if (!loaded?.photo || !(job.inMetres || alignment)) return [];
  return (Object.keys(SHAPE_LABELS) as ShapeFile[]).map((kind) => ({
    label: SHAPE_LABELS[kind],
    file: stemOf(inspection, job) + SHAPE_SUFFIXES[kind],
    make: ({ signal }) => setWorkers.shapeFile(signal, { ...job, kind, shape: { camera, alignment } }),
  }));
}
