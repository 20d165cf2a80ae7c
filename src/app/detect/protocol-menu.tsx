// The protocol that scores are made under: the menu that sets it, and the sentence that goes with every score.
import { SlidersHorizontal } from "lucide-react";
import type { ReactNode } from "react";
import { shallow } from "zustand/shallow";
import { CROPS } from "../../core/crops.ts";
import {
  ALIGNMENTS,
  DEFAULT_PROTOCOL,
  describeProtocol,
  PRESETS,
  type PresetName,
  type Protocol,
  plainProtocol,
} from "../../core/protocol.ts";
import { alignmentFor, DEFAULT_THRESHOLDS, modelPlan } from "../../pipeline/plan.ts";
import { Checkbox, NumberField, optionsFrom, Select } from "../controls/fields.tsx";
import { Popover } from "../controls/overlays.tsx";
import { useInspection } from "../state/inspection.ts";
import { changePlan, setAlignment, setOptions, useWanted } from "../state/wanted.ts";

const PRESET_NAMES = Object.keys(PRESETS) as PresetName[];

function changeProtocol(change: Partial<Protocol>): void {
  changePlan(({ protocol }) => ({ protocol: { ...protocol, ...change } }));
}

function applyPreset(name: PresetName | undefined): void {
  const preset = name && PRESETS[name];
  changeProtocol(preset?.protocol ?? DEFAULT_PROTOCOL);
  if (preset) setOptions({ role: "truth" }, { source: preset.truthSource });
  for (const model of useWanted.getState().files.set.models) setAlignment(model, preset?.align ?? "none");
}

export function ProtocolMenu() {
  const { plan, model } = useInspection();
  const { protocol } = plan;
  const { align = "none" } = modelPlan(plan, model);
  const preset = PRESET_NAMES.find(
    (name) => PRESETS[name].align === align && shallow(PRESETS[name].protocol, plainProtocol(protocol)),
  );
  const isDefault = align === "none" && shallow(plainProtocol(protocol), DEFAULT_PROTOCOL);
  const presets = [
    ...(preset || isDefault ? [] : [{ value: "custom" as const, label: "custom" }]),
    { value: undefined, label: "default" },
    ...PRESET_NAMES.map((value) => ({ value, label: PRESETS[value].label })),
  ];
  const trigger = (
    <>
      <SlidersHorizontal /> Protocol
    </>
  );
  return (
    <Popover trigger={trigger}>
      <div className="stack protocol-menu">
        <Select<PresetName | "custom" | undefined>
          label="Preset"
          value={preset ?? (isDefault ? undefined : "custom")}
          options={presets}
          onChange={(name) => name !== "custom" && applyPreset(name)}
        />
        <Select
          label="Crop"
          value={protocol.crop}
          options={optionsFrom(CROPS)}
          onChange={(crop) => changeProtocol({ crop })}
        />
        <NumberField
          label="Nearest truth"
          unit="m"
          value={protocol.minDepth}
          min={1e-6}
          max={protocol.maxDepth}
          onChange={(minDepth) => changeProtocol({ minDepth })}
        />
        <NumberField
          label="Farthest truth"
          unit="m"
          value={protocol.maxDepth}
          min={protocol.minDepth}
          onChange={(maxDepth) => changeProtocol({ maxDepth })}
        />
        <Select
          label="Alignment"
          value={align}
          options={optionsFrom(ALIGNMENTS)}
          onChange={(chosen) => setAlignment(model, chosen)}
        />
        <p className="hint">
          An alignment fits each frame to its own truth before it is scored, and is this model's own. The detector never
          sees the truth.
        </p>
        <BandFields />
        <TooFarFields />
        <ShapeMetricsChoice />
      </div>
    </Popover>
  );
}

export function ShapeMetricsChoice() {
  const metrics = useWanted(({ plan }) => plan.protocol.metrics);
  return (
    <Checkbox
      label="Sharpness and 3D shape"
      value={metrics === "all"}
      onChange={(on) => changeProtocol({ metrics: on ? "all" : undefined })}
    />
  );
}

export function MaskChoice() {
  const side = useWanted(({ plan }) => plan.protocol.mask);
  const hasMasks = useWanted(({ files }) => files.set.frames.some(({ mask }) => mask));
  if (!side && !hasMasks) return null;
  return (
    <Select<Protocol["mask"]>
      label="Score"
      value={side}
      options={[
        { value: undefined, label: "the whole frame" },
        ...optionsFrom({ inside: "inside the mask", outside: "outside the mask" }),
      ]}
      onChange={(mask) => changeProtocol({ mask })}
    />
  );
}

function BandFields() {
  const { between, maxDepth } = useWanted(({ plan }) => plan.protocol);
  const [near, far] = between ?? [0, maxDepth];
  const change = (from: number, to: number) =>
    changeProtocol({ between: from < to && (from > 0 || to < maxDepth) ? [from, to] : undefined });
  return (
    <>
      <NumberField
        label="Score only from"
        unit="m"
        value={near > 0 ? near : undefined}
        min={0}
        max={far}
        onChange={(from) => change(from, far)}
        onClear={() => change(0, far)}
      />
      <NumberField
        label="Score only up to"
        unit="m"
        value={far < maxDepth ? far : undefined}
        min={near}
        onChange={(to) => change(near, to)}
        onClear={() => change(near, maxDepth)}
      />
    </>
  );
}

function TooFarFields() {
  const tooFar = useWanted(({ plan }) => plan.protocol.tooFar);
  return (
    <>
      <NumberField
        label="Share too far within"
        unit="m"
        value={tooFar?.within}
        min={1e-6}
        onChange={(within) => changeProtocol({ tooFar: { within, by: tooFar?.by ?? DEFAULT_THRESHOLDS.metres } })}
        onClear={() => changeProtocol({ tooFar: undefined })}
      />
      {tooFar && (
        <NumberField
          label="By more than"
          unit="m"
          value={tooFar.by}
          min={0}
          onChange={(by) => changeProtocol({ tooFar: { ...tooFar, by } })}
        />
      )}
    </>
  );
}

/** `ofVerdict` is for scores of what the verdict judged, which may be the shape alone. */
export function ProtocolLine({ children, ofVerdict }: { children?: ReactNode; ofVerdict?: boolean }) {
  const { prediction, plan, threshold } = useInspection();
  const align = prediction && alignmentFor(prediction, plan, ofVerdict && threshold.unit === "percent");
  return (
    <p className="hint">
      {align && describeProtocol(plan.protocol, align)}.{children}
    </p>
  );
}
