import { lazy, Suspense } from "react";
import { Tabs } from "../controls/tabs.tsx";
import { ModelSwitch } from "../panes/model-switch.tsx";
import { Panes } from "../panes/panes.tsx";
import { useApp } from "../store/state.ts";
import { useSetSettings } from "./listing.ts";
import "./stage.css";

const SetViews = lazy(async () => ({ default: (await import("./views/set-views.tsx")).SetViews }));

const TABS = [
  { value: "frame", label: "This frame" },
  { value: "set", label: "Whole set" },
] as const;

/** The middle of the page: the frame on show, or the figures of the whole set. */
export function Stage() {
  const isSet = useApp((state) => state.set.frames.length > 1);
  const tab = useSetSettings((settings) => settings.tab);
  return (
    <div className="stage">
      {isSet ? (
        <Tabs label="View" value={tab} options={TABS} onChange={(to) => useSetSettings.setState({ tab: to })}>
          <Suspense>{tab === "frame" ? <Panes /> : <SetViews />}</Suspense>
        </Tabs>
      ) : (
        <div className="tab-panel">
          <Panes />
        </div>
      )}
      <ModelSwitch />
    </div>
  );
}
