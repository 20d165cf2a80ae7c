// The Export menu's entries, in groups. It loads only when the menu is opened.
import { formatCount } from "../../core/format-count.ts";
import { useShown } from "../panes/shown.ts";
import { useInspection } from "../state/inspection.ts";
import "./export-list.css";
import { type Export, save } from "./export.ts";
import { frameExports, setExports } from "./exports.ts";
import { MapExports } from "./map-exports.tsx";

export function ExportList({ menu }: { menu: string }) {
  const inspection = useInspection();
  const shown = useShown();
  const frames = inspection.files.set.frames.length;
  const all = `all ${formatCount(frames, "frame")}`;
  const { scored, detected } = setExports(inspection);
  const button = (entry: Export) => (
    <button key={entry.file} type="button" popoverTarget={menu} popoverTargetAction="hide" onClick={() => save(entry)}>
      <span>{entry.label}</span> <span className="hint">{entry.file.split(".").at(-1)?.toUpperCase()}</span>
    </button>
  );
  const group = (title: string, entries: readonly Export[]) =>
    entries.length > 0 && (
      <section aria-label={title}>
        <h2 className="hint">{title}</h2>
        {entries.map(button)}
      </section>
    );
  return (
    <div className="export-list stack">
      {shown && <MapExports shown={shown} button={button} />}
      {shown && group("This frame", frameExports(inspection, shown))}
      {group(frames > 1 ? `Scores of ${all}` : "Its scores", scored)}
      {group(frames > 1 ? `The detector, run on ${all}` : "Its detection", detected)}
    </div>
  );
}
