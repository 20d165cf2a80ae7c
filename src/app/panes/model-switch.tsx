import { Button } from "../controls/buttons.tsx";
import { selectModel } from "../store/actions.ts";
import { useApp } from "../store/state.ts";
import { usePageKeys } from "./keys.ts";
import { usePanes } from "./pane-store.ts";

/** The model that was on show before becomes the rival, so any two can be compared by choosing them in turn. */
function flipTo(model: string): void {
  const current = useApp.getState().model;
  if (model === current) return;
  usePanes.setState({ rival: current });
  selectModel(model);
}

export function ModelSwitch() {
  const models = useApp((state) => state.set.models);
  const current = useApp((state) => state.model);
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
          <span className="truncate">{model}</span>
        </Button>
      ))}
    </fieldset>
  );
}
