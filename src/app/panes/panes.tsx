// The grid of panes, with the toolbar above and the measurement below.
import { useEffect } from "react";
import { usePageKeys } from "../controls/keys.ts";
import { lazyPart } from "../controls/lazy-part.tsx";
import { useInspection } from "../state/inspection.ts";
import { showLayer, useView } from "../state/view.ts";
import { useHasTimeline } from "../steady/flicker-work.ts";
import { useMasksFirst } from "./first-verdict.ts";
import { Pane } from "./pane.tsx";
import "./panes.css";
import { useShown } from "./shown.ts";
import { Toolbar } from "./toolbar.tsx";

const Measurement = lazyPart(async () => (await import("./measurement.tsx")).Measurement);

const Timeline = lazyPart(async () => (await import("../steady/timeline.tsx")).Timeline);

export function Panes() {
  const shown = useShown();
  const masksFirst = useMasksFirst(shown);
  const hasTimeline = useHasTimeline();
  const { isPictured } = useInspection();
  const enlarged = useView((state) => state.enlarged);
  const tool = useView((state) => state.tool);
  // α and β act on the depth, and it is there that they mark what they push out of range.
  const calibrating = useView((state) => state.panel === "calibrate");
  useEffect(() => {
    if (!calibrating) return;
    showLayer("depth");
    return () => useView.setState(({ guest }) => ({ guest: guest === "depth" ? undefined : guest }));
  }, [calibrating]);
  usePageKeys(({ key }) => {
    if (key === "Escape") useView.setState(tool === "pan" ? { enlarged: undefined } : { tool: "pan", span: undefined });
    return false;
  });
  if (!shown) return <div className="panes" />;
  const all = shown.layers.flatMap((layer, pane) => (layer ? [{ layer, pane }] : []));
  const alone = all.filter(({ pane }) => pane === enlarged);
  return (
    <div className="panes">
      <Toolbar look={shown.look} />
      <div className="pane-grid" aria-busy={shown.isBehind}>
        {(alone.length > 0 ? alone : all).map(({ layer, pane }) =>
          masksFirst && layer !== "masks" ? (
            <div key={pane} className="pane" aria-busy />
          ) : (
            <Pane key={pane} pane={pane} layer={layer} shown={shown} sketches={masksFirst} />
          ),
        )}
      </div>
      {tool !== "pan" && <Measurement tool={tool} look={shown.look} />}
      {hasTimeline && <div className="timeline-place">{isPictured && <Timeline />}</div>}
    </div>
  );
}
