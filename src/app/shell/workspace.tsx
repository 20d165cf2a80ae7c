// The page with files open: their strip, the table of frames, the panes, the side panel and the status bar.
import { JobProgress } from "../controls/blocks.tsx";
import { lazyPart } from "../controls/lazy-part.tsx";
import { Tabs } from "../controls/tabs.tsx";
import { CorrectPanel } from "../correct/correct-panel.tsx";
import { DetectPanel } from "../detect/detect-panel.tsx";
import { FileStrip } from "../loading/file-strip.tsx";
import { Notices } from "../loading/notices.tsx";
import { useRanking } from "../models/ranking-work.ts";
import { CursorReadout } from "../panes/cursor-readout.tsx";
import { useSetDetections, useSetScores } from "../sets/set-results.ts";
import { useInspection } from "../state/inspection.ts";
import { useView } from "../state/view.ts";
import { useFlicker } from "../steady/flicker-work.ts";
import { Stage } from "./stage.tsx";

const FrameTable = lazyPart(async () => (await import("../sets/frame-table.tsx")).FrameTable);

const CalibratePanel = lazyPart(async () => (await import("../calibrate/calibrate-panel.tsx")).CalibratePanel);

const SteadyPanel = lazyPart(async () => (await import("../steady/steady-panel.tsx")).SteadyPanel);

const PANELS = [
  { value: "detect", label: "Detect", Panel: DetectPanel },
  { value: "correct", label: "Correct", Panel: CorrectPanel },
  { value: "calibrate", label: "Calibrate", Panel: CalibratePanel },
  { value: "steady", label: "Steady", Panel: SteadyPanel },
] as const;

export function Workspace() {
  const frames = useInspection().files.set.frames.length;
  return (
    <>
      <SetWork />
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
        <div className="row running-jobs">
          <JobProgress patient />
        </div>
      </footer>
    </>
  );
}

function SidePanel() {
  const chosen = useView((view) => view.panel);
  const { sample, set } = useInspection().files;
  const offered = PANELS.filter(({ value }) => value !== "steady" || set.frames.length > 1);
  const { Panel, value } = offered.find((panel) => panel.value === chosen) ?? PANELS[0];
  return (
    <aside className="side-panel" aria-label="Tools">
      <Tabs label="Tools" value={value} options={offered} onChange={(panel) => useView.setState({ panel })}>
        <Panel />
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

/** Work is cancelled when nothing watches it, and that on the whole set goes on whichever panel is open. */
function SetWork() {
  useSetScores({ start: true });
  useSetDetections();
  useRanking();
  useFlicker();
  return null;
}
