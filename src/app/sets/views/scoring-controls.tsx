// What the set's scores are of: the metrics, the part of each frame, and what the sensor does first.
import { SENSOR_USES } from "../../../export/means-table.ts";
import { type ModelPlan, modelPlan, withModel } from "../../../pipeline/plan.ts";
import { optionsFrom, Select } from "../../controls/fields.tsx";
import { MaskChoice, ProtocolMenu, ShapeMetricsChoice } from "../../detect/protocol-menu.tsx";
import { useInspection } from "../../state/inspection.ts";
import { changePlan } from "../../state/wanted.ts";
import { hasSensor, hasTruth } from "../set-results.ts";

export function ScoringControls() {
  const inspection = useInspection();
  const { plan, model, files } = inspection;
  const { sensor } = modelPlan(plan, model);
  const chooseUse = (use: ModelPlan["sensor"]) =>
    changePlan((own) => files.set.models.reduce((all, name) => withModel(all, name, { sensor: use }), own));
  return (
    <div className="row wraps scoring-controls">
      <ShapeMetricsChoice />
      <MaskChoice />
      {(sensor || (hasTruth(inspection) && hasSensor(inspection))) && (
        <Select<ModelPlan["sensor"]>
          label="Score the prediction"
          value={sensor}
          options={[{ value: undefined, label: "without the sensor" }, ...optionsFrom(SENSOR_USES)]}
          onChange={chooseUse}
        />
      )}
      <ProtocolMenu />
    </div>
  );
}
