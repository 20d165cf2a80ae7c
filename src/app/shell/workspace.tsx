import { lazy, Suspense } from "react";
import { JobProgress } from "../controls/job-progress.tsx";
import { Tabs } from "../controls/tabs.tsx";
import { CorrectPanel } from "../correct/correct-panel.tsx";
import { DetectPanel } from "../detect/detect-panel.tsx";
import { FileStrip } from "../loading/file-strip.tsx";
import { Notices } from "../loading/notices.tsx";
import { CursorReadout } from "../panes/cursor-readout.tsx";
import { FrameTable } from "../sets/frame-table.tsx";
import { Stage } from "../sets/stage.tsx";
import { useJobs } from "../store/jobs.ts";
import { useApp } from "../store/state.ts";

const CalibratePanel = lazy(async () => ({
  default: (await import("../calibrate/calibrate-panel.tsx")).CalibratePanel,
}));

const PANELS = [
  { value: "detect", label: "Detect", Panel: DetectPanel },
  { value: "correct", label: "Correct", Panel: CorrectPanel },
  { value: "calibrate", label: "Calibrate", Panel: CalibratePanel },
] as const;

export default function Workspace() {
  const frames = useApp((state) => state.set.frames.length);
  return (
    <>
      <FileStrip />
      <Notices />
      <div className="workspace">
        {frames > 1 && (
          <nav className="workspace-frames" aria-label="Frames">
            <FrameTable />
          </nav>
        )}
        <main className="workspace-stage">
          {frames > 0 ? <Stage /> : <p className="muted no-frames">These files make no frame yet.</p>}
        </main>
        <SidePanel />
      </div>
      <footer className="status-bar">
        <div className="grow">
          <CursorReadout />
        </div>
        <RunningJobs />
      </footer>
    </>
  );
}

function SidePanel() {
  const chosen = useApp((state) => state.panel);
  const sample = useApp((state) => state.sample);
  const { Panel } = PANELS.find(({ value }) => value === chosen) ?? PANELS[0];
  return (
    <aside className="side-panel" aria-label="Tools">
      <Tabs label="Tools" value={chosen} options={PANELS} onChange={(panel) => useApp.setState({ panel })}>
        <Suspense>
          <Panel />
        </Suspense>
      </Tabs>
      {sample && (
        <details className="hint sample-credit" open>
          <summary>
            <strong>About “{sample.title}”</strong>
          </summary>
          {sample.credit}
        </details>
      )}
    </aside>
  );
}

function RunningJobs() {
  return (
    <div className="row running-jobs">
      {Object.keys(useJobs()).map((id) => (
        <JobProgress key={id} id={id} />
      ))}
    </div>
  );
}
