import { NumberField } from "../controls/fields.tsx";
import { useCalibrate } from "./calibrate-store.ts";
import type { Setup } from "./setup.ts";

export function ConfidenceField({ setup: { confidenceRange, request } }: { setup: Setup }) {
  if (!confidenceRange) return null;
  const [least, greatest] = confidenceRange.map((end) => Number(end.toPrecision(3)));
  return (
    <>
      <NumberField
        label="Minimum confidence"
        value={request.rule.minConfidence}
        onChange={(minConfidence) => useCalibrate.setState({ minConfidence })}
      />
      <p className="hint">
        This frame's confidence runs from {least} to {greatest}.
      </p>
    </>
  );
}
