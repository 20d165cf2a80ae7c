// The figures of a whole run of `detect` or `correct`, from its frames' rows.
import { groupBy } from "../dataset/pairing/group-by.ts";
import type { Shares } from "../verdict/classes.ts";
import type { Basis } from "../verdict/types.ts";
import { type DetectorScores, detectorScores, poolConfusion } from "./confusion.ts";
import { type Metrics, meanMetrics } from "./metrics.ts";
import type { Corrections, Detections } from "./results.ts";
import { type RankingScores, withOracleShare } from "./sparsification.ts";

export interface DetectionSummary {
  /** The mean of the frames' shares, over all that has a prediction. */
  readonly flagged?: Pick<Shares, "under" | "over">;
  readonly shares?: Shares;
  /** The prediction's own metrics, over the frames with truth. */
  readonly mean?: Metrics;
  readonly scores?: DetectorScores & RankingScores & { readonly frames: number };
}

function mean<Item>(items: readonly Item[], pick: (item: Item) => number): number {
  return items.reduce((sum, item) => sum + pick(item), 0) / items.length;
}

export function meanPredictedAbsRel(frames: readonly { readonly predictedAbsRel?: number }[]): number | undefined {
  const expected = frames.flatMap(({ predictedAbsRel }) => predictedAbsRel ?? []);
  return expected.length > 0 ? mean(expected, Number) : undefined;
}

export function summariseDetections({ frames }: Detections): DetectionSummary {
  if (frames.length === 0) return {};
  const flagged = { under: mean(frames, (row) => row.flagged.under), over: mean(frames, (row) => row.flagged.over) };
  const all = frames.flatMap((row) => row.shares ?? []);
  const share = (name: keyof Shares) => mean(all, (own) => own[name]);
  const shares =
    all.length === frames.length
      ? { ...flagged, doubtful: share("doubtful"), cannotTell: share("cannotTell"), right: share("right") }
      : undefined;
  const scored = frames.flatMap(({ scores }) => scores ?? []);
  if (scored.length === 0) return { flagged, shares };
  const [ause, aurg] = [mean(scored, (row) => row.ause), mean(scored, (row) => row.aurg)];
  return {
    flagged,
    shares,
    mean: meanMetrics(scored.map(({ metrics }) => metrics)),
    scores: {
      frames: scored.length,
      ...detectorScores(poolConfusion(scored.map(({ confusion }) => confusion))),
      ...withOracleShare(ause, aurg),
    },
  };
}

export interface CorrectionSummary {
  readonly frames: number;
  readonly before: Metrics;
  readonly after: Metrics;
  /** How many frames ended with a higher AbsRel. */
  readonly worse: number;
}

/** Undefined where no frame has truth. */
export function summariseCorrections({ frames }: Corrections): CorrectionSummary | undefined {
  const scored = frames.flatMap(({ scores }) => scores ?? []);
  const before = meanMetrics(scored.map((row) => row.before));
  const after = meanMetrics(scored.map((row) => row.after));
  const worse = scored.filter((row) => row.after.absRel > row.before.absRel).length;
  return before && after && { frames: scored.length, before, after, worse };
}

/** The evidence that most of the frames have. */
export function usualEvidence(frames: Detections["frames"]): Basis {
  const kinds = groupBy(
    frames,
    ({ evidence: { views, map, familiar, points } }) => `${views} ${map} ${familiar} ${!points}`,
  );
  return [...kinds.values()].reduce((most, alike) => (alike.length > most.length ? alike : most))[0].evidence;
}
