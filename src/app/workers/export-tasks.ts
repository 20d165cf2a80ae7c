// The tasks that write the page's downloads. Their libraries load only when one is asked for.
import type { Fusion } from "../../calibration/fusion.ts";
import type { Photo, Plane } from "../../core/depth-map.ts";
import { predictedErrors, type Threshold } from "../../core/error-field.ts";
import { alignedDepth, type ShapeAlignment } from "../../core/fit/shape-alignment.ts";
import { plainProtocol } from "../../core/protocol.ts";
import type { LoadedMap } from "../../dataset/loaded-frame.ts";
import { CORRECT } from "../../export/colour-maps.ts";
import type { MeansTable } from "../../export/means-table.ts";
import { masksPng } from "../../export/pictures.ts";
import type { ZipEntry } from "../../export/zip.ts";
import { encodeNpy } from "../../formats/npy.ts";
import { encodeDepthPng } from "../../formats/png-writer.ts";
import { judgedMap } from "../../pipeline/detect.ts";
import type { FrameContext, FrameJob } from "../../pipeline/run.ts";
import { scoreModels } from "../../pipeline/score.ts";
import type { Results } from "../../scoring/results.ts";
import { flaggedClasses, trueClasses, trueError } from "../../verdict/classes.ts";
import { correctedDepth } from "../../verdict/corrected-depth.ts";
import type { CorrectionStep, Detection } from "../../verdict/types.ts";
import type { Cloud } from "../../viewer/paint.ts";
import { pixelCentre } from "../../viewer/sample.ts";
import { surfaceDepth } from "../../viewer/surfaces.ts";
import { fitToTruth, load } from "./view-tasks.ts";

/** A PNG's unit is its stored values per metre, or per one of the prediction's own values. */
export type DepthFormat = { readonly type: "npy" } | { readonly type: "png"; readonly unit?: number };

/** The prediction after the plan's calibration, and then after a correction's step or an alignment. */
export interface DepthJob extends FrameJob {
  readonly step?: CorrectionStep;
  readonly alignment?: ShapeAlignment;
  /** In place of all that: the sensor with its gaps filled. */
  readonly fused?: Plane;
  readonly inMetres: boolean;
}

const MILLIMETRES = 1000;
const LARGEST_STORED = 65_534;
/** The browser may keep a blob on disk, but not an array. */
const BYTES_A_BLOB = 16 * 2 ** 20;

/** Metres keep the unit of their 16-bit file. Values with no unit take the power of ten that keeps most detail. */
function usualUnit({ depth, stored, reading }: LoadedMap, inMetres: boolean): number {
  const hasUnit = reading.kind === "metric" && stored.type === "uint16" && reading.unit > 1;
  if (inMetres) return hasUnit ? reading.unit : MILLIMETRES;
  const largest = depth.data.reduce((most, value) => Math.max(most, value || 0), Number.MIN_VALUE);
  return 10 ** Math.floor(Math.log10(LARGEST_STORED / largest));
}

export const EXPORT_TASKS = {
  csv: async (_: unknown, results: Results) => (await import("../../export/csv.ts")).resultsCsv(results),
  json: async (_: unknown, results: Results) => (await import("../../export/json.ts")).resultsJson(results),
  latex: async (_: unknown, table: MeansTable) => (await import("../../export/latex.ts")).meansLatex(table),

  /** The points that the 3D pane keeps, one for each pixel of the map. */
  async ply(_: unknown, { cloud, photo }: { cloud: Omit<Cloud, "orbit">; photo?: Photo }) {
    const { values } = cloud.depth;
    const data = values.data.map((_, i) =>
      surfaceDepth(cloud, pixelCentre(values, { x: i % values.width, y: Math.floor(i / values.width) })),
    );
    return (await import("../../export/ply.ts")).pointCloudPly({ ...values, data }, cloud.camera, photo);
  },

  async predictedMasks(context: FrameContext, job: FrameJob & { detection: Detection; threshold: Threshold }) {
    const { field, alignment } = job.detection;
    const { depth } = judgedMap(await load(context, job), job.model, job.plan).map;
    return masksPng(flaggedClasses(predictedErrors(field, alignedDepth(depth, alignment), job.threshold)));
  },

  /** As the pane has them: with the frame's alignment, and on all of this model's pixels whatever the others cover. */
  async trueMasks(context: FrameContext, job: FrameJob & { threshold: Threshold }) {
    const { model, plan, threshold } = job;
    const loaded = await load(context, job);
    const calibration = fitToTruth(loaded, job, threshold.unit === "percent");
    const own = calibration ? { ...plan, models: { [model]: { calibration } } } : plan;
    const [{ prediction, truth }] = scoreModels(loaded, [model], { ...own, protocol: plainProtocol(plan.protocol) });
    return masksPng(trueClasses(trueError(prediction, truth, threshold.unit), threshold.value), CORRECT);
  },

  async depthFile(context: FrameContext, job: DepthJob & { format: DepthFormat }) {
    const { step, alignment, inMetres, format } = job;
    const { map } = judgedMap(await load(context, job), job.model, job.plan);
    const depth = job.fused ?? (step ? correctedDepth(map.depth, step) : alignedDepth(map.depth, alignment));
    if (format.type === "npy") return { bytes: encodeNpy(depth), unit: undefined };
    const unit = format.unit ?? usualUnit({ ...map, depth }, inMetres);
    return { bytes: encodeDepthPng(depth, unit), unit };
  },

  sourcesPng: async (_: unknown, fusion: Fusion) =>
    (await import("../../export/frame-files.ts")).sourcesPng(fusion, fusion.source),

  /** The entries are asked for one by one, so that only one is in memory. */
  async zip(_: unknown, __: undefined, next: () => Promise<ZipEntry | undefined>): Promise<Blob> {
    const { zipFiles } = await import("../../export/zip.ts");
    async function* entries() {
      for (let entry = await next(); entry; entry = await next()) yield entry;
    }
    const blobs: Blob[] = [];
    let [chunks, size] = [[] as BlobPart[], 0];
    for await (const chunk of zipFiles(entries())) {
      chunks.push(chunk as BlobPart);
      size += chunk.length;
      if (size < BYTES_A_BLOB) continue;
      blobs.push(new Blob(chunks));
      [chunks, size] = [[], 0];
    }
    return new Blob([...blobs, ...chunks]);
  },
};
