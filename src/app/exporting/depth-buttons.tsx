// The buttons that save a depth map in each format, with its size and the unit of its PNG.
import { Download } from "lucide-react";
import { useState } from "react";
import { MAP_FORMATS, type MapFormat } from "../../export/map-formats.ts";
import { Button } from "../controls/buttons.tsx";
import { NumberField } from "../controls/fields.tsx";
import { useInspection } from "../state/inspection.ts";
import type { DepthJob } from "../workers/map-tasks.ts";
import { depthExport, FORMAT_LABELS } from "./depth-file.ts";
import { EnlargeField } from "./enlarging.tsx";
import { save } from "./export.ts";

/** `label` starts each button's name. With no job, nothing can be saved yet. */
export function DepthButtons({ job, label }: { job?: DepthJob; label: string }) {
  const inspection = useInspection();
  const [unit, setUnit] = useState<number>();
  const saveAs = (format: MapFormat) =>
    job && save(depthExport(inspection, job, format, job.inMetres ? unit : undefined));
  return (
    <>
      <EnlargeField />
      <div className="button-grid">
        {MAP_FORMATS.map((format) => (
          <Button
            key={format}
            aria-label={`${label} as ${FORMAT_LABELS[format]}`}
            disabled={!job}
            onClick={() => saveAs(format)}
          >
            <Download /> {FORMAT_LABELS[format]}
          </Button>
        ))}
      </div>
      {job?.inMetres && (
        <NumberField
          label="PNG values per metre"
          value={unit}
          min={1e-9}
          placeholder="auto"
          onChange={setUnit}
          onClear={() => setUnit(undefined)}
        />
      )}
    </>
  );
}
