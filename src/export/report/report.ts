// One HTML file with no script, which asks for nothing outside itself.
import { formatCount } from "../../core/format-count.ts";
import { type Breakdown, EDGE_RULE, errorByDistance, type GroupErrors, groupErrors } from "../../scoring/breakdown.ts";
import { compareModels } from "../../scoring/compare-models.ts";
import { formatMetric, keysIn, METRIC_INFO, summariseMetrics } from "../../scoring/metrics.ts";
import type { Evaluation, Run } from "../../scoring/results.ts";
import { describeClamping, describeComparison, describeMissingCameras, meansTable, setMeans } from "../means-table.ts";
import { html, list, type Markup, STYLE, table, tableHead, tableRow } from "./html.ts";
import { type ReportedVerdicts, verdictSections } from "./verdicts.ts";
import { type FramePictures, worstFrames } from "./worst-frames.ts";

/** It needs scores, verdicts or both. Merged shards no longer have the pixels for breakdowns and pictures. */
export interface ReportContent {
  readonly evaluation?: Evaluation;
  /** One for each model. */
  readonly breakdowns?: readonly Breakdown[];
  readonly worst?: readonly FramePictures[];
  readonly verdicts?: readonly ReportedVerdicts[];
}

export function htmlReport({ evaluation, breakdowns = [], worst = [], verdicts = [] }: ReportContent): string {
  const judged = verdicts.map(({ detections }) => detections);
  const runs: Run[] = evaluation ? [evaluation, ...judged] : judged;
  const models = (evaluation?.models ?? judged).map(({ model = "" }) => model);
  const noVerdicts = "For the detector's verdicts, write the report after a detection, as detect --report does.";
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Depth report: ${models.join(", ")}</title>
${STYLE}
</head>
<body><main>
<h1>Depth report</h1>
${evaluation ? means(evaluation) : html`<p>There is no truth, so nothing in this report is a measurement.</p>`}
${problems(runs)}
${breakdowns.length > 0 ? whereErrorsLie(models, breakdowns) : undefined}
${worst.length > 0 ? worstFrames(models, worst) : undefined}
${evaluation && html`<h2>Every frame</h2>${everyFrame(evaluation)}`}
${verdictSections(verdicts)}
<h2>How the files were read</h2>
${list(runs[0].readings)}
<p class="note">Written by Depth Inspector. ${evaluation && "The metrics are defined as in BTS, SILog included."} ${judged.length === 0 ? noVerdicts : ""}</p>
</main></body>
</html>
`.text;
}

function means(evaluation: Evaluation): Markup {
  const { sets, groups, caption } = meansTable([setMeans(evaluation)]);
  const [{ keys }] = sets;
  const labels = keys.map((key) => METRIC_INFO[key].label);
  const bodies = groups.map(({ label, rows }) => {
    const heading = label && html`<tr><th scope="rowgroup" colspan="${keys.length + 1}">${label}</th></tr>`;
    const lines = rows.map(({ model, cells }) =>
      tableRow([model, ...cells.map(({ text, best }) => (best ? html`<b>${text}</b>` : text))]),
    );
    return html`<tbody>${heading}${lines}</tbody>`;
  });
  const tails = evaluation.models.flatMap(({ model, frames }) =>
    (["p95", "worst"] as const).map((statistic) => {
      const figures = summariseMetrics(frames, statistic);
      const label = statistic === "p95" ? "95th percentile" : "worst frame";
      return [`${model}, ${label}`, ...keys.map((key) => formatMetric(key, figures?.[key]))];
    }),
  );
  const comparisons = compareModels(evaluation).map(describeComparison);
  const bootstrap = "Intervals come from a paired bootstrap over scenes, or over frames where there are none.";
  return html`<p>${caption}</p>
<table>${tableHead(["Model", ...labels])}${bodies}</table>
${list([...comparisons, ...evaluation.models.flatMap(describeClamping), ...describeMissingCameras(evaluation)])}
${comparisons.length > 0 ? html`<p class="note">${bootstrap}</p>` : undefined}
<details><summary>The 95th percentile and the worst frame</summary>${table(["Model", ...labels], tails)}</details>`;
}

function problems(runs: readonly Run[]): Markup | undefined {
  const items = runs.flatMap(({ skipped, unpaired }) => [
    ...skipped.map(({ name, reason }) => `${name}: ${reason}`),
    ...unpaired.map(({ reason }) => reason),
  ]);
  return items.length > 0 ? html`<h2>Left out</h2>${list([...new Set(items)])}` : undefined;
}

function whereErrorsLie(models: readonly string[], breakdowns: readonly Breakdown[]): Markup {
  const bins = breakdowns.map(errorByDistance);
  const pixels = bins[0].reduce((sum, bin) => sum + bin.pixels, 0);
  const largest = Math.max(...bins.flat().map(({ absRel }) => absRel), 0.001);
  const row = (label: string, groups: readonly (GroupErrors | undefined)[]) => [
    label,
    `${((100 * (groups[0]?.pixels ?? 0)) / pixels).toFixed(1)} %`,
    ...groups.flatMap((group) => {
      if (!group) return ["–", "–"];
      const bar = html`<span class="bar" style="--share: ${Math.min(group.absRel / largest, 1).toFixed(3)}"></span>`;
      const side = group.meanError < 0 ? "near" : "far";
      return [html`${bar}${group.absRel.toFixed(3)}`, `${Math.abs(group.meanError).toFixed(2)} m too ${side}`];
    }),
  ];
  const headings = (first: string) => [
    first,
    "Pixels",
    ...models.flatMap((model) => [`${model}: AbsRel`, "On average"]),
  ];
  const metres = (value: number) => Number(value.toPrecision(2));
  const byDistance = bins[0].map(({ from, to }, i) =>
    row(
      `${metres(from)} to ${metres(to)} m`,
      bins.map((own) => own[i]),
    ),
  );
  const regions = (["edges", "flat"] as const).map((region) =>
    row(
      region === "edges" ? "At edges" : "Flat",
      breakdowns.map((breakdown) => groupErrors(breakdown[region])),
    ),
  );
  return html`<h2>Error against distance</h2>
${table(headings("True distance"), byDistance)}
<h2>Edges against flat regions</h2>
${table(headings("Region"), regions)}
<p class="note">Both tables pool the pixels of all frames. ${EDGE_RULE}.</p>`;
}

function everyFrame({ models }: Evaluation): Markup[] {
  return models.map(({ model, frames }) => {
    const keys = keysIn(frames);
    const rows = frames
      .toSorted((a, b) => b.absRel - a.absRel)
      .map((frame) => [frame.name, ...keys.map((key) => formatMetric(key, frame[key]))]);
    return html`<details><summary>${model}: ${formatCount(frames.length, "frame")}, worst first</summary>
${table(["Frame", ...keys.map((key) => METRIC_INFO[key].label)], rows)}</details>`;
  });
}
