// The choice to have maps at the photo's size, and the enlarged map that the panes then show.
import type { Plane } from "../../core/depth-map.ts";
import { Checkbox } from "../controls/fields.tsx";
import { type Inspection, useInspection } from "../state/inspection.ts";
import { useResult } from "../state/results.ts";
import { showLayer, useView } from "../state/view.ts";
import { setWorkers } from "../workers/clients.ts";

/** The choice stays made while a frame with no photo is on show. */
export function enlarges({ loaded }: Inspection, { enlarge } = useView.getState()): boolean {
  return enlarge && loaded?.photo !== undefined;
}

export function EnlargeField() {
  const inspection = useInspection();
  const value = useView((view) => enlarges(inspection, view));
  const choose = (enlarge: boolean) => {
    useView.setState({ enlarge });
    if (enlarge) showLayer("enlarged-wipe");
  };
  if (!inspection.loaded?.photo) return null;
  return <Checkbox label="Enlarge to the photo’s size and edges, with no banding" value={value} onChange={choose} />;
}

/** The prediction's own values. They are made only once a pane asks for them. */
export function useEnlarged(isWanted: boolean): Plane | undefined {
  const { files, frame, model, plan, loaded, prediction, index } = useInspection();
  return useResult(
    isWanted && loaded?.photo && frame && prediction
      ? {
          key: ["enlarged prediction", files.id, index, model, plan.options],
          title: "Enlarging",
          quiet: true,
          run: ({ signal }) => setWorkers.enlargedPrediction(signal, { frame, model, plan }),
        }
      : undefined,
  ).data;
}
