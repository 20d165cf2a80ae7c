// The line under the panes, with the values under the cursor.
import type { Place } from "../../core/places.ts";
import { useInspection } from "../state/inspection.ts";
import { useView } from "../state/view.ts";
import "./panes.css";
import { readoutsAt } from "./readout.ts";
import { useShown } from "./shown.ts";

export function CursorReadout() {
  const hasFrame = useInspection().loaded !== undefined;
  const cursor = useView((state) => state.cursor);
  return (
    <output className="readout truncate" aria-label="Under the cursor">
      {hasFrame && !cursor && <span className="muted">Point at a picture to read its values</span>}
      {cursor && <Readings at={cursor} />}
    </output>
  );
}

function Readings({ at }: { at: Place }) {
  const shown = useShown();
  return (shown ? readoutsAt(shown.look, at) : []).map(({ label, value, note, tone }) => (
    <span key={label} className="reading">
      <span className="muted">{label}</span> <span className={tone}>{value}</span>
      {note && <span className="muted"> ({note})</span>}{" "}
    </span>
  ));
}
