import "./detect.css";
import { useFindings } from "../stages/findings.ts";
import { predictionOf } from "../store/selectors.ts";
import { useApp } from "../store/state.ts";
import { DetectorSection } from "./detector-section.tsx";
import { ErrorsSection } from "./errors-section.tsx";
import { ScoresSection } from "./scores-section.tsx";
import { ViewsSection } from "./views-section.tsx";

export function DetectPanel() {
  const { findings, stale } = useFindings();
  const hasPrediction = useApp((state) => predictionOf(state) !== undefined);
  return (
    <>
      <ErrorsSection findings={findings} stale={stale} />
      {hasPrediction && (
        <>
          <ScoresSection />
          <DetectorSection findings={findings} stale={stale} />
          <ViewsSection />
        </>
      )}
    </>
  );
}
