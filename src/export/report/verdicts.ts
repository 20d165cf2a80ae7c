// The report's part on the detector's verdicts, which needs no truth.
import type { DepthMap, Photo } from "../../core/depth-map.ts";
import type { PredictedErrors } from "../../core/error-field.ts";
import { formatCount } from "../../core/format-count.ts";
import { describeProtocol } from "../../core/protocol.ts";
import { fitWithin } from "../../core/resample.ts";
import type { ClassScores } from "../../scoring/confusion.ts";
import { describeRanking, rankModels } from "../../scoring/rank-models.ts";
import type { DetectedFrame, Detections } from "../../scoring/results.ts";
import { meanPredictedAbsRel, summariseDetections, usualEvidence } from "../../scoring/summaries.ts";
import { CLASS_NAMES, ErrorClass, type Shares } from "../../verdict/classes.ts";
import { describeShares, describeVerdict } from "../../verdict/sentences.ts";
import { CLASS_COLOURS, type ColourScale, cssColour } from "../colour-maps.ts";
import { paintOverlay, photoAt, picturePng } from "../pictures.ts";
import { colourBar, figure, LONGEST_SIDE, PICTURED_FRAMES, planePng, shrink, usualRange } from "./figures.ts";
import { html, list, type Markup, table } from "./html.ts";

const SHARES: readonly (keyof Shares)[] = ["under", "over", "doubtful", "cannotTell", "right"];
const RISK: ColourScale = { map: "risk", min: 0, max: 1 };

/** One frame's verdict as small PNGs. */
export type VerdictPictures = Readonly<Record<"photo" | "depth" | "masks" | "risk", Uint8Array>>;

/** One model's run, with the pictures of its `riskiestRows` where the pixels are at hand. */
export interface ReportedVerdicts {
  readonly detections: Detections;
  readonly pictures?: readonly (VerdictPictures | undefined)[];
}

const riskiestFirst = ({ frames }: Detections) =>
  frames.toSorted((a, b) => (b.predictedAbsRel ?? 0) - (a.predictedAbsRel ?? 0));

export function riskiestRows(detections: Detections): DetectedFrame[] {
  return riskiestFirst(detections).slice(0, PICTURED_FRAMES);
}

export function verdictPictures(photo: Photo, judged: DepthMap, errors: PredictedErrors): VerdictPictures {
  const size = fitWithin(photo, LONGEST_SIDE);
  const small = (plane: DepthMap) => shrink(plane, fitWithin(plane, LONGEST_SIDE));
  const depth = small(judged);
  const [min, max] = usualRange([depth]);
  return {
    photo: picturePng(photoAt(photo, size)),
    depth: planePng(depth, { map: "depth", min, max }),
    masks: picturePng(paintOverlay(photo, errors, size)),
    risk: planePng(small({ ...errors, data: errors.under.map((under, i) => under + errors.over[i]) }), RISK),
  };
}

const figureText = (value: number | null | undefined) => value?.toFixed(3) ?? "–";

export function verdictSections(runs: readonly ReportedVerdicts[]): Markup {
  const all = runs.map(({ detections }) => detections);
  return html`${runs.length > 1 ? ranking(all) : undefined}${runs.map(verdictSection)}`;
}

function ranking(runs: readonly Detections[]): Markup {
  const ranked = rankModels(runs);
  const rows = ranked.map(({ rank, model, predictedAbsRel, interval }) => [
    `${rank}. ${model}`,
    figureText(predictedAbsRel),
    interval.map(figureText).join(" to "),
  ]);
  return html`<h2>The models, ranked with no truth</h2>
${table(["Model", "Expected AbsRel", "Interval"], rows)}${list(describeRanking(ranked))}`;
}

function verdictSection({ detections, pictures = [] }: ReportedVerdicts): Markup {
  const { model = "the prediction", threshold, frames, mode } = detections;
  const { shares } = summariseDetections(detections);
  const said = shares && describeVerdict(shares, threshold, usualEvidence(frames));
  const rows = riskiestFirst(detections).map((frame) => [
    frame.name,
    figureText(frame.predictedAbsRel),
    ...SHARES.map((key) => figureText(frame.shares?.[key])),
    frame.evidence.views,
  ]);
  const headings = ["Frame", "Expected AbsRel", ...SHARES.map((key) => CLASS_NAMES[ErrorClass[key]]), "Evidence"];
  const expected = `Over ${formatCount(frames.length, "frame")}, it expects an AbsRel of ${figureText(meanPredictedAbsRel(frames))}.`;
  const legend = SHARES.filter((key) => key !== "cannotTell").map(
    (key) =>
      html`<span class="key" style="background: ${cssColour(CLASS_COLOURS[ErrorClass[key]])}"></span>${CLASS_NAMES[ErrorClass[key]]}`,
  );
  return html`<h2>The detector's verdict on ${model}</h2>
<p class="note">These are the detector's estimates. It never sees the truth.${mode === "metric" ? "" : " Only the shape is judged, and not the scale."}</p>
<p>${expected} ${said && `In the average frame: ${said.found} ${said.restsOn} ${said.stronger ?? ""}`}</p>
${againstTruth(detections)}
${pictures.length > 0 ? html`<p class="note">The frames that it expects to be worst follow. The masks are${legend}, and bare where it cannot tell.</p>` : undefined}
${riskiestRows(detections).map((frame, i) => pictures[i] && frameSection(frame, pictures[i], detections))}
<details><summary>Every verdict, riskiest first</summary>\n${table(headings, rows)}</details>`;
}

function againstTruth(detections: Detections): Markup | undefined {
  const { scores } = summariseDetections(detections);
  if (!scores) return undefined;
  const row = (label: string, { precision, recall, f1, random }: ClassScores) => [
    label,
    ...[precision, recall, f1, random].map(figureText),
  ];
  const mean = ["mean", "", "", figureText(scores.f1), figureText(scores.randomF1)];
  const rows = [row("too near", scores.under), row("too far", scores.over), mean];
  return html`${table(["Against the truth", "Precision", "Recall", "F1", "Random baseline"], rows)}
<p class="note">Pooled over the pixels of ${formatCount(scores.frames, "frame")}. ${describeProtocol(detections.protocol, detections.align)}.</p>`;
}

function frameSection(frame: DetectedFrame, pictures: VerdictPictures, { threshold }: Detections): Markup {
  const { name, shares, scale, predictedAbsRel } = frame;
  const figures = [
    figure(pictures.photo, "Photo"),
    figure(pictures.depth, "Prediction", colourBar({ ...RISK, map: "depth" }, "near", "far")),
    figure(pictures.masks, "Photo with masks"),
    figure(pictures.risk, "Risk of error", colourBar(RISK, "0 %", "100 %")),
  ];
  return html`<h3>${name}</h3>
<p class="note">Expected AbsRel ${figureText(predictedAbsRel)}. ${shares && describeShares(shares, threshold)} ${scale && `Scale: ${scale.statement}.`}</p>
<div class="pictures">${figures}</div>\n`;
}
