import { lazy, Suspense, useEffect } from "react";
import { useApp } from "../store/state.ts";
import { usePageKeys } from "./keys.ts";
import { Pane } from "./pane.tsx";
import { showLayer, usePanes } from "./pane-store.ts";
import "./panes.css";
import { useShown } from "./shown.ts";
import { Toolbar } from "./toolbar.tsx";

const Measurement = lazy(async () => ({ default: (await import("./measure/measurement.tsx")).Measurement }));

export function Panes() {
  const shown = useShown();
  const enlarged = usePanes((state) => state.enlarged);
  const tool = usePanes((state) => state.tool);
  // α and β act on the depth, and it is there that they mark what they push out of range.
  const calibrating = useApp((state) => state.panel === "calibrate");
  useEffect(() => {
    if (!calibrating) return;
    showLayer("depth");
    return () => usePanes.setState(({ guest }) => ({ guest: guest?.layer === "depth" ? undefined : guest }));
  }, [calibrating]);
  usePageKeys(({ key }) => {
    if (key === "Escape")
      usePanes.setState(tool === "pan" ? { enlarged: undefined } : { tool: "pan", span: undefined });
    return false;
  });
  if (!shown) return <div className="panes" />;
  const all = shown.layers.flatMap((layer, pane) => (layer ? [{ layer, pane }] : []));
  const alone = all.filter(({ pane }) => pane === enlarged);
  return (
    <div className="panes">
      <Toolbar look={shown.look} />
      <div className="pane-grid">
        {(alone.length > 0 ? alone : all).map(({ layer, pane }) => (
          <Pane key={pane} pane={pane} layer={layer} shown={shown} />
        ))}
      </div>
      <Suspense>{tool !== "pan" && <Measurement tool={tool} look={shown.look} />}</Suspense>
    </div>
  );
}
