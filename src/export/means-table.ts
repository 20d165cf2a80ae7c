// The means of one or several data sets with their captions, for the terminal, LaTeX, the report and the page alike.
import { describeCalibration } from "../core/fit/calibration.ts";
import { formatCount } from "../core/format-count.ts";
import { ALIGNMENTS, describeProtocol } from "../core/protocol.ts";
import { groupBy } from "../dataset/pairing/group-by.ts";
import type { Comparison } from "../scoring/compare-models.ts";
import {
  formatMetric,
  keysIn,
  METRIC_INFO,
  METRIC_KEYS,
  type MetricKey,
  type Metrics,
  meanMetrics,
} from "../scoring/metrics.ts";
import type { Evaluation, ModelScores } from "../scoring/results.ts";
import { describeTooFar } from "../scoring/too-far.ts";

export const SENSOR_USES = { fit: "fitted to each frame's sensor", fuse: "fused with the sensor" } as const;

/** All that a table needs of one data set. It is small, so the page can keep it when the files are closed. */
export interface SetMeans {
  readonly name: string;
  readonly caption: readonly string[];
  /** Rows compete only within their `group`, which says how much of the truth or of a sensor they were given. */
  readonly rows: readonly { readonly model: string; readonly group: string; readonly mean?: Metrics }[];
}

export interface MeansRow {
  readonly model: string;
  /** A cell is best when it prints as well as any other of its group, and better than some. */
  readonly cells: readonly { readonly text: string; readonly best: boolean }[];
}

export interface MeansTable {
  /** The groups of columns. Their names are empty where there is only one. */
  readonly sets: readonly { readonly name: string; readonly keys: readonly MetricKey[] }[];
  /** The groups of rows. Their labels are empty where there is only one. */
  readonly groups: readonly { readonly label: string; readonly rows: readonly MeansRow[] }[];
  readonly caption: string;
}

function groupOf({ align, sensor }: ModelScores): string {
  const words = sensor ? [SENSOR_USES[sensor], ...(align === "none" ? [] : [ALIGNMENTS[align]])] : [ALIGNMENTS[align]];
  return words.join(", ").replace(/^./, (letter) => letter.toUpperCase());
}

export function setMeans(evaluation: Evaluation, name = ""): SetMeans {
  const rows = evaluation.models.map((own) => ({
    model: own.model,
    group: groupOf(own),
    mean: meanMetrics(own.frames),
  }));
  return { name, caption: meansCaption(evaluation), rows };
}

/** By default one set has a column for every metric, and several have AbsRel, δ1 and those that their protocols add. */
export function meansTable(sets: readonly SetMeans[], columns?: readonly MetricKey[]): MeansTable {
  const several = sets.length > 1;
  const parts = sets.map(({ name, rows }) => {
    const all = keysIn(rows.map(({ mean }) => mean));
    const keys: readonly MetricKey[] =
      columns ?? (several ? ["absRel", "delta1", ...all.slice(METRIC_KEYS.length)] : all);
    // One model's folders may be called ours/nyu and ours/kitti.
    const named = (model: string) =>
      model
        .split("/")
        .filter((part) => part !== name)
        .join("/") || model;
    return { name: several ? name : "", keys, rows: rows.map((row) => ({ ...row, model: named(row.model) })) };
  });
  const groups = [
    ...groupBy(
      parts.flatMap(({ rows }) => rows),
      ({ group }) => group,
    ),
  ].map(([group, rows], _, all) => {
    const models = [...new Set(rows.map(({ model }) => model))];
    const cells = parts.flatMap((part) => {
      const means = models.map((model) => part.rows.find((row) => row.group === group && row.model === model)?.mean);
      return part.keys.map((key) => column(key, means));
    });
    const label = all.length > 1 ? group : "";
    return { label, rows: models.map((model, i) => ({ model, cells: cells.map((own) => own[i]) })) };
  });
  const captions = sets.map(({ name, caption }) => `${several ? `${name}: ` : ""}${caption.join(" ")}`);
  const grouped = groups.length > 1 ? ["Rows compete only within their group."] : [];
  return {
    sets: parts.map(({ name, keys }) => ({ name, keys })),
    groups,
    caption: [...captions, ...grouped].join(" "),
  };
}

function column(key: MetricKey, means: readonly (Metrics | undefined)[]): MeansRow["cells"] {
  const texts = means.map((mean) => formatMetric(key, mean?.[key]));
  const figures = texts.map(Number).filter(Number.isFinite);
  const best = (METRIC_INFO[key].better === "lower" ? Math.min : Math.max)(...figures);
  return texts.map((text) => ({ text, best: Number(text) === best && new Set(figures).size > 1 }));
}

/** Sentences that say what the means are of. */
function meansCaption({ models, protocol, reference, skipped, outside = [], withoutTruth }: Evaluation): string[] {
  const [{ align, sensor, frames }] = models;
  const isOneGroup = new Set(models.map(groupOf)).size === 1;
  const pixels = models.length > 1 ? ", on the pixels that all models cover" : "";
  const partial = keysIn(frames).flatMap((key) => {
    const count = frames.filter((frame) => frame[key] !== undefined).length;
    return count < frames.length ? `${METRIC_INFO[key].label} is of ${formatCount(count, "frame")}.` : [];
  });
  return [
    `Means of ${formatCount(frames.length, "frame")}${pixels}.`,
    `${describeProtocol(protocol, isOneGroup ? align : undefined)}.`,
    reference && "The sensor's depth stands in for the truth.",
    isOneGroup && sensor && `The prediction is ${SENSOR_USES[sensor]}.`,
    ...models.map(
      ({ model, calibration }) => calibration && `${model} is calibrated: ${describeCalibration(calibration)}.`,
    ),
    protocol.tooFar && describeTooFar(protocol.tooFar),
    ...partial,
    skipped.length > 0 && `${formatCount(skipped.length, "frame")} skipped.`,
    outside.length > 0 && `${formatCount(outside.length, "frame")} with no truth in the part that is scored.`,
    withoutTruth > 0 && `${formatCount(withoutTruth, "listed frame")} without truth.`,
  ].filter((sentence) => typeof sentence === "string");
}

/** A sentence if the metrics of 3D shape were asked for and could not be had, and otherwise none. */
export function describeMissingCameras({ protocol, models: [{ frames }] }: Evaluation): string[] {
  const lacks = protocol.metrics && frames.length > 0 && !keysIn(frames).includes("pointRel");
  return lacks ? ["The error of the points and of the normals needs the frames' cameras."] : [];
}

export function describeComparison(comparison: Comparison): string {
  const { model, baseline, metric, difference, interval, wins, scenes, alike } = comparison;
  const { label, better } = METRIC_INFO[metric];
  const signed = (value: number) => `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(4)}`;
  const over = scenes ? `, over ${scenes} scenes` : "";
  const range = interval ? ` (95 % interval ${signed(interval[0])} to ${signed(interval[1])}${over})` : "";
  const share = `${better} on ${Math.round(100 * wins)} % of frames`;
  const rival = alike ? baseline : `${baseline} of another group`;
  return `${label}, ${model} against ${rival}: ${signed(difference)}${range}, ${share}.`;
}

/** A sentence if any pixel was clamped, and otherwise none. */
export function describeClamping({ model, frames }: ModelScores): string[] {
  const clamped = frames.reduce((sum, frame) => sum + frame.clamped, 0);
  return clamped > 0 ? [`${model}: ${formatCount(clamped, "pixel")} clamped to the depth range.`] : [];
}
