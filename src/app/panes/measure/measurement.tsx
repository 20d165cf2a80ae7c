import type { Look } from "../content.ts";
import { type Tool, usePanes } from "../pane-store.ts";
import { LineProfile } from "./line-profile.tsx";
import { RegionMetrics } from "./region-metrics.tsx";

/** The strip under the panes while a line or a rectangle is drawn. Its height is fixed, so the pictures stay put. */
export function Measurement({ tool, look }: { tool: Exclude<Tool, "pan">; look: Look }) {
  const span = usePanes((state) => state.span);
  const Result = tool === "line" ? LineProfile : RegionMetrics;
  return (
    <section className={`measurement ${tool}`} aria-label={tool === "line" ? "Along the line" : "In the rectangle"}>
      {span ? <Result look={look} span={span} /> : <p className="pane-message">Drag a {tool} across a picture.</p>}
    </section>
  );
}
