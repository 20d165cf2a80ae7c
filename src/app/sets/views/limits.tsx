// The gate: the tail of the frames' scores, and whether the set keeps to the user's limits.
import { useMemo } from "react";
import { attempt } from "../../../pipeline/score.ts";
import { ESTIMATES, gateFailures, isVerdictKey, type Limit, parseLimits } from "../../../scoring/gate.ts";
import { formatMetric, keysIn, summariseMetrics } from "../../../scoring/metrics.ts";
import type { Evaluation } from "../../../scoring/results.ts";
import { Note } from "../../controls/blocks.tsx";
import { TextField } from "../../controls/fields.tsx";
import { useInspection } from "../../state/inspection.ts";
import { useView } from "../../state/view.ts";
import { MetricsTable } from "../metrics-table.tsx";
import { hasPhotos, hasTruth, useSetDetections } from "../set-results.ts";
import { Card } from "./card.tsx";

const SIDES = ["above", "below"] as const;
const EXAMPLES = { above: "absRel=0.13, worst.absRel=0.3", below: "p95.delta1=0.8" };
const TAILS = { p95: "95th percentile", worst: "Worst frame" } as const;

export function Limits({ evaluation }: { evaluation?: Evaluation }) {
  const inspection = useInspection();
  const texts = useView((view) => view.limits);
  const { whole: detections } = useSetDetections();
  if (!evaluation && !hasPhotos(inspection)) return null;
  const { result: limits = [], problem } = attempt(() =>
    SIDES.flatMap((side) => (texts[side].trim() ? parseLimits(texts[side], side) : [])),
  );
  const isMeasured = evaluation !== undefined || hasTruth(inspection);
  const isOfVerdict = ({ metric }: Limit) => isVerdictKey(metric) || !isMeasured;
  const parts = [
    { results: evaluation, own: limits.filter((limit) => !isOfVerdict(limit)), lack: "scored" },
    { results: detections, own: limits.filter(isOfVerdict), lack: "detected" },
  ].filter(({ own }) => own.length > 0);
  const failures = new Set(parts.flatMap(({ results, own }) => (results ? gateFailures(results, own) : [])));
  const waiting = parts.find(({ results }) => !results);
  const isEstimate = !isMeasured && limits.some(({ metric }) => ESTIMATES[metric]);
  return (
    <Card title="Limits" wide hint="The command line takes the same limits, as --fail-above and --fail-below.">
      {evaluation && <Tails evaluation={evaluation} />}
      <div className="row wraps limit-fields">
        {SIDES.map((side) => (
          <TextField
            key={side}
            label={`Fail ${side}`}
            placeholder={EXAMPLES[side]}
            value={texts[side]}
            onChange={(text) => useView.setState({ limits: { ...texts, [side]: text } })}
          />
        ))}
      </div>
      <div role="status" className="stack">
        {problem && <Note tone="warning">{problem}</Note>}
        {[...failures].map((failure) => (
          <Note key={failure} tone="danger">
            Failed. {failure}
          </Note>
        ))}
        {waiting && <Note>The limits are checked once all frames are {waiting.lack}.</Note>}
        {parts.length > 0 && !waiting && failures.size === 0 && (
          <Note>Passed{isEstimate && ", by the detector's estimate"}.</Note>
        )}
      </div>
    </Card>
  );
}

function Tails({ evaluation: { models } }: { evaluation: Evaluation }) {
  const table = useMemo(() => {
    const keys = keysIn(models[0].frames);
    const groups = (["p95", "worst"] as const).map((statistic) => ({
      label: TAILS[statistic],
      rows: models.map(({ model, frames }) => {
        const figures = summariseMetrics(frames, statistic);
        return { model, cells: keys.map((key) => ({ text: formatMetric(key, figures?.[key]), best: false })) };
      }),
    }));
    return { sets: [{ name: "", keys }], groups };
  }, [models]);
  return <MetricsTable {...table} />;
}
