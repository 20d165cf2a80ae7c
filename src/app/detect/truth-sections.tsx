// What the truth says: the prediction's scores, and how the detector's flags fared.
import { describeCalibration } from "../../core/fit/calibration.ts";
import { formatCount } from "../../core/format-count.ts";
import { modelPlan } from "../../pipeline/plan.ts";
import { formatMetric, keysIn, METRIC_INFO } from "../../scoring/metrics.ts";
import { describeThreshold } from "../../verdict/classes.ts";
import { Note, Section, TableHead } from "../controls/blocks.tsx";
import { formatNumber } from "../controls/format.ts";
import { isInDoubt, trustsTruth, useInspection } from "../state/inspection.ts";
import { MaskChoice, ProtocolLine, ProtocolMenu } from "./protocol-menu.tsx";
import type { FiguresProps } from "./verdict-section.tsx";

export function ScoresSection() {
  const inspection = useInspection();
  const { loaded, scores, model, plan, questions, remarks } = inspection;
  if (!loaded?.truth) {
    const hasFailed = loaded?.failures.some(({ role }) => role === "truth");
    return (
      <Section title="Scores">
        <p className="muted">
          {hasFailed ? "The truth did not load." : "Drop the true depth to score the prediction."}
        </p>
      </Section>
    );
  }
  const { result: score, problem } = (trustsTruth(inspection) && scores?.get(model)) || {};
  const keys = keysIn([score]);
  const fit = score?.fit ?? modelPlan(plan, model).calibration;
  return (
    <Section title="Scores against the truth" aside={<ProtocolMenu />}>
      {isInDoubt(questions, "score", model) && <Note>No score is sure until the question above is answered.</Note>}
      {remarks.map((remark) => (
        <Note key={remark} tone="warning">
          {remark}
        </Note>
      ))}
      <MaskChoice />
      {problem && <Note tone="warning">{problem}</Note>}
      {score && (
        <>
          <dl className="metric-grid" style={{ gridTemplateRows: `repeat(${Math.ceil(keys.length / 2)}, auto)` }}>
            {keys.map((key) => (
              <div key={key} title={`${METRIC_INFO[key].better} is better`}>
                <dt>{METRIC_INFO[key].label}</dt> <dd>{formatMetric(key, score[key])}</dd>
              </div>
            ))}
          </dl>
          <ProtocolLine>
            {fit && ` ${score.fit ? "Here" : "Calibrated:"} ${describeCalibration(fit)}.`}
            {loaded.predictions.length > 1 && " On the pixels that every model covers."}
            {score.clamped > 0 && ` ${formatCount(score.clamped, "pixel")} clamped to the range.`}
          </ProtocolLine>
        </>
      )}
    </Section>
  );
}

const CLASSES = [
  { key: "under", look: "near", words: "Too near" },
  { key: "over", look: "far", words: "Too far" },
] as const;

export function FlagsSection({ figures, stale }: FiguresProps) {
  const inspection = useInspection();
  if (!inspection.verdict || !trustsTruth(inspection) || !figures?.detector) return null;
  const { detector, threshold } = figures;
  const isAligned = threshold.unit === "percent" || modelPlan(inspection.plan, inspection.model).align;
  return (
    <Section title="The detector against the truth">
      <table className={stale ? "table stale" : "table"} aria-busy={stale}>
        <TableHead headings={["Class", "Precision", "Recall", "F1", "Random"]} />
        <tbody>
          {CLASSES.map(({ key, look, words }) => (
            <tr key={key}>
              <th scope="row" className="truncate">
                <span className={`swatch ${look}`} /> {words}
              </th>
              <td>{formatNumber(detector[key].precision, 2)}</td>
              <td>{formatNumber(detector[key].recall, 2)}</td>
              <td>{formatNumber(detector[key].f1, 2)}</td>
              <td className="muted">{formatNumber(detector[key].random, 2)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <p className="hint">
        At t = {describeThreshold(threshold)}
        {isAligned && ", after alignment"}. The random baseline deals flags in the true proportions, and scores that
        share on all three.
      </p>
    </Section>
  );
}
