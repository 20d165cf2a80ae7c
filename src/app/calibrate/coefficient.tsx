import { useState } from "react";
import { NumberField, Slider } from "../controls/fields.tsx";

const STEPS = 400;

interface CoefficientProps {
  readonly label: string;
  readonly value: number;
  /** The slider's ends when it is centred on a value. */
  rangeAround(value: number): readonly [number, number];
  readonly least?: number;
  onChange(value: number): void;
}

/** A slider with a number field. The slider's ends move only when the value leaves them, and so never during a drag. */
export function Coefficient({ label, value, rangeAround, least, onChange }: CoefficientProps) {
  const [centre, setCentre] = useState(value);
  const [min, max] = rangeAround(centre).map((end) => Number(end.toPrecision(6)));
  if ((value < min || value > max) && value !== centre) setCentre(value);
  const step = 10 ** Math.round(Math.log10((max - min) / STEPS));
  return (
    <div className="coefficient">
      <Slider {...{ label, value, min, max, step, onChange }} />
      <NumberField
        label={`${label}, as a number`}
        hideLabel
        min={least}
        value={Number(value.toPrecision(5))}
        onChange={onChange}
      />
    </div>
  );
}
