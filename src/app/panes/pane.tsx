// One pane: its layer's name and basis, its picture and its legend.
import { Maximize2, Minimize2 } from "lucide-react";
import { Name } from "../controls/blocks.tsx";
import { IconButton } from "../controls/buttons.tsx";
import { NumberField, Select } from "../controls/fields.tsx";
import { Popover } from "../controls/overlays.tsx";
import { chooseLayer, useView } from "../state/view.ts";
import { BASIS_LABELS, type Content } from "./content.ts";
import {
  CLOUD_COLOURS,
  type CloudColour,
  FIELD_OF_VIEW,
  LAYER_IDS,
  LAYER_TITLES,
  type LayerId,
} from "./layer-names.ts";
import { Legend } from "./legend.tsx";
import { PaneBody } from "./pane-body.tsx";
import type { Shown } from "./shown.ts";

interface PaneProps {
  readonly pane: number;
  readonly layer: LayerId;
  readonly shown: Shown;
  readonly sketches: boolean;
}

export function Pane({ pane, layer, shown, sketches }: PaneProps) {
  const enlarged = useView((state) => state.enlarged === pane);
  const content = shown.contents[layer];
  if (!content) return null;
  const options = LAYER_IDS.filter((id) => shown.contents[id]).map((id) => ({ value: id, label: LAYER_TITLES[id] }));
  return (
    <div className="pane">
      <div className="pane-head">
        <Select
          label={`Layer of pane ${pane + 1}`}
          hideLabel
          value={layer}
          options={options}
          onChange={(id) => chooseLayer(pane, id)}
        />
        {content.model && <Name>{content.model}</Name>}
        <span className="grow truncate hint" title={content.subject}>
          {content.subject}
        </span>
        {content.basis && (
          <span className={`basis ${content.basis}`}>
            <span className="optional">{BASIS_LABELS[content.basis][0]} </span>
            {BASIS_LABELS[content.basis][1]}
          </span>
        )}
        <IconButton
          label={enlarged ? "Show all panes" : `Enlarge pane ${pane + 1}`}
          icon={enlarged ? Minimize2 : Maximize2}
          onClick={() => useView.setState({ enlarged: enlarged ? undefined : pane })}
        />
      </div>
      <div className="pane-picture">
        <PaneBody
          pane={pane}
          title={LAYER_TITLES[layer]}
          content={content}
          image={shown.look.maps.size}
          sketches={sketches}
        />
        {content.usesLens && <SpaceControls shown={shown} content={content} />}
      </div>
      <div className="pane-foot">
        <Legend content={content} />
      </div>
    </div>
  );
}

const SURFACES = [
  { value: false, label: "Photo" },
  { value: true, label: "Plain grey" },
];

function SpaceControls({ shown: { look, contents }, content }: { shown: Shown; content: Content }) {
  const colours = (Object.keys(CLOUD_COLOURS) as CloudColour[]).filter((id) => contents[id]);
  return (
    <div className={content.cloud ? "space-controls of-cloud" : "space-controls"}>
      {content.light && contents.photo && (
        <Select
          label="Surface"
          hideLabel
          value={look.clay}
          options={SURFACES}
          onChange={(clay) => useView.setState({ clay })}
        />
      )}
      {content.cloud && (
        <Select
          label="Colour of points"
          hideLabel
          value={contents[look.cloudColour] ? look.cloudColour : contents.photo ? "photo" : "depth"}
          options={colours.map((id) => ({ value: id, label: CLOUD_COLOURS[id] }))}
          onChange={(cloudColour) => useView.setState({ cloudColour })}
        />
      )}
      <span className="grow" />
      {!look.maps.camera && (
        <Popover trigger={`${look.fieldOfView}° view assumed`}>
          <NumberField
            label="Field of view"
            unit="°"
            {...FIELD_OF_VIEW}
            value={look.fieldOfView}
            onChange={(fieldOfView) => useView.setState({ fieldOfView })}
          />
          <p className="hint">Along the longer side. This frame has no camera; a cameras.json would give it one.</p>
        </Popover>
      )}
    </div>
  );
}
