// Which frames the table lists, and in what order.
import { ALL_METRIC_KEYS, formatMetric, METRIC_INFO, type MetricKey } from "../../scoring/metrics.ts";
import type { DetectedFrame, Row } from "../../scoring/results.ts";
import type { FrameScore } from "../../scoring/score-frame.ts";
import { formatNumber } from "../controls/format.ts";

export type ScoreRow = { readonly scores: readonly FrameScore[] } | { readonly reason: string };
export type DetectedRow = Omit<DetectedFrame, keyof Row> | { readonly reason: string };

/** "gap" is the model's AbsRel less its rival's. */
export const SORT_KEYS = ["name", ...ALL_METRIC_KEYS, "gap", "predicted"] as const;
export type SortKey = (typeof SORT_KEYS)[number];

export interface TableColumn {
  readonly label: string;
  readonly worse: "higher" | "lower";
  /** NaN where the frame has none. */
  valueAt(index: number): number;
  format(value: number): string;
}

export interface Figures {
  readonly scored: readonly (ScoreRow | undefined)[];
  readonly detected: readonly (DetectedRow | undefined)[];
  /** Places in the set's list of models. */
  readonly model: number;
  readonly rival: number;
}

export function columnOf(key: Exclude<SortKey, "name">, { scored, detected, model, rival }: Figures): TableColumn {
  const metric = (index: number, name: MetricKey, of: number) => {
    const row = scored[index];
    return row && "scores" in row ? (row.scores[of]?.[name] ?? Number.NaN) : Number.NaN;
  };
  if (key === "predicted") {
    const valueAt = (index: number) => {
      const row = detected[index];
      return row && "flagged" in row ? (row.predictedAbsRel ?? Number.NaN) : Number.NaN;
    };
    return { label: "Predicted AbsRel", worse: "higher", valueAt, format: formatNumber };
  }
  if (key === "gap") {
    return {
      label: "AbsRel gap",
      worse: "higher",
      valueAt: (index) => metric(index, "absRel", model) - metric(index, "absRel", rival),
      format: (value) => `${value > 0 ? "+" : ""}${formatNumber(value)}`,
    };
  }
  const { label, better } = METRIC_INFO[key];
  return {
    label,
    worse: better === "lower" ? "higher" : "lower",
    valueAt: (index) => metric(index, key, model),
    format: (value) => formatMetric(key, value),
  };
}

export function reasonAt(
  { scored, detected }: Pick<Figures, "scored" | "detected">,
  index: number,
): string | undefined {
  return [scored[index], detected[index]].flatMap((row) => (row && "reason" in row ? row.reason : []))[0];
}

export interface RowFilter {
  readonly name: string;
  /** On the column's values. */
  readonly least?: number;
  readonly most?: number;
  readonly failedOnly: boolean;
}

export const NO_FILTER: RowFilter = { name: "", least: undefined, most: undefined, failedOnly: false };

interface Listing {
  readonly names: readonly string[];
  readonly figures: Figures;
  readonly column: TableColumn;
  readonly filter: RowFilter;
  /** Otherwise the set's own order. */
  readonly byColumn: boolean;
  readonly reversed: boolean;
}

const plain = (text: string) => text.normalize().toLowerCase();

/** The indices of the frames that pass the filter, worst first. Those with no value come last either way. */
export function listFrames({ names, figures, column, filter, byColumn, reversed }: Listing): number[] {
  const values = Float64Array.from(names, (_, index) => column.valueAt(index));
  const { least, most, failedOnly } = filter;
  const wanted = plain(filter.name.trim());
  const passing = [...names.keys()].filter(
    (index) =>
      (least === undefined || values[index] >= least) &&
      (most === undefined || values[index] <= most) &&
      (!failedOnly || reasonAt(figures, index) !== undefined) &&
      (wanted === "" || plain(names[index]).includes(wanted)),
  );
  if (!byColumn) return reversed ? passing.reverse() : passing;
  const sign = (column.worse === "higher") === reversed ? 1 : -1;
  const known = passing.filter((index) => !Number.isNaN(values[index])).sort((a, b) => sign * (values[a] - values[b]));
  return [...known, ...passing.filter((index) => Number.isNaN(values[index]))];
}
