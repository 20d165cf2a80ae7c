// Labelled inputs: lists, sliders, numbers and checkboxes.
import { type ReactNode, useId, useRef, useState } from "react";

interface FieldProps<T> {
  label: string;
  /** The label is then for screen readers only. */
  hideLabel?: boolean;
  disabled?: boolean;
  value: T;
  onChange(value: T): void;
}

function Field(props: { label: string; hideLabel?: boolean; children(id: string): ReactNode }) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id} className={props.hideLabel ? "visually-hidden" : undefined}>
        {props.label}
      </label>
      {props.children(id)}
    </div>
  );
}

export interface Option<T> {
  readonly value: T;
  readonly label: string;
}

export function optionsFrom<T extends string>(labels: Readonly<Record<T, string>>): Option<T>[] {
  return (Object.entries(labels) as [T, string][]).map(([value, label]) => ({ value, label }));
}

/** Values may be of any type; they are compared by identity. */
export function Select<T>({ value, options, onChange, ...field }: FieldProps<T> & { options: readonly Option<T>[] }) {
  // After a choice with the pointer, the arrow keys must step through the frames and not change that choice.
  const byKeys = useRef(false);
  return (
    <Field {...field}>
      {(id) => (
        <select
          id={id}
          className="input"
          disabled={field.disabled}
          value={options.findIndex((option) => option.value === value)}
          onKeyDown={() => {
            byKeys.current = true;
          }}
          onPointerDown={({ currentTarget: list }) => {
            byKeys.current = false;
            // A list that is closed with no new choice keeps the focus, and `usePageKeys` then goes by this mark.
            list.toggleAttribute("data-pointed", true);
          }}
          onBlur={({ currentTarget: list }) => list.removeAttribute("data-pointed")}
          onChange={({ currentTarget: list }) => {
            if (!byKeys.current) list.blur();
            onChange(options[list.selectedIndex].value);
          }}
        >
          {options.map((option, index) => (
            <option key={String(option.value)} value={index}>
              {option.label}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

interface NumberLimits {
  min?: number;
  max?: number;
  step?: number;
}

interface SliderProps extends FieldProps<number>, Required<NumberLimits> {
  /** Shows the value beside the slider. */
  format?(value: number): string;
  /** The value as a screen reader says it, where it is not shown. */
  valueText?: string;
}

export function Slider({ value, onChange, format, valueText, min, max, step, ...field }: SliderProps) {
  return (
    <Field {...field}>
      {(id) => (
        <>
          <input
            id={id}
            type="range"
            {...{ min, max, step, value }}
            disabled={field.disabled}
            aria-valuetext={valueText ?? format?.(value)}
            onChange={(event) => onChange(event.currentTarget.valueAsNumber)}
          />
          {format && <output aria-hidden="true">{format(value)}</output>}
        </>
      )}
    </Field>
  );
}

interface NumberFieldProps extends Omit<FieldProps<number>, "value">, NumberLimits {
  value: number | undefined;
  unit?: string;
  placeholder?: string;
  /** For a field that the user has just asked for. */
  autoFocus?: boolean;
  /** Allows an empty field. */
  onClear?(): void;
}

/** How long typing must pause before a number counts. */
const TYPING_MS = 400;

/**
 * Reports a number within range on Enter, on leaving or after a pause, so that "13.28" is not taken for 1 or 13.
 * If a slow hand's "50" has counted and its "500" is refused, the value from before the "50" comes back.
 */
export function NumberField(props: NumberFieldProps) {
  const { value, onChange, onClear, unit, placeholder, autoFocus, min, max, step, ...field } = props;
  const [draft, setDraft] = useState<{ text: string; valid: boolean }>();
  const pending = useRef<{ timer: ReturnType<typeof setTimeout>; report(): void }>(undefined);
  const counted = useRef<{ text: string; before: number | undefined }>(undefined);
  const settle = () => {
    const typed = pending.current;
    pending.current = undefined;
    clearTimeout(typed?.timer);
    typed?.report();
  };
  const edit = ({ value: text, valueAsNumber, validity }: HTMLInputElement) => {
    const cleared = text === "" && !validity.badInput && onClear !== undefined;
    const inRange = Number.isFinite(valueAsNumber) && !validity.rangeUnderflow && !validity.rangeOverflow;
    setDraft({ text, valid: cleared || inRange });
    clearTimeout(pending.current?.timer);
    const report = () => {
      const start = counted.current && text.startsWith(counted.current.text) ? counted.current : undefined;
      counted.current = inRange ? { text, before: start ? start.before : value } : undefined;
      const number = inRange ? valueAsNumber : start?.before;
      if (number !== undefined) onChange(number);
      else if (cleared || start) onClear?.();
    };
    pending.current = { report, timer: setTimeout(settle, TYPING_MS) };
  };
  return (
    <Field {...field}>
      {(id) => (
        <span className="row">
          <input
            id={id}
            type="number"
            className="input"
            {...{ min, max, placeholder, autoFocus }}
            step={step ?? "any"}
            disabled={field.disabled}
            value={draft?.text ?? (value === undefined ? "" : Number(value.toPrecision(6)))}
            aria-invalid={draft?.valid === false}
            onChange={(event) => edit(event.currentTarget)}
            onKeyDown={({ key }) => key === "Enter" && settle()}
            onBlur={() => {
              settle();
              counted.current = undefined;
              setDraft(undefined);
            }}
          />
          {unit && <span className="muted">{unit}</span>}
        </span>
      )}
    </Field>
  );
}

export function Checkbox({ label, value, onChange, disabled }: Omit<FieldProps<boolean>, "hideLabel">) {
  return (
    <label className="checkbox">
      <input
        type="checkbox"
        checked={value}
        disabled={disabled}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      {label}
    </label>
  );
}

export function TextField({ value, onChange, placeholder, ...field }: FieldProps<string> & { placeholder?: string }) {
  return (
    <Field {...field}>
      {(id) => (
        <input
          {...{ id, value, placeholder }}
          className="input"
          spellCheck={false}
          onChange={(event) => onChange(event.currentTarget.value)}
        />
      )}
    </Field>
  );
}
