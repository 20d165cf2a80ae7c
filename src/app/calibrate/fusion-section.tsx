// Fills a sensor's gaps from the prediction, and says where each pixel came from.
import { describeCalibration } from "../../core/fit/calibration.ts";
import type { FusedFrame } from "../../pipeline/fuse.ts";
import { DEFAULT_FITTING, modelPlan } from "../../pipeline/plan.ts";
import { JobProgress, Note, Section } from "../controls/blocks.tsx";
import { Button } from "../controls/buttons.tsx";
import { Checkbox } from "../controls/fields.tsx";
import { formatShare } from "../controls/format.ts";
import { DepthButtons } from "../exporting/depth-buttons.tsx";
import { save, withModelName } from "../exporting/export.ts";
import { safeName } from "../exporting/files.ts";
import { ConfidenceField } from "../measuring/confidence-field.tsx";
import { showLayer } from "../state/view.ts";
import { setFitting, useWanted } from "../state/wanted.ts";
import { frameWorker } from "../workers/clients.ts";
import { useFusion } from "./fusion.ts";
import type { Setup } from "./setup.ts";

function toggle(fusing: boolean): void {
  useWanted.setState({ fusing });
  if (fusing) showLayer("fusion-source");
}

export function FusionSection({ setup }: { setup: Setup }) {
  const fusing = useWanted((wanted) => wanted.fusing);
  const fused = useFusion();
  return (
    <Section title="Sensor fusion">
      <Checkbox label="Fill the sensor's gaps" value={fusing} onChange={toggle} />
      {fusing && (
        <>
          <ConfidenceField />
          <Checkbox
            label="Blend into each gap's rim"
            value={setup.job.fitting.blend ?? DEFAULT_FITTING.blend}
            onChange={(blend) => setFitting({ blend })}
          />
          {fused &&
            ("problem" in fused ? (
              <Note tone="warning">{fused.problem}</Note>
            ) : (
              <Sources fused={fused} setup={setup} />
            ))}
          <JobProgress kind="fusion" />
        </>
      )}
    </Section>
  );
}

function Sources({ fused, setup: { frame, inspection } }: { fused: FusedFrame; setup: Setup }) {
  const { counts, calibration, fusion, borrowedFit } = fused;
  const { kept, filled, missing, outOfRange } = counts;
  const share = (count: number) => formatShare(count / (kept + filled + missing), 1);
  const stem = withModelName(inspection, safeName(frame.name));
  const saveSources = () =>
    fusion &&
    save({
      label: "Sources",
      file: `${stem}-fused.source.png`,
      make: ({ signal }) => frameWorker.sourcesPng(signal, fusion),
    });
  const fitted = borrowedFit ? "a fit to the whole set, since this frame gives none" : "a fit to this frame's sensor";
  return (
    <>
      <dl className="figures" aria-label="Where the pixels came from">
        {Object.entries({ Sensor: kept, Prediction: filled, Missing: missing }).map(([label, count]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{share(count)}</dd>
          </div>
        ))}
      </dl>
      <p className="hint">
        Filled with {describeCalibration(calibration)},{" "}
        {modelPlan(inspection.plan, inspection.model).calibration ? "as set above" : fitted}.
        {outOfRange > 0 && ` It pushes ${share(outOfRange)} out of range, and those stay missing.`}
      </p>
      <div className="button-grid">
        <Button onClick={() => showLayer("fused")}>Show the depth</Button>
        <Button onClick={() => showLayer("fusion-source")}>Show the sources</Button>
        <Button onClick={saveSources}>Save the sources</Button>
      </div>
      <DepthButtons
        job={fusion && { frame, model: inspection.model, plan: inspection.plan, fused: fusion.depth, inMetres: true }}
        label="Save the filled depth"
      />
    </>
  );
}
