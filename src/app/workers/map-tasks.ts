// The tasks that enlarge the frame's map, and write it as a file or a mesh.
import type { Plane } from "../../core/depth-map.ts";
import { extentOf } from "../../core/fit/pairs.ts";
import { describePng, MILLIMETRES } from "../../export/map-file.ts";
import { LARGEST_DEPTH } from "../../formats/png-writer.ts";
import { type MapJob, madeMap } from "../../pipeline/made-map.ts";
import { enlargedMap, type MadeMap, outputFile } from "../../pipeline/map-output.ts";
import { DEFAULT_PLAN } from "../../pipeline/plan.ts";
import type { MapOutput } from "../../pipeline/plan-schema.ts";
import type { FrameContext, FrameJob } from "../../pipeline/run.ts";
import { type ShapeFile, type ShapeJob, shapeFile } from "../../pipeline/shape-files.ts";
import { load } from "./view-tasks.ts";

export interface DepthJob extends MapJob {
  /** In place of the prediction: the sensor with its gaps filled. */
  readonly fused?: Plane;
  readonly inMetres: boolean;
}

/** For a map that reaches too far for its usual unit. The first is KITTI's. */
const COARSER_UNITS = [256, 100, 10, 1];

/** The unit of the prediction's own 16-bit file, or millimetres, or else the finest that holds the map. */
function usualUnit({ depth, prediction: { stored, reading } }: MadeMap): number | undefined {
  const hasUnit = reading.kind === "metric" && stored.type === "uint16" && reading.unit > 1;
  const [, furthest] = extentOf(depth.data);
  return [...(hasUnit ? [reading.unit] : []), MILLIMETRES, ...COARSER_UNITS].find(
    (unit) => furthest * unit <= LARGEST_DEPTH,
  );
}

async function loadMade(context: FrameContext, job: DepthJob): Promise<MadeMap> {
  const made = madeMap(await load(context, job), job);
  return job.fused ? { ...made, depth: job.fused, inMetres: true, remake: undefined } : made;
}

export const MAP_TASKS = {
  /** In its own values, which the panes calibrate as they draw. */
  async enlargedPrediction(context: FrameContext, job: FrameJob) {
    return enlargedMap(madeMap(await load(context, job), { ...job, plan: DEFAULT_PLAN }));
  },

  async depthFile(context: FrameContext, job: DepthJob & { output: MapOutput }) {
    const made = await loadMade(context, job);
    const unit = job.output.unit ?? (made.inMetres ? usualUnit(made) : undefined);
    const { bytes, png } = await outputFile(made, { ...job.output, unit });
    return { bytes, coding: png && describePng(png, made.inMetres) };
  },

  async shapeFile(context: FrameContext, job: DepthJob & { kind: ShapeFile; shape: ShapeJob }) {
    return shapeFile(job.kind, await loadMade(context, job), job.shape);
  },
};
