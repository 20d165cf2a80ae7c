// The frame that every chart shares: axes, marks, a legend, the theme and the parent's width.
import { useEffect, useRef, useState } from "react";
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import "./charts.css";
import { formatPlain, HoveredValues } from "./hovered-values.tsx";
import { type ChartTheme, useChartTheme } from "./theme.ts";

export interface Axis {
  readonly label: string;
  readonly format?: (value: number) => string;
  readonly range?: readonly [number, number];
  readonly log?: boolean;
}

/** A labelled vertical rule. */
export interface Mark {
  readonly x: number;
  readonly label: string;
}

interface ChartProps {
  readonly label: string;
  readonly x: Axis;
  readonly y: Axis;
  readonly marks?: readonly Mark[];
  readonly height?: number;
  readonly legend: readonly { label: string; colour: string; dashed?: boolean; filled?: boolean }[];
  readonly data: uPlot.AlignedData;
  readonly series: uPlot.Series[];
  readonly bands?: uPlot.Band[];
  /** Where to put the ticks of x, when not at round numbers. */
  readonly ticks?: readonly number[];
  /** Hears the index of the data that was clicked. */
  onPick?(index: number): void;
  /** Each legend entry's value at an index of the data, for the pointer. */
  valuesAt(index: number): readonly (number | null | undefined)[];
}

export function Chart(props: ChartProps) {
  const { label, x, y, height = 180, legend, data, series, bands } = props;
  const theme = useChartTheme();
  const host = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(undefined);
  const [hovered, setHovered] = useState<number | null>();
  const latest = useRef(props);
  latest.current = props;

  // New numbers only redraw, so a chart can follow a slider. Anything else builds it again.
  const shape = JSON.stringify([x.label, x.log, y.label, y.log, height, legend, series.length, bands]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: `shape` stands for the props read through `latest`
  useEffect(() => {
    const element = host.current;
    if (!element) return;
    const current = () => latest.current;
    const chart = new uPlot(
      { ...options(current, theme, setHovered), width: element.clientWidth, height },
      current().data,
      element,
    );
    chart.over.addEventListener("click", ({ offsetX }) => current().onPick?.(chart.posToIdx(offsetX)));
    const observer = new ResizeObserver(() => chart.setSize({ width: element.clientWidth, height }));
    observer.observe(element);
    plot.current = chart;
    return () => {
      observer.disconnect();
      chart.destroy();
    };
  }, [shape, theme]);
  useEffect(() => plot.current?.setData(data));

  return (
    <figure className="chart">
      <div ref={host} role="img" aria-label={label} style={{ height }} />
      {typeof hovered === "number" && hovered < data[0].length && (
        <HoveredValues
          labels={[x, ...legend].map((entry) => entry.label)}
          values={[data[0][hovered], ...props.valuesAt(hovered)]}
        />
      )}
      {legend.length > 1 && (
        <ul className="chart-legend">
          {legend.map((entry) => (
            <li key={entry.label}>
              <span
                style={{ borderTop: `${entry.filled ? 9 : 2}px ${entry.dashed ? "dashed" : "solid"} ${entry.colour}` }}
              />
              {entry.label}
            </li>
          ))}
        </ul>
      )}
    </figure>
  );
}

const FONT = '11px "Inter Variable", system-ui, sans-serif';

function options(
  props: () => ChartProps,
  theme: ChartTheme,
  onHover: (index?: number | null) => void,
): Omit<uPlot.Options, "width" | "height"> {
  const axis = (name: "x" | "y"): uPlot.Axis => ({
    label: props()[name].label,
    values: (_, ticks) => ticks.map((tick) => (tick === null ? "" : (props()[name].format ?? formatPlain)(tick))),
    stroke: theme.text,
    grid: { stroke: theme.grid, width: 1 },
    ticks: { show: false },
    font: FONT,
    labelFont: FONT,
    labelSize: 16,
    gap: 4,
  });
  const { x, y, series, bands, ticks } = props();
  const chosenTicks = ticks && { splits: () => [...(props().ticks ?? [])], filter: (_: uPlot, all: number[]) => all };
  return {
    series: [{}, ...series],
    bands,
    legend: { show: false },
    cursor: { y: false, points: { show: false }, drag: { x: false, y: false } },
    padding: [14, 12, 0, 0],
    axes: [
      { ...axis("x"), size: 20, space: 44, ...chosenTicks },
      { ...axis("y"), size: 42, space: 26 },
    ],
    scales: {
      x: { time: false, distr: x.log ? 3 : 1, range: (_, low, high) => [...(props().x.range ?? widened(low, high))] },
      y: {
        distr: y.log ? 3 : 1,
        range: (_, low, high) => {
          const given = props().y.range;
          if (given) return [...given];
          if (low === null) return [y.log ? 0.1 : 0, 1];
          return y.log ? uPlot.rangeLog(low, high, 10, false) : uPlot.rangeNum(low, high, 0.1, true);
        },
      },
    },
    hooks: {
      setCursor: [(chart) => onHover(chart.cursor.idx)],
      draw: [(chart) => drawMarks(chart, props().marks ?? [], theme)],
    },
  };
}

/** One point alone still needs an axis. */
function widened(low: number, high: number): [number, number] {
  return low === high ? [low - Math.abs(low) / 2, high + (Math.abs(high) / 2 || 1)] : [low, high];
}

function drawMarks(chart: uPlot, marks: readonly Mark[], theme: ChartTheme): void {
  const { ctx, bbox } = chart;
  const ratio = uPlot.pxRatio;
  ctx.save();
  ctx.strokeStyle = ctx.fillStyle = theme.text;
  ctx.lineWidth = ratio;
  ctx.setLineDash([3 * ratio, 3 * ratio]);
  ctx.font = FONT.replace("11", String(11 * ratio));
  ctx.textBaseline = "bottom";
  for (const [index, mark] of marks.entries()) {
    const x = Math.round(chart.valToPos(mark.x, "x", true)) + 0.5;
    if (!(x >= bbox.left && x <= bbox.left + bbox.width + 1)) continue;
    ctx.beginPath();
    ctx.moveTo(x, bbox.top);
    ctx.lineTo(x, bbox.top + bbox.height);
    ctx.stroke();
    // A pair's labels lean apart, so that they stay legible when the rules are close.
    ctx.textAlign = marks.length === 2 ? (index === 0 ? "right" : "left") : "center";
    ctx.fillText(mark.label, x, bbox.top - ratio);
  }
  ctx.restore();
}
