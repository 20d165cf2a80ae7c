// The tasks that write the page's downloads. Their libraries load only when one is asked for.
import type { Fusion } from "../../calibration/fusion.ts";
import type { Photo } from "../../core/depth-map.ts";
import { predictedErrors, type Threshold } from "../../core/error-field.ts";
import { alignedDepth } from "../../core/fit/shape-alignment.ts";
import { plainProtocol } from "../../core/protocol.ts";
import { CORRECT } from "../../export/colour-maps.ts";
import type { MeansTable } from "../../export/means-table.ts";
import { masksPng } from "../../export/pictures.ts";
import type { ZipEntry } from "../../export/zip.ts";
import { judgedMap } from "../../pipeline/detect.ts";
import type { FrameContext, FrameJob } from "../../pipeline/run.ts";
import { scoreModels } from "../../pipeline/score.ts";
import type { Results } from "../../scoring/results.ts";
import { flaggedClasses, trueClasses, trueError } from "../../verdict/classes.ts";
import type { Detection } from "../../verdict/types.ts";
import type { Cloud } from "../../viewer/paint.ts";
import { pixelCentre } from "../../viewer/sample.ts";
import { surfaceDepth } from "../../viewer/surfaces.ts";
import { fitToTruth, load } from "./view-tasks.ts";

/** The browser may keep a blob on disk, but not an array. */
const BYTES_A_BLOB = 16 * 2 ** 20;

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

  sourcesPng: async (_: unknown, fusion: Fusion) => (await import("../../export/frame-files.ts")).sourcesPng(fusion),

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
