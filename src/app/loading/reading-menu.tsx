// The menu that says how one map's numbers are read. A change holds for its like in every frame.
import { ChevronDown } from "lucide-react";
import type { LoadedFrame, LoadedMap } from "../../dataset/loaded-frame.ts";
import { KIND_WORDS } from "../../dataset/meaning/interpret.ts";
import { SOURCES, type SourceName } from "../../dataset/meaning/sources.ts";
import {
  type Flip,
  type MapOptions,
  type Mask,
  optionsFor,
  type Placement,
  type Slot,
  type Turn,
} from "../../dataset/options.ts";
import { Checkbox, NumberField, type Option, optionsFrom, Select } from "../controls/fields.tsx";
import { Popover } from "../controls/overlays.tsx";
import { useInspection } from "../state/inspection.ts";
import { setOptions, useWanted } from "../state/wanted.ts";
import { MissingField } from "./missing-field.tsx";

const PLACEMENT_WORDS: Record<Placement, string> = {
  stretch: "stretched over it",
  letterbox: "with bars around it",
  crop: "on its middle only",
};
const TURN_WORDS: Record<Turn, string> = {
  0: "not at all",
  90: "90° clockwise",
  180: "180°",
  270: "90° anticlockwise",
  exif: "as the photo's EXIF tag says",
};
const FLIP_WORDS: Record<Flip, string> = {
  none: "not at all",
  vertical: "top to bottom",
  horizontal: "left to right",
  both: "both ways",
};
const SYNC_WORDS = {
  start: "they start together",
  end: "they end together",
  spread: "they cover the same time",
  "from-0": "by number, from 0",
  "from-1": "by number, from 1",
};
const MASK_WORDS: Record<Mask, string> = {
  valid: "marks the pixels to keep",
  invalid: "marks the pixels to leave out",
  none: "is not used",
};
const SOURCE_WORDS = Object.fromEntries(Object.entries(SOURCES).map(([name, { label }]) => [name, label])) as Record<
  SourceName,
  string
>;

function choices<T extends string>(unset: string, words: Record<T, string>): Option<T | undefined>[] {
  return [{ value: undefined, label: unset }, ...optionsFrom(words)];
}

function mapIn(loaded: LoadedFrame | undefined, { role, model }: Slot): LoadedMap | undefined {
  return role === "prediction" ? loaded?.predictions.find((map) => map.model === model) : loaded?.[role];
}

function summary({ role, reading, assumptions }: LoadedMap): string {
  if (role === "confidence") return "as stored";
  const isAssumed = assumptions.some(({ option }) => option === "unit" || option === "kind");
  const unit = reading.unit === 1 ? "metres" : `${Number(reading.unit.toPrecision(6))}/m`;
  const words = reading.kind === "metric" ? unit : KIND_WORDS[reading.kind];
  return isAssumed ? `${words}, assumed` : words;
}

