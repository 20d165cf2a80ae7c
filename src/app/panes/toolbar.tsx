// The tools above the panes.
import { Hand, Keyboard, Lock, LockOpen, Scan, Slash, SquareDashed } from "lucide-react";
import { Button, IconButton } from "../controls/buttons.tsx";
import { Select, Slider } from "../controls/fields.tsx";
import { formatShare } from "../controls/format.ts";
import { Popover } from "../controls/overlays.tsx";
import { fitToPanes, type Tool, useView } from "../state/view.ts";
import type { Look } from "./content.ts";
import { KEYS_HELP_ID } from "./surface.tsx";
import "./toolbar.css";

const ERROR_UNITS = [
  { value: "metres", label: "Error in metres" },
  { value: "percent", label: "Error in percent" },
] as const;

const KEYS = [
  ["Drag, wheel", "Pan and zoom; in 3D, turn (with Shift, slide); in Relit, move the light"],
  ["Shift + arrows", "Move the cursor; in 3D, turn"],
  ["+  −  0", "Zoom in, zoom out, fit"],
  ["Enter", "Pick a point, or an end of the line or rectangle"],
  ["Arrows", "Previous and next frame"],
  ["1 to 9", "Flip between models"],
];

export function Toolbar({ look }: { look: Look }) {
  const tool = useView((state) => state.tool);
  const locked = useView((view) => Object.keys(view.locked).length > 0);
  const { maps, ranges } = look;
  const onlyPercent = maps.threshold.unit === "percent" && !maps.truth;
  const toolProps = (name: Tool) => ({
    "aria-pressed": tool === name,
    onClick: () => useView.setState({ tool: tool === name ? "pan" : name, span: undefined }),
  });
  const { values, ...inUnits } = ranges;
  const toggleLock = () =>
    useView.setState({ locked: locked ? {} : maps.model?.inMetres === false ? ranges : inUnits });
  return (
    <div className="pane-toolbar">
      <div className="tools">
        <IconButton label="Pan" icon={Hand} {...toolProps("pan")} />
        <IconButton label="Line profile" icon={Slash} {...toolProps("line")} />
        <IconButton label="Metrics in a rectangle" icon={SquareDashed} {...toolProps("rectangle")} />
        <IconButton label="Fit to the pane" icon={Scan} onClick={fitToPanes} />
      </div>
      <Slider
        label="Opacity"
        min={0}
        max={1}
        step={0.05}
        format={formatShare}
        value={look.opacity}
        onChange={(opacity) => useView.setState({ opacity })}
      />
      <span className="grow" />
      <Select
        label="Unit of error"
        hideLabel
        options={ERROR_UNITS}
        disabled={onlyPercent}
        value={onlyPercent ? "percent" : look.errorUnit}
        onChange={(errorUnit) =>
          useView.setState(({ errorUnits }) => ({
            errorUnits: { ...errorUnits, [maps.threshold.unit]: errorUnit },
          }))
        }
      />
      <Button look="quiet" aria-pressed={locked} title="Keep the colour ranges for every frame" onClick={toggleLock}>
        {locked ? <Lock /> : <LockOpen />}
        <span className="optional">Lock ranges</span>
      </Button>
      <Popover trigger={<Keyboard />} label="Keys" describes>
        <dl id={KEYS_HELP_ID} className="keys">
          {KEYS.map(([keys, effect]) => (
            <div key={keys}>
              <dt>{keys}</dt>
              <dd className="muted">{effect}</dd>
            </div>
          ))}
        </dl>
      </Popover>
    </div>
  );
}
