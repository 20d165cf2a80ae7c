// The Export menu's first group: the map itself, in each format, and its mesh and normals.
import type { ReactNode } from "react";
import { MAP_FORMATS } from "../../export/map-formats.ts";
import { correctionJob, useCorrection } from "../correct/correction.ts";
import { cameraOf } from "../panes/frame-maps.ts";
import type { Shown } from "../panes/shown.ts";
import { useInspection } from "../state/inspection.ts";
import { useView } from "../state/view.ts";
import { depthExport, predictionJob, shapeExports } from "./depth-file.ts";
import { EnlargeField } from "./enlarging.tsx";
import type { Export } from "./export.ts";

/** As in the panes, the map is the correction's step while the Correct panel is open. */
export function MapExports({ shown: { look }, button }: { shown: Shown; button(entry: Export): ReactNode }) {
  const inspection = useInspection();
  const step = useCorrection()?.step;
  const { panel } = useView();
  const isCorrected = panel === "correct" && step && step.iteration > 0;
  const job = isCorrected ? correctionJob(inspection, step) : predictionJob(inspection);
  if (!job) return null;
  const title = `The ${isCorrected ? "corrected " : ""}map, in ${job.inMetres ? "metres" : "its own values"}`;
  return (
    <section aria-label={title}>
      <h2 className="hint">{title}</h2>
      <EnlargeField />
      {MAP_FORMATS.map((format) => button({ ...depthExport(inspection, job, format), label: "Save the depth" }))}
      {shapeExports(inspection, job, cameraOf(look.maps, look.fieldOfView)).map(button)}
    </section>
  );
}
