// A set's means, the comparison of its models, and the frames that were left out.
import { useMemo } from "react";
import { formatCount } from "../../../core/format-count.ts";
import { describeMissingCameras, meansTable, setMeans } from "../../../export/means-table.ts";
import type { Comparison } from "../../../scoring/compare-models.ts";
import { METRIC_INFO } from "../../../scoring/metrics.ts";
import type { Evaluation, SkippedRow } from "../../../scoring/results.ts";
import { TableHead } from "../../controls/blocks.tsx";
import { formatNumber, formatShare } from "../../controls/format.ts";
import { MetricsTable } from "../metrics-table.tsx";
import { Card } from "./card.tsx";
import { KeepMeans } from "./kept-sets.tsx";

const MOST_LISTED = 8;

export function Means({ evaluation }: { evaluation: Evaluation }) {
  const means = useMemo(() => setMeans(evaluation), [evaluation]);
  const table = meansTable([means]);
  return (
    <Card title="Means" wide>
      <MetricsTable {...table} />
      <p className="hint">{[table.caption, ...describeMissingCameras(evaluation)].join(" ")}</p>
      <KeepMeans means={means} />
    </Card>
  );
}

const signed = (value: number) => `${value > 0 ? "+" : ""}${formatNumber(value, 4)}`;

function conclusion({ interval, model, baseline, metric, alike }: Comparison): string {
  if (!alike) return "In different groups";
  if (!interval || (interval[0] <= 0 && interval[1] >= 0)) return "Not told apart";
  return interval[1] < 0 === (METRIC_INFO[metric].better === "lower") ? model : baseline;
}

export function Comparisons({ comparisons }: { comparisons: readonly Comparison[] }) {
  if (comparisons.length === 0) return null;
  const [{ scenes }] = comparisons;
  const drawn = scenes
    ? `${scenes} scenes.`
    : "frames. Neighbouring frames of a video are alike, so put each scene in a subfolder, or it is too narrow.";
  const hint = `Wins is the share of frames on which the model is better. The interval is a paired bootstrap over ${drawn}`;
  return (
    <Card title={`Against ${comparisons[0].baseline}`} wide hint={hint}>
      <table className="table">
        <TableHead headings={["Model", "Metric", "Difference", "95 % interval", "Wins", "Better"]} />
        <tbody>
          {comparisons.map((comparison) => (
            <tr key={`${comparison.metric} ${comparison.model}`}>
              <th scope="row">{comparison.model}</th>
              <td>{METRIC_INFO[comparison.metric].label}</td>
              <td>{signed(comparison.difference)}</td>
              <td>{comparison.interval?.map(signed).join(" to ") ?? "–"}</td>
              <td>{formatShare(comparison.wins)}</td>
              <td className="name">{conclusion(comparison)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  );
}

export function Skipped({ frames }: { frames: readonly SkippedRow[] }) {
  if (frames.length === 0) return null;
  const more = frames.length > MOST_LISTED ? "The table of frames and the CSV list them all." : undefined;
  return (
    <Card title={`${formatCount(frames.length, "frame")} left out`} wide hint={more}>
      <ul className="skipped">
        {frames.slice(0, MOST_LISTED).map(({ name, reason }) => (
          <li key={name}>
            {name}: <span className="muted">{reason}</span>
          </li>
        ))}
      </ul>
    </Card>
  );
}
