// Several models' maps of one frame, joined into their consensus.
import { alignedDepth } from "../core/fit/shape-alignment.ts";
import { type Consensus, consensusOf } from "../evidence/models/consensus.ts";
import { correctsToMetres } from "../verdict/corrected-depth.ts";
import type { Detection } from "../verdict/types.ts";
import { type DetectionJob, loadOthers } from "./detect-request.ts";
import { calibrated } from "./plan.ts";
import type { FrameContext } from "./run.ts";

export interface ConsensusJob {
  readonly job: DetectionJob;
  /** Of that job. */
  readonly detection: Pick<Detection, "alignment" | "models" | "points">;
}

export interface FrameConsensus extends Consensus {
  /** Otherwise it is depth in a scale that the photo alone suggests. */
  readonly inMetres: boolean;
}

/** In the scale of the job's model. Undefined where no other map differs from that model's. */
export async function loadConsensus(
  { loader }: Pick<FrameContext, "loader">,
  { job, detection }: ConsensusJob,
): Promise<FrameConsensus | undefined> {
  const { alignment, models } = detection;
  if (!models) return undefined;
  const { predictions } = await loader.loadWhole(job.frame, job.options, ["photo", "prediction"], "once");
  const judged = alignedDepth(calibrated(predictions[0], job.calibration).depth, alignment);
  const { maps } = await loadOthers(loader, job);
  return { ...consensusOf(judged, alignment === undefined, maps, models), inMetres: correctsToMetres(detection) };
}
