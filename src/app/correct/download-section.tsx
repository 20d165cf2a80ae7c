// Saves the correction's step on show, or the map as it is where nothing moved.
import type { CorrectionStep } from "../../verdict/types.ts";
import { Section } from "../controls/blocks.tsx";
import { DepthButtons } from "../exporting/depth-buttons.tsx";
import { predictionJob } from "../exporting/depth-file.ts";
import { useInspection } from "../state/inspection.ts";
import { correctionJob } from "./correction.ts";

export function DownloadSection({ step }: { step?: CorrectionStep }) {
  const inspection = useInspection();
  const job = step ? correctionJob(inspection, step) : predictionJob(inspection);
  return (
    <Section title={step ? "Download this step" : "Download the map"}>
      <DepthButtons job={job} label="Save the map" />
      <p className="hint">
        {job?.inMetres ? "In metres" : "In the prediction's own scale and direction, and the PNG from black to white"}.
        Export has its mesh and its normals.
      </p>
    </Section>
  );
}
