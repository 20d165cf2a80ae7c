// A verdict in plain sentences, for the page and the command line alike.
import type { Threshold } from "../core/error-field.ts";
import { formatCount } from "../core/format-count.ts";
import { describeThreshold, type Shares } from "./classes.ts";
import type { Reliability } from "./reliability.ts";
import type { Basis } from "./types.ts";

/** Shares below this would print as 0 %, and are left out. */
const MENTIONED_SHARE = 0.005;
/** Not Intl.ListFormat, whose first call loads the locale's data and would hold up the first verdict. */
const listed = (parts: readonly string[], word = "and") =>
  parts.length > 1 ? `${parts.slice(0, -1).join(", ")} ${word} ${parts.at(-1)}` : parts.join();
const PLENTY_OF_POINTS = 64;

export interface VerdictSentences {
  readonly found: string;
  readonly restsOn: string;
  /** Absent where the product can take nothing more. */
  readonly stronger?: string;
}

export function describeVerdict(shares: Shares, threshold: Threshold, evidence: Basis): VerdictSentences {
  const help = whatWouldHelp(evidence, threshold.unit === "metres");
  return {
    found: describeShares(shares, threshold),
    restsOn: describeBasis(evidence),
    stronger: help && `For a stronger verdict, ${help}.`,
  };
}

/** Whether nothing at hand can tell which way this map errs. */
export function givesRiskOnly(evidence: Basis): boolean {
  return evidence.map === "strong" && !isMeasured(evidence);
}

function isMeasured({ views, adapted, points }: Basis): boolean {
  return views !== "one photo" || adapted || points !== undefined;
}

/** For a correction that returned the map as it was. */
export function describeUnmoved(evidence: Basis, inMetres: boolean): string {
  const help = whatWouldHelp(evidence, inMetres);
  const cause = `Nothing was moved, because the evidence (${nameEvidence(evidence)}) does not show which way any part of the map errs.`;
  return help ? `${cause} To correct it, ${help}.` : cause;
}

export function describeReliability({ set, threshold, precision, sound }: Reliability): string | undefined {
  const figures = [
    precision !== undefined && `${percent(precision)} of the pixels called too near or too far were so`,
    sound !== undefined && `${percent(sound)} of the pixels called likely right were right`,
  ].filter((figure) => figure !== false);
  if (figures.length === 0) return undefined;
  return `On ${set}, at t = ${describeThreshold(threshold)}, ${figures.join(", and ")}.`;
}

export function describeShares({ under, over, doubtful, cannotTell, right }: Shares, threshold: Threshold): string {
  const t = describeThreshold(threshold);
  const wrong = under + over + doubtful;
  const ways = mention([under, "too near"], [over, "too far"], [doubtful, "in an unknown direction"]);
  const rest = mention([right, "is likely right"], [cannotTell, "cannot be told either way"]);
  const how = ways.length === 1 ? `, ${ways[0].words}` : `: ${listed(ways.map(withShare))}`;
  const errors =
    ways.length === 0
      ? `No part of the map was found to be off by more than ${t}.`
      : `${percent(wrong)} of the map is probably off by more than ${t}${how}.`;
  const lead = ways.length === 0 ? "Of the whole," : "Another";
  return rest.length === 0 ? errors : `${errors} ${lead} ${rest.map(withShare).join(", and ")}.`;
}

function describeBasis(evidence: Basis): string {
  const basis = `This rests on ${nameEvidence(evidence)}.`;
  if (isMeasured(evidence)) return basis;
  if (givesRiskOnly(evidence)) {
    return `${basis} For a map as good as this one, that shows where it is at risk, but seldom which way it errs.`;
  }
  return evidence.familiar === false
    ? `${basis} The scene or the lens is unlike those that the detector knows, so its own estimate of the depth counts for little.`
    : basis;
}

function nameEvidence({ views, partners, adapted, points, sparsePoints, models }: Basis): string {
  const photos = formatCount(partners.length + 1, "photo");
  const names = {
    "one photo": "one photo",
    "unposed views": `${photos} whose poses were recovered`,
    "posed views": `${photos} with camera poses`,
  };
  const parts = [
    names[views],
    models && (models.length === 1 ? "another model's map" : `${models.length} other models' maps`),
    sparsePoints && `${formatCount(sparsePoints, "point")} of a reconstruction`,
    points && formatCount(points.used, "measured point"),
    adapted && "a fit to this model",
  ];
  return listed(parts.filter((part) => typeof part === "string"));
}

/** The easiest first. Recovered poses have no scale, which only metres need. */
function whatWouldHelp({ views, adapted, points }: Basis, inMetres: boolean): string | undefined {
  const steps = [
    views === "one photo" && "add a photo from a step to the side",
    views === "unposed views" && inMetres && !points && "add the cameras' poses",
    (points?.used ?? 0) < PLENTY_OF_POINTS && (points ? "measure more distances" : "measure a few distances"),
    !adapted && !points && views === "one photo" && "fit the detector to this model on a few frames with true depth",
  ].filter((step) => step !== false);
  return steps.length === 0 ? undefined : listed(steps, "or");
}

function mention(...parts: [share: number, words: string][]): { share: number; words: string }[] {
  return parts.filter(([share]) => share >= MENTIONED_SHARE).map(([share, words]) => ({ share, words }));
}

function withShare({ share, words }: { share: number; words: string }): string {
  return `${percent(share)} ${words}`;
}

function percent(share: number): string {
  return `${Math.round(100 * share)} %`;
}
