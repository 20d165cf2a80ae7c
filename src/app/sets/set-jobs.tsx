// The buttons for the work on the whole set that is left to do. The status bar has its progress.
import { Button } from "../controls/buttons.tsx";
import { useInspection } from "../state/inspection.ts";
import { obtain } from "../state/results.ts";
import { detectionsWork, hasPhotos, hasTruth, scoresWork, useSetDetections, useSetScores } from "./set-results.ts";

export function ScoreAll() {
  const inspection = useInspection();
  const { whole, isPossible, isRunning } = useSetScores();
  if (!isPossible || whole) return null;
  return (
    <Button disabled={isRunning} onClick={() => obtain(scoresWork(inspection))}>
      {isRunning ? "Scoring…" : hasTruth(inspection) ? "Score all frames" : "Score against the sensor"}
    </Button>
  );
}

export function DetectAll() {
  const inspection = useInspection();
  const { done = 0, isPossible, isRunning } = useSetDetections();
  const left = inspection.files.set.frames.length - done;
  if (left === 0 || !inspection.hasNetwork || !hasPhotos(inspection)) return null;
  const label = done === 0 ? "Detect in all frames" : `Detect in the other ${left.toLocaleString("en")}`;
  return (
    <Button disabled={isRunning || !isPossible} onClick={() => obtain(detectionsWork(inspection))}>
      {isRunning ? `Detected ${done.toLocaleString("en")} so far…` : label}
    </Button>
  );
}
