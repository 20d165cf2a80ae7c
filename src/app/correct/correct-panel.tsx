// The Correct panel: runs the loop, scrubs through its steps, and says what they are worth.
import { Play, Square } from "lucide-react";
import { useState } from "react";
import { formatCount } from "../../core/format-count.ts";
import { type BasicKey, formatMetric, METRIC_INFO, METRIC_KEYS, type Metrics } from "../../scoring/metrics.ts";
import { correctsToMetres } from "../../verdict/corrected-depth.ts";
import { describeUnmoved } from "../../verdict/sentences.ts";
import type { CorrectionStep } from "../../verdict/types.ts";
import { LineChart } from "../charts/lazy-charts.ts";
import { Note, Section, TableHead } from "../controls/blocks.tsx";
import { Button } from "../controls/buttons.tsx";
import { NumberField, Select, Slider } from "../controls/fields.tsx";
import { formatShare } from "../controls/format.ts";
import { ProtocolLine } from "../detect/protocol-menu.tsx";
import { NoVerdict } from "../detect/verdict-section.tsx";
import { useInspection } from "../state/inspection.ts";
import { cancelJobs } from "../state/results.ts";
import { useView } from "../state/view.ts";
import { changePlan } from "../state/wanted.ts";
import { type Correction, startCorrection, useCorrection, useStepMetrics } from "./correction.ts";
import { DownloadSection } from "./download-section.tsx";

const MOST_ITERATIONS = 100;
/** A cell counts as moved from this share of its depth. */
const MOVED = 0.01;
const SHOWN_METRICS = ["absRel", "rmse", "delta1"] as const;
const METRIC_OPTIONS = METRIC_KEYS.filter((key) => key !== "coverage").map((value) => ({
  value,
  label: METRIC_INFO[value].label,
}));

export function CorrectPanel() {
  const inspection = useInspection();
  const { verdict, isSettled, plan, threshold } = inspection;
  const correction = useCorrection();
  const isRunning = useView(({ jobs }) => [...jobs.values()].some(({ kind }) => kind === "correction"));
  const isUnmoved = correction?.asked !== undefined && correction.steps.length === 1;
  const metrics = useStepMetrics(correction && !isUnmoved ? correction.steps : []);
  return (
    <>
      <Section title="Correct the depth">
        <p className="hint">
          Moves the depth where the evidence shows which way it errs, looks again, and repeats. The original is kept.
          {verdict && !correctsToMetres(verdict.detection) && " Only the shape is corrected."}
        </p>
        {verdict ? (
          <div className="field">
            <NumberField
              label="Iterations"
              value={plan.iterations}
              min={1}
              max={MOST_ITERATIONS}
              step={1}
              disabled={isRunning}
              onChange={(count) => changePlan(() => ({ iterations: Math.round(count) }))}
            />
            <Button
              look="primary"
              disabled={!isSettled}
              onClick={() => (isRunning ? cancelJobs("correction") : startCorrection(inspection))}
            >
              {isRunning ? <Square /> : <Play />}
              {isRunning ? "Stop" : "Correct"}
            </Button>
          </div>
        ) : (
          <NoVerdict />
        )}
        {isUnmoved && (
          <Note>
            <p role="status">{describeUnmoved(correction.step.detection.evidence, threshold.unit === "metres")}</p>
          </Note>
        )}
        {correction && !isUnmoved && <Scrubber {...correction} />}
        {correction && !isUnmoved && <Outcome step={correction.step} metrics={metrics} />}
      </Section>
      {correction && metrics[0] && <Curve {...correction} metrics={metrics} />}
      {correction && <DownloadSection step={isUnmoved ? undefined : correction.step} />}
    </>
  );
}

function Scrubber({ steps, step, asked, isRunning }: Correction) {
  const last = steps.length - 1;
  const count = formatCount(last, "iteration");
  const finished = `Finished after ${count}${asked === last ? "" : ", as nothing more moved"}.`;
  return (
    <>
      <Slider
        label="Step"
        value={step.iteration}
        min={0}
        max={last}
        step={1}
        format={(shown) => (shown === 0 ? "original" : `${shown} of ${last}`)}
        onChange={(shown) => useView.setState({ step: shown < last ? shown : undefined })}
      />
      <p className="hint" role="status">
        {isRunning ? "Running…" : asked === undefined ? `Stopped after ${count}.` : finished}
      </p>
    </>
  );
}

type StepMetrics = readonly (Metrics | undefined)[];

/** Says how much moved and never how the flags fell: the loop moves what it flags, so they fall whether or not it helps. */
function Outcome({ step: { shift, iteration }, metrics }: { step: CorrectionStep; metrics: StepMetrics }) {
  const moved = shift.filter((change) => Math.abs(change) > MOVED).length / shift.length;
  const [before, after] = [metrics[0], metrics[iteration]];
  // As they are printed, so that the words never contradict the table.
  const [was, is] = [before, after].map((scores) => scores && formatMetric("absRel", scores.absRel));
  return (
    <>
      <p>
        {formatShare(moved)} of the map moved by more than {formatShare(MOVED)} of its depth.
      </p>
      {before ? (
        <table className="table">
          <TableHead headings={["Against the truth", "Before", "After"]} />
          <tbody>
            {SHOWN_METRICS.map((key) => (
              <tr key={key}>
                <th scope="row">{METRIC_INFO[key].label}</th>
                <td>{formatMetric(key, before[key])}</td>
                <td>{after ? formatMetric(key, after[key]) : "…"}</td>
              </tr>
            ))}
          </tbody>
        </table>
      ) : (
        <Note>
          Only true depth can show whether this is better. The masks shrink because the loop moves what it flags, so
          they are no proof.
        </Note>
      )}
      {Number(is) > Number(was) && (
        <Note tone="warning">
          The truth shows that this is worse than the original: AbsRel rose from {was} to {is}.
        </Note>
      )}
    </>
  );
}

function Curve({ steps, step, metrics }: Correction & { metrics: StepMetrics }) {
  const [key, setKey] = useState<BasicKey>("absRel");
  const { label } = METRIC_INFO[key];
  const choice = <Select label="Metric" hideLabel value={key} options={METRIC_OPTIONS} onChange={setKey} />;
  return (
    <Section title="Each step’s score" aside={choice}>
      <LineChart
        label={`${label} against iteration`}
        x={{ label: "Iteration", values: steps.map(({ iteration }) => iteration) }}
        y={{ label }}
        lines={[{ label, values: metrics.map((scores) => scores?.[key] ?? null), colour: "neutral" }]}
        marks={[{ x: step.iteration, label: "" }]}
        height={120}
      />
      <ProtocolLine ofVerdict />
    </Section>
  );
}
