// What the detector found over a whole set and, with truth, how it fared.

import type { Threshold } from "../../../core/error-field.ts";
import { formatCount } from "../../../core/format-count.ts";
import { type Confusion, detectorScores, poolConfusion } from "../../../scoring/confusion.ts";
import type { DetectorCurves } from "../../../scoring/detector-curves.ts";
import { statisticOf } from "../../../scoring/metrics.ts";
import { SWEEP } from "../../../scoring/score-detection.ts";
import { REMOVED_SHARES, rankingScores } from "../../../scoring/sparsification.ts";
import { describeTooFar } from "../../../scoring/too-far.ts";
import { describeThreshold, type Shares } from "../../../verdict/classes.ts";
import { describeShares } from "../../../verdict/sentences.ts";
import { type ChartLine, LineChart } from "../../charts/line-chart.tsx";
import { Note, TableHead } from "../../controls/blocks.tsx";
import { formatNumber, formatShare } from "../../controls/format.ts";
import { UNIT_SIGNS } from "../../panes/content.ts";
import { useInspection } from "../../state/inspection.ts";
import { DetectAll } from "../set-jobs.tsx";
import { useSetDetections } from "../set-results.ts";
import { Card, Spread } from "./card.tsx";

export function DetectorViews() {
  const { files, model, hasNetwork, plan } = useInspection();
  const { tooFar } = plan.protocol;
  const { frames, models } = files.set;
  const { rows = [], curves, threshold } = useSetDetections();
  if (!frames.some(({ photo }) => photo)) return null;
  const found = rows.flatMap((row) => (row && "flagged" in row ? [row] : []));
  const predicted = found.flatMap(({ predictedAbsRel }) => predictedAbsRel ?? []);
  const confusions = found.flatMap(({ scores }) => scores?.confusion ?? []);
  const expectedTooFar = found.flatMap(({ predictedTooFar }) => predictedTooFar ?? []);
  const share = (name: keyof Shares) => found.reduce((sum, row) => sum + (row.shares?.[name] ?? 0), 0) / found.length;
  const shares = {
    under: share("under"),
    over: share("over"),
    doubtful: share("doubtful"),
    cannotTell: share("cannotTell"),
    right: share("right"),
  };
  const mean = predicted.reduce((sum, value) => sum + value, 0) / predicted.length;
  const part = `${predicted.length.toLocaleString("en")} of ${formatCount(frames.length, "frame")}`;
  return (
    <>
      <Card title={models.length > 1 ? `The detector, on ${model}` : "The detector"} wide>
        {!hasNetwork && <Note>The detector is not available. The Detect panel says why.</Note>}
        {threshold && predicted.length > 0 && (
          <p>
            From {part}, it predicts an AbsRel of {formatNumber(mean)}. In the average frame:{" "}
            {describeShares(shares, threshold)}
          </p>
        )}
        {threshold && expectedTooFar.length > 0 && tooFar && (
          <p>
            {describeTooFar(tooFar)} It expects {formatShare(statisticOf(expectedTooFar, "mean", "lower"))}.
          </p>
        )}
        {threshold && confusions.length > 0 && <PooledScores {...{ confusions, threshold }} />}
        <DetectAll />
      </Card>
      {curves ? (
        <Curves curves={curves} />
      ) : (
        predicted.length > 0 && (
          <Card title="Spread of predicted error">
            <Spread label="Predicted AbsRel" series={[{ label: model, values: predicted }]} />
          </Card>
        )
      )}
    </>
  );
}

function PooledScores({ confusions, threshold }: { confusions: readonly Confusion[]; threshold: Threshold }) {
  const scores = detectorScores(poolConfusion(confusions));
  const rows = [
    ["Too near", scores.under.precision, scores.under.recall, scores.under.f1, scores.under.random],
    ["Too far", scores.over.precision, scores.over.recall, scores.over.f1, scores.over.random],
    ["Pooled F1", undefined, undefined, scores.f1, scores.randomF1],
  ] as const;
  const headings = ["Against the truth", "Precision", "Recall", "F1", "Random"];
  return (
    <>
      <table className="table">
        <TableHead headings={headings} />
        <tbody>
          {rows.map(([label, ...figures]) => (
            <tr key={label}>
              <th scope="row">{label}</th>
              {figures.map((figure, i) => (
                <td key={headings[i + 1]}>{figure === undefined ? "" : formatNumber(figure)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <p className="hint">
        At t = {describeThreshold(threshold)}, over the pixels of {formatCount(confusions.length, "frame")}.
      </p>
    </>
  );
}

function Curves({ curves: { sweep, sparsification, unit } }: { curves: DetectorCurves }) {
  const { threshold, abilities } = useInspection();
  const scores = sweep.map(detectorScores);
  const lines = (["under", "over"] as const).flatMap((side) =>
    (["precision", "recall"] as const).map(
      (score): ChartLine => ({
        label: `${side === "under" ? "Too near" : "Too far"}, ${score}`,
        colour: side === "under" ? "near" : "far",
        dashed: score === "recall",
        values: scores.map((at) => at[side][score]),
      }),
    ),
  );
  const { ause, aurg, oracleShare } = rankingScores(sparsification);
  const areas = `AUSE ${formatNumber(ause, 4)}, AURG ${formatNumber(aurg, 4)}`;
  const ranking = `${areas}: ${formatShare(oracleShare)} of the oracle’s gain.`;
  return (
    <>
      {abilities.fixedThreshold === undefined && (
        <Card
          title="Precision and recall"
          hint="Pooled over pixels. Random flags would score their class’s true share."
        >
          <LineChart
            label="Precision and recall against t"
            x={{ label: `t (${UNIT_SIGNS[unit]})`, values: SWEEP[unit] }}
            y={{ label: "Score", range: [0, 1] }}
            lines={[...lines, { label: "Random", colour: "neutral", values: scores.map(({ randomF1 }) => randomF1) }]}
            marks={threshold.unit === unit ? [{ x: threshold.value, label: "t" }] : []}
          />
        </Card>
      )}
      <Card title="Sparsification" hint={ranking}>
        <LineChart
          label="AbsRel of the pixels that are left"
          x={{ label: "Pixels removed, worst first (%)", values: REMOVED_SHARES.map((share) => 100 * share) }}
          y={{ label: "AbsRel of the rest" }}
          lines={[
            { label: "Detector", values: sparsification.method, colour: 4 },
            { label: "Oracle", values: sparsification.oracle, colour: 4, dashed: true },
            { label: "Random", values: REMOVED_SHARES.map(() => sparsification.method[0]), colour: "neutral" },
          ]}
        />
      </Card>
    </>
  );
}
