// Saves the frame's prediction in metres.
import { Section } from "../controls/blocks.tsx";
import { DepthButtons } from "../exporting/depth-buttons.tsx";
import { predictionJob } from "../exporting/depth-file.ts";
import { useInspection } from "../state/inspection.ts";

export function SaveSection() {
  const own = predictionJob(useInspection());
  const job = own?.inMetres ? own : undefined;
  const how = job?.alignment ? "laid over the measured depth" : "with α and β as they are set above";
  return (
    <Section title="Depth in metres">
      <DepthButtons job={job} label="Save the depth" />
      <p className="hint">
        {job
          ? `This frame's prediction, ${how}. Correct also mends its shape.`
          : "The prediction is not in metres yet. Fit α and β, or measure a distance."}
      </p>
    </Section>
  );
}
