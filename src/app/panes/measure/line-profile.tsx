import type { Point } from "../../../viewer/paint.ts";
import { depthAt, nearest, shownPoint } from "../../../viewer/sample.ts";
import { reachOf } from "../../../viewer/sparse.ts";
import { clamp } from "../../../viewer/view.ts";
import { type Line, LineChart } from "../../charts/line-chart.tsx";
import { useApp } from "../../store/state.ts";
import type { Look } from "../content.ts";
import type { Span } from "../pane-store.ts";

const MOST_STEPS = 600;

export function LineProfile({ look: { scene }, span: { from, to } }: { look: Look; span: Span }) {
  const allModels = useApp((state) => state.set.models);
  const { size, models, model, frame, diagnosis } = scene;
  const length = Math.hypot((to.u - from.u) * size.width, (to.v - from.v) * size.height);
  const steps = clamp(Math.ceil(length), 1, MOST_STEPS);
  const shares = Array.from({ length: steps + 1 }, (_, step) => step / steps);
  const points = shares.map((t): Point => ({ u: from.u + t * (to.u - from.u), v: from.v + t * (to.v - from.v) }));

  // Values with no unit share an axis with nothing.
  const inMetres = model?.inMetres ?? true;
  const lines: Line[] = models
    .filter((other) => (inMetres ? other.inMetres : other === model))
    .map(({ name, depth }) => ({
      label: models.length > 1 ? name : "Prediction",
      colour: allModels.indexOf(name),
      values: points.map((point) => depthAt(depth, point)),
    }));
  const corrected = diagnosis?.correction?.after;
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
