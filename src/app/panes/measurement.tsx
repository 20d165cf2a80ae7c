// The strip under the panes while a line or a rectangle is drawn: the depth along the one, the metrics in the other.

import type { Place } from "../../core/places.ts";
import { describeProtocol } from "../../core/protocol.ts";
import { alignmentFor } from "../../pipeline/plan.ts";
import { formatMetric, METRIC_KEYS, type Metrics } from "../../scoring/metrics.ts";
import { depthAt, nearest, pixelAt, shownPoint } from "../../viewer/sample.ts";
import { reachOf } from "../../viewer/sparse.ts";
import { clamp } from "../../viewer/viewport.ts";
import { type ChartLine, LineChart } from "../charts/line-chart.tsx";
import { MetricsTable } from "../sets/metrics-table.tsx";
import { scoringKey, trustsTruth, useInspection } from "../state/inspection.ts";
import { useResult } from "../state/results.ts";
import { type Span, type Tool, useView } from "../state/view.ts";
import { frameWorker } from "../workers/clients.ts";
import type { Look } from "./content.ts";

const MOST_STEPS = 600;

/** Its height is fixed, so the pictures stay put. */
export function Measurement({ tool, look }: { tool: Exclude<Tool, "pan">; look: Look }) {
  const span = useView((state) => state.span);
  const Result = tool === "line" ? LineProfile : RegionMetrics;
  return (
    <section className={`measurement ${tool}`} aria-label={tool === "line" ? "Along the line" : "In the rectangle"}>
      {span ? <Result look={look} span={span} /> : <p className="pane-message">Drag a {tool} across a picture.</p>}
    </section>
  );
}

function LineProfile({ look: { maps }, span: { from, to } }: { look: Look; span: Span }) {
  const allModels = useInspection().files.set.models;
  const { size, models, model, frame, verdict } = maps;
  const length = Math.hypot((to.u - from.u) * size.width, (to.v - from.v) * size.height);
  const steps = clamp(Math.ceil(length), 1, MOST_STEPS);
  const shares = Array.from({ length: steps + 1 }, (_, step) => step / steps);
  const points = shares.map((t): Place => ({ u: from.u + t * (to.u - from.u), v: from.v + t * (to.v - from.v) }));

  // Values with no unit share an axis with nothing.
  const inMetres = model?.inMetres ?? true;
  const lines: ChartLine[] = models
    .filter((other) => (inMetres ? other.inMetres : other === model))
    .map(({ name, depth }) => ({
      label: models.length > 1 ? name : "Prediction",
      colour: allModels.indexOf(name),
      values: points.map((point) => depthAt(depth, point)),
    }));
  const corrected = verdict?.correction?.after;
  if (inMetres && corrected && model) {
    const values = points.map((point) => depthAt(corrected, point));
    lines.push({ label: "Corrected", colour: allModels.indexOf(model.name), dashed: true, values });
  }
  for (const [label, plane] of [
    ["Truth", frame.truth?.depth],
    ["Sensor", frame.sensor?.depth],
  ] as const) {
    if (!inMetres || !plane) continue;
    const values = points.map((point) => nearest(plane, shownPoint(plane, point)));
    lines.push({ label, values, colour: "neutral", dashed: label === "Sensor", points: reachOf(plane) > 0 });
  }
  return (
    <LineChart
      label="Depth along the line"
      x={{ label: "Pixels from the ringed end", values: shares.map((t) => t * (length || 1)) }}
      y={{ label: inMetres ? "Depth (m)" : "Value" }}
      lines={lines}
      height={150}
    />
  );
}

function RegionMetrics({ look: { maps }, span: { from, to } }: { look: Look; span: Span }) {
  const inspection = useInspection();
  const { files, frame, index, isOpen, plan } = inspection;
  const { latest: result = [], error } = useResult(
    frame && isOpen && maps.truth
      ? {
          key: ["region", files.id, index, scoringKey(plan), from, to],
          quiet: true,
          run: ({ signal }) => frameWorker.region(signal, { frame, plan, corners: [from, to] }),
        }
      : undefined,
    { paced: true },
  );
  if (!maps.truth || !maps.model) return <p className="pane-message">Metrics need a prediction and its truth.</p>;
  if (!trustsTruth(inspection, files.set.models)) {
    return <p className="pane-message">There are no metrics until it is settled how to read the files.</p>;
  }
  if (error) return <p className="pane-message">{error.message}</p>;
  const [a, b] = [pixelAt(maps.size, from), pixelAt(maps.size, to)];
  const side = (axis: "x" | "y") => `${axis} ${Math.min(a[axis], b[axis])} to ${Math.max(a[axis], b[axis])}`;
  const cellsOf = (metrics?: Metrics) =>
    METRIC_KEYS.map((key) => ({ text: metrics ? formatMetric(key, metrics[key]) : "–", best: false }));
  return (
    <div className="stack">
      <MetricsTable
        sets={[{ name: "", keys: METRIC_KEYS }]}
        groups={[{ label: "", rows: result.map(({ model, metrics }) => ({ model, cells: cellsOf(metrics) })) }]}
      />
      <p className="hint">
        {side("x")}, {side("y")}
        {maps.verdict?.correction && ", before correction"}.{" "}
        {describeProtocol(plan.protocol, alignmentFor(maps.model.map, plan))}.
      </p>
    </div>
  );
}
