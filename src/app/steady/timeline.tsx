// The timeline under the panes: each frame's flicker, drift and expected error. A click goes to that frame.
import { useMemo } from "react";
import { LineChart } from "../charts/line-chart.tsx";
import { Button } from "../controls/buttons.tsx";
import { showFrame } from "../sets/listing.ts";
import { detectionsWork, useSetDetections } from "../sets/set-results.ts";
import { useInspection } from "../state/inspection.ts";
import { obtain } from "../state/results.ts";
import { useWanted } from "../state/wanted.ts";
import { flickerWork, useFlicker } from "./flicker-work.ts";
import "./timeline.css";

const HEIGHT = 116;
const wholeOnly = (value: number) => (Number.isInteger(value) ? String(value) : "");

export function Timeline() {
  const inspection = useInspection();
  const { frames } = inspection.files.set;
  const index = useWanted((wanted) => wanted.index);
  const flicker = useFlicker();
  const detections = useSetDetections();
  const [rows, detected] = [flicker.rows, detections.rows];
  const lines = useMemo(() => {
    const byIndex = new Map(rows?.map((row) => [row.index, row]));
    const percents = (valueAt: (index: number) => number | null | undefined) =>
      frames.map((_, i) => 100 * (valueAt(i) ?? Number.NaN));
    const measured = (key: "flicker" | "steadiedFlicker" | "drift") => percents((i) => byIndex.get(i)?.[key]);
    const expected = percents((i) => {
      const row = detected?.[i];
      return row && "flagged" in row ? row.predictedAbsRel : undefined;
    });
    return [
      { label: "Flicker", values: measured("flicker") },
      { label: "Once steadied", values: measured("steadiedFlicker") },
      { label: "Drift of scale", values: measured("drift") },
      { label: "Expected error", values: expected, colour: "neutral", dashed: true } as const,
    ];
  }, [frames, rows, detected]);
  const numbers = useMemo(() => frames.map((_, i) => i + 1), [frames]);
  // A bag's times count from 1970.
  const time = (frames[index]?.time ?? Number.NaN) - (frames[0]?.time ?? 0);
  return (
    <section className="timeline" aria-label="Timeline">
      <LineChart
        label="Flicker and expected error of each frame"
        x={{ label: "Frame", values: numbers, format: wholeOnly }}
        y={{ label: "%" }}
        lines={lines}
        marks={[{ x: index + 1, label: Number.isNaN(time) ? "" : `${time.toFixed(2)} s` }]}
        height={HEIGHT}
        onPick={showFrame}
      />
      <div className="row timeline-jobs">
        {flicker.isPossible && !flicker.clip && !flicker.isRunning && (
          <Button look="quiet" onClick={() => obtain(flickerWork(inspection))}>
            Add the flicker
          </Button>
        )}
        {detections.isPossible && !detections.whole && !detections.isRunning && (
          <Button look="quiet" onClick={() => obtain(detectionsWork(inspection))}>
            Add the expected error
          </Button>
        )}
      </div>
    </section>
  );
}