export function ReadingMenu(slot: Slot & { path: string }) {
  const { loaded, threshold } = useInspection();
  const map = mapIn(loaded, slot);
  const allOptions = useWanted(({ plan }) => plan.options);
  const options = optionsFor(allOptions, slot);
  const bind = <K extends keyof MapOptions>(option: K) => ({
    value: options[option],
    onChange: (value: MapOptions[K]) => setOptions(slot, { [option]: value }),
  });
  const words = map ? summary(map) : "not read";
  const trigger = (
    <span className="row muted">
      {words} <ChevronDown />
    </span>
  );
  return (
    <Popover trigger={trigger} label={`How the ${slot.role} is read: ${words}`}>
      <div className="stack reading-menu">
        {map && (
          <p className="hint">
            {map.stored.width}×{map.stored.height}, {map.stored.type}.
            {map.assumptions.length > 0 && ` Assumed: ${map.assumptions.map(({ text }) => text).join("; ")}.`}
          </p>
        )}
        {map?.keys && map.keys.length > 1 && (
          <Select
            label="Array"
            {...bind("key")}
            value={map.reading.key}
            options={map.keys.map((key) => ({ value: key, label: key }))}
          />
        )}
        {slot.role !== "confidence" && (
          <>
            <Select label="Written by" {...bind("source")} options={choices("not named", SOURCE_WORDS)} />
            {slot.role === "prediction" && (
              <Select label="Kind" {...bind("kind")} options={choices("automatic", KIND_WORDS)} />
            )}
            <NumberField
              label="Stored values per metre"
              {...bind("unit")}
              min={1e-9}
              placeholder={map && String(map.reading.unit)}
              onClear={() => setOptions(slot, { unit: undefined })}
            />
            <MissingField {...bind("missing")} assumed={map?.reading.missing} />
          </>
        )}
        <Select label="On the photo" {...bind("placement")} options={choices("automatic", PLACEMENT_WORDS)} />
        <Select label="Turned" {...bind("turn")} options={choices("automatic", TURN_WORDS)} />
        <Select label="Flipped" {...bind("flip")} options={choices("automatic", FLIP_WORDS)} />
        {slot.role === "confidence" ? (
          <Checkbox label="Larger is worse" {...bind("reversed")} value={options.reversed ?? false} />
        ) : (
          <RareReadings role={slot.role} options={options} onChange={(change) => setOptions(slot, change)} />
        )}
        {slot.role === "prediction" && map && map.reading.kind !== "metric" && (
          <Checkbox
            label="Its values count from the top"
            value={map.reading.reversed ?? false}
            onChange={(reversed) => setOptions(slot, { kind: map.reading.kind, reversed })}
          />
        )}
        {slot.role === "prediction" && map?.reading.kind === "metric" && (
          <Checkbox
            label="Judge its shape only, in percent"
            {...bind("shapeOnly")}
            value={threshold.unit === "percent"}
          />
        )}
      </div>
    </Popover>
  );
}

/** The readings that a question offers when they fit better. An empty field leaves its question open. */
function RareReadings(props: { role: Slot["role"]; options: MapOptions; onChange(change: MapOptions): void }) {
  const { role, options, onChange } = props;
  const numeric = (option: "ray" | "disparity" | "offset") => ({
    value: typeof options[option] === "number" ? options[option] : undefined,
    onChange: (value: number) => onChange({ [option]: option === "offset" ? Math.round(value) : value }),
    onClear: () => onChange({ [option]: undefined }),
  });
  const planes = typeof options.zBuffer === "object" ? options.zBuffer : undefined;
  const plane = (end: 0 | 1) => ({
    value: planes?.[end],
    min: 1e-9,
    onChange(metres: number) {
      const [near, far] = planes ?? [0.1, 100];
      onChange({ zBuffer: end === 0 ? [metres, far] : [near, metres] });
    },
    onClear: () => onChange({ zBuffer: undefined }),
  });
  return (
    <details>
      <summary>Rarer readings</summary>
      <div className="stack">
        <Select
          label="Its mask, if it has one"
          value={options.mask}
          options={choices("automatic", MASK_WORDS)}
          onChange={(mask) => onChange({ mask })}
        />
        <Checkbox
          label="Distance along the rays of its camera"
          value={options.ray === "camera"}
          onChange={(on) => onChange({ ray: on ? "camera" : undefined })}
        />
        <NumberField label="Or of a view this wide, in degrees" {...numeric("ray")} min={1} max={179} />
        <Checkbox
          label="Its stack goes 1, 10, 11, 2"
          value={options.order === "text"}
          onChange={(on) => onChange({ order: on ? "text" : "natural" })}
        />
        <Select
          label="Beside a recording of another length"
          value={options.sync}
          options={choices("ask", SYNC_WORDS)}
          onChange={(sync) => onChange({ sync })}
        />
        {role !== "prediction" && (
          <>
            <NumberField label="Disparity: focal length × baseline" {...numeric("disparity")} min={1e-9} />
            <NumberField label="Z-buffer: metres at 0" {...plane(0)} />
            <NumberField label="Z-buffer: metres at 1" {...plane(1)} />
            <NumberField label="Belongs this many frames on" {...numeric("offset")} />
          </>
        )}
      </div>
    </details>
  );
}
