// The Detect panel's histogram of errors.
import { givesRiskOnly } from "../../verdict/sentences.ts";
import { Histogram } from "../charts/lazy-charts.ts";
import { Section } from "../controls/blocks.tsx";
import { formatShare } from "../controls/format.ts";
import { UNIT_SIGNS } from "../panes/content.ts";
import { trustsTruth, useInspection } from "../state/inspection.ts";
import type { FiguresProps } from "./verdict-section.tsx";

export function HistogramSection({ figures, stale }: FiguresProps) {
  const inspection = useInspection();
  if (!figures) return null;
  const { threshold, edges, detection } = figures;
  const actual = trustsTruth(inspection) ? figures.actual : undefined;
  // With no direction every likeliest error is 0, which would look like a map with no error.
  const predicted =
    inspection.verdict && detection && !givesRiskOnly(detection.evidence) ? figures.predicted : undefined;
  const series = [
    ...(predicted ? [{ label: "Estimated", counts: predicted.counts }] : []),
    ...(actual ? [{ label: "True", counts: actual.counts }] : []),
  ].map((entry, i) => ({ ...entry, colour: i === 0 ? ("signed" as const) : (0 as const) }));
  if (series.length === 0) return null;
  const axis = `${actual ? "Prediction − truth" : "Estimated error"} (${UNIT_SIGNS[threshold.unit]})`;
  return (
    <Section title="Sizes of the errors">
      <div className={stale ? "stack stale" : "stack"} aria-busy={stale}>
        {actual && (
          <p className="muted">
            By the truth, {formatShare(actual.shares.under)} is too near and {formatShare(actual.shares.over)} too far.
          </p>
        )}
        <Histogram
          label="Histogram of errors"
          x={{ label: axis }}
          edges={edges}
          series={series}
          marks={[
            { x: -threshold.value, label: "−t" },
            { x: threshold.value, label: "+t" },
          ]}
          height={130}
        />
      </div>
    </Section>
  );
}
