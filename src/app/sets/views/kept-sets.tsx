// The table of several data sets, whose means are kept while other files are opened.
import { X } from "lucide-react";
import { useState } from "react";
import { pathsOf } from "../../../dataset/frame.ts";
import { commonFolder, fileName } from "../../../dataset/pairing/paths.ts";
import { meansTable, type SetMeans } from "../../../export/means-table.ts";
import { keysIn } from "../../../scoring/metrics.ts";
import { Button, IconButton } from "../../controls/buttons.tsx";
import { Checkbox, TextField } from "../../controls/fields.tsx";
import { save } from "../../exporting/export.ts";
import { useInspection } from "../../state/inspection.ts";
import { useView } from "../../state/view.ts";
import { setWorkers } from "../../workers/clients.ts";
import { MetricsTable } from "../metrics-table.tsx";
import { Card } from "./card.tsx";

export function KeepMeans({ means }: { means: SetMeans }) {
  const { files } = useInspection();
  const kept = useView((view) => view.keptMeans);
  const folder = fileName(commonFolder(pathsOf(files.set.frames[0])).slice(0, -1));
  const [typed, type] = useState<{ id: number; text: string }>();
  const text = typed?.id === files.id ? typed.text : folder;
  const name = text.trim();
  const place = kept.findIndex((set) => set.name === name);
  const keep = () =>
    useView.setState({ keptMeans: kept.toSpliced(place < 0 ? kept.length : place, 1, { ...means, name }) });
  return (
    <form className="row wraps" action={keep}>
      <TextField
        label="Data set"
        placeholder="its name"
        value={text}
        onChange={(text) => type({ id: files.id, text })}
      />
      <Button type="submit" disabled={!name}>
        {place < 0 ? "Add to the table of data sets" : "Replace in the table of data sets"}
      </Button>
    </form>
  );
}

export function KeptSets() {
  const kept = useView((view) => view.keptMeans);
  const [withAll, setWithAll] = useState(false);
  if (kept.length === 0) return null;
  const table = meansTable(
    kept,
    withAll ? keysIn(kept.flatMap(({ rows }) => rows.map(({ mean }) => mean))) : undefined,
  );
  const hint =
    kept.length > 1 ? table.caption : "Open another data set and add it too. These means stay in this browser.";
  return (
    <Card title="Data sets side by side" wide hint={hint}>
      <MetricsTable {...table} />
      <div className="row wraps">
        <Button
          onClick={() =>
            save({ label: "", file: "data-sets.tex", make: ({ signal }) => setWorkers.latex(signal, table) })
          }
        >
          Save as LaTeX
        </Button>
        {kept.length > 1 && <Checkbox label="Every metric" value={withAll} onChange={setWithAll} />}
        {kept.map((set) => (
          <span key={set.name} className="row">
            <bdi>{set.name}</bdi>
            <IconButton
              label={`Remove ${set.name}`}
              icon={X}
              onClick={() => useView.setState({ keptMeans: kept.filter((other) => other !== set) })}
            />
          </span>
        ))}
      </div>
    </Card>
  );
}
