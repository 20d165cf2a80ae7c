import { usePanes } from "./pane-store.ts";
import "./panes.css";
import { readingsAt } from "./readings.ts";
import { useShown } from "./shown.ts";

export function CursorReadout() {
  const shown = useShown();
  const cursor = usePanes((state) => state.cursor);
  return (
    <output className="readout truncate" aria-label="Under the cursor">
      {shown && !cursor && <span className="muted">Point at a picture to read its values</span>}
      {shown &&
        cursor &&
        readingsAt(shown.look, cursor).map(({ label, value, note, tone }) => (
          <span key={label} className="reading">
            <span className="muted">{label}</span> <span className={tone}>{value}</span>
            {note && <span className="muted"> ({note})</span>}{" "}
          </span>
        ))}
    </output>
  );
}
