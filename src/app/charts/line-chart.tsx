// Lines, with gaps and bands.
import type uPlot from "uplot";
import { type Axis, Chart, type Mark } from "./chart.tsx";
import { type ChartColour, colourOf, useChartTheme } from "./theme.ts";

/** Null and NaN are gaps. */
type SeriesValues = ArrayLike<number | null>;

export interface ChartLine {
  readonly label: string;
  readonly values: SeriesValues;
  /** With `high`, a band around the line. */
  readonly low?: SeriesValues;
  readonly high?: SeriesValues;
  readonly colour?: ChartColour;
  readonly dashed?: boolean;
  readonly points?: boolean;
}

interface LineChartProps {
  readonly label: string;
  /** Its values rise. */
  readonly x: Axis & { readonly values: ArrayLike<number> };
  readonly y: Axis;
  readonly lines: readonly ChartLine[];
  readonly marks?: readonly Mark[];
  readonly height?: number;
  onPick?(index: number): void;
}

const MOST_TICKS = 8;
const withGaps = (values: SeriesValues) => Array.from(values, (value) => (Number.isFinite(value) ? value : null));

export function LineChart({ lines, ...frame }: LineChartProps) {
  const theme = useChartTheme();
  const xs = Array.from(frame.x.values);
  const data: [number[], ...(number | null)[][]] = [xs];
  const series: uPlot.Series[] = [];
  const bands: uPlot.Band[] = [];
  const legend = lines.map((line, index) => ({
    label: line.label,
    dashed: line.dashed,
    colour: colourOf(theme, line.colour ?? index),
  }));
  for (const [index, { values, low, high, dashed, points }] of lines.entries()) {
    const { colour } = legend[index];
    data.push(withGaps(values));
    series.push({
      stroke: colour,
      width: 1.75,
      dash: dashed ? [5, 4] : undefined,
      points: { show: (chart) => points === true || chart.data[0].length === 1, size: 5, fill: colour },
    });
    if (!low || !high) continue;
    data.push(withGaps(high), withGaps(low));
    series.push(...[high, low].map(() => ({ stroke: "transparent", points: { show: false } })));
    bands.push({ series: [series.length - 1, series.length], fill: `${colour}33` });
  }
  const ticks = frame.x.log && xs.length <= MOST_TICKS ? xs : undefined;
  return (
    <Chart
      {...frame}
      data={data}
      series={series}
      bands={bands}
      legend={legend}
      ticks={ticks}
      valuesAt={(index) => lines.map(({ values }) => values[index])}
    />
  );
}
