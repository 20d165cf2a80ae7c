// The charts for parts of the page that are there from the start. Their library loads with the first that is shown.
import { lazyPart } from "../controls/lazy-part.tsx";

export const Histogram = lazyPart(async () => (await import("./histogram.tsx")).Histogram);
export const LineChart = lazyPart(async () => (await import("./line-chart.tsx")).LineChart);
