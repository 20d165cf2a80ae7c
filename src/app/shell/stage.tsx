// The middle of the page: the frame on show or the figures of the whole set, and the switch between models.
import { Name } from "../controls/blocks.tsx";
import { Button } from "../controls/buttons.tsx";
import { usePageKeys } from "../controls/keys.ts";
import { lazyPart } from "../controls/lazy-part.tsx";
import { Tabs } from "../controls/tabs.tsx";
import { Panes } from "../panes/panes.tsx";
import { useInspection } from "../state/inspection.ts";
import { useView } from "../state/view.ts";
import { useWanted } from "../state/wanted.ts";
import "./stage.css";

const SetViews = lazyPart(async () => (await import("../sets/views/set-views.tsx")).SetViews);

const TABS = [
  { value: "frame", label: "This frame" },
  { value: "set", label: "Whole set" },
] as const;

export function Stage() {
  const isSet = useInspection().files.set.frames.length > 1;
  const tab = useView((view) => view.tab);
  return (
    <div className="stage">
      {isSet ? (
        <Tabs label="View" value={tab} options={TABS} onChange={(to) => useView.setState({ tab: to })}>
          {tab === "frame" ? <Panes /> : <SetViews />}
        </Tabs>
      ) : (
        <div className="tab-panel">
          <Panes />
        </div>
      )}
      <ModelSwitch />
    </div>
  );
}

/** The model that was on show before becomes the rival, so any two can be compared by choosing them in turn. */
function flipTo(model: string): void {
  const current = useWanted.getState().model;
  if (model === current) return;
  useView.setState({ rival: current });
  useWanted.setState({ model });
}

function ModelSwitch() {
  const { files, model: current } = useInspection();
  const { models } = files.set;
  usePageKeys(({ key }) => {
    const model = /^[1-9]$/.test(key) ? models[Number(key) - 1] : undefined;
    if (model !== undefined) flipTo(model);
    return model !== undefined;
  });
  if (models.length < 2) return null;
  return (
    <fieldset className="model-switch" aria-label="Models">
      {models.map((model, index) => (
        <Button key={model} look="quiet" title={model} aria-pressed={model === current} onClick={() => flipTo(model)}>
          {index < 9 && <kbd>{index + 1}</kbd>}
          <Name>{model}</Name>
        </Button>
      ))}
    </fieldset>
  );
}
