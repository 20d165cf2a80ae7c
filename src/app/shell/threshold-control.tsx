import { useState } from "react";
import { describeThreshold } from "../../depth/error-classes.ts";
import { NumberField, Slider } from "../controls/fields.tsx";
import { setThreshold } from "../store/actions.ts";
import { useThreshold } from "../store/selectors.ts";

const SCALES = {
  metres: { step: 0.01, sliderMax: 1, min: 0.001, max: 100, symbol: "m" },
  percent: { step: 0.5, sliderMax: 50, min: 0.1, max: 99, symbol: "%" },
};

export function ThresholdControl() {
  const { value, unit } = useThreshold();
  const { step, sliderMax, min, max, symbol } = SCALES[unit];
  // A typed value beyond the slider's end stretches it, and it stays stretched while the thumb moves back.
  const [typed, setTyped] = useState({ unit, value });
  const type = (value: number) => {
    setTyped({ unit, value });
    setThreshold(value);
  };
  return (
    <div className="row threshold" title="An error smaller than this counts as correct">
      <Slider
        label="Threshold"
        {...{ value, step }}
        min={step}
        max={Math.max(sliderMax, value, typed.unit === unit ? typed.value : 0)}
        valueText={describeThreshold({ value, unit })}
        onChange={setThreshold}
      />
      <NumberField label={`t in ${unit}`} hideLabel {...{ value, min, max }} unit={symbol} onChange={type} />
    </div>
  );
}
