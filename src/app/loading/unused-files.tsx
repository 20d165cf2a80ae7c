// The files that are unpaired, ambiguous, refused or ignored, and a way to put each in a frame.
import { TriangleAlert } from "lucide-react";
import { useId, useState } from "react";
import { formatCount } from "../../core/format-count.ts";
import type { Assignment, FileProblem, FrameSet } from "../../dataset/frame.ts";
import { Button } from "../controls/buttons.tsx";
import { Select } from "../controls/fields.tsx";
import { Dialog } from "../controls/overlays.tsx";
import { assignFiles, useWanted } from "../state/wanted.ts";
import { assignedUse, assignment, USE_OPTIONS } from "./uses.ts";

const ROWS_A_PAGE = 25;
const SUGGESTED_FRAMES = 20;

interface UnusedRow {
  readonly path: string;
  readonly problem?: FileProblem;
  readonly assigned?: Assignment;
}

function rowsOf({ problems, files: unused }: FrameSet): UnusedRow[] {
  const rows = new Map<string, UnusedRow>(problems.map((problem) => [problem.path, { path: problem.path, problem }]));
  for (const assigned of unused) rows.set(assigned.path, { ...rows.get(assigned.path), path: assigned.path, assigned });
  return [...rows.values()];
}

export function UnusedFiles() {
  const set = useWanted(({ files }) => files.set);
  const [shown, setShown] = useState(0);
  // A recording that is cut has a notice of its own.
  const rows = rowsOf(set).filter(({ problem }) => problem?.kind !== "cut");
  const notes = [...set.notes];
  if (set.listedWithoutTruth > 0)
    notes.push(`The list names no truth for ${formatCount(set.listedWithoutTruth, "frame")}.`);
  // They serve as further views, so they are no fault.
  const views = new Set(
    set.frames.flatMap(({ photo, predictions }) => (photo && !predictions.length ? photo.path : [])),
  );
  const areViews = set.models.length > 0 && rows.every(({ path }) => views.has(path));
  const areTopics = rows.every(({ path }) => set.topics?.some((topic) => topic.path === path));
  const summary = areTopics
    ? "Topics"
    : areViews
      ? `${formatCount(set.frames.filter(({ predictions }) => !predictions.length).length, "photo")} with no prediction`
      : `${formatCount(rows.length, "file")} not paired`;
  return (
    <>
      {rows.length + notes.length > 0 && (
        <Button look="quiet" onClick={() => setShown(ROWS_A_PAGE)}>
          {rows.some(({ problem }) => problem) && !areViews && !areTopics && <TriangleAlert color="var(--warning)" />}
          {rows.length > 0 ? summary : "Pairing"}
        </Button>
      )}
      {shown > 0 && (
        <Dialog title="Pairing" onClose={() => setShown(0)}>
          {notes.map((note) => (
            <p key={note}>{note}</p>
          ))}
          {rows.length === 0 && <p className="muted">Every file is in a frame.</p>}
          <ul className="unused-files">
            {rows.slice(0, shown).map((row) => (
              <UnusedFile key={row.path} {...row} />
            ))}
          </ul>
          {rows.length > shown && <Button onClick={() => setShown(shown + ROWS_A_PAGE)}>Show more</Button>}
        </Dialog>
      )}
    </>
  );
}

function UnusedFile({ path, problem, assigned }: UnusedRow) {
  return (
    <li className="stack">
      <p>{problem?.message ?? `${path}: Ignored.`}</p>
      {problem?.kind !== "refused" && <Placer path={path} assigned={assigned ?? { role: "prediction" }} />}
    </li>
  );
}

function Placer({ path, assigned }: { path: string; assigned: Assignment }) {
  const id = useId();
  const { frames, models } = useWanted(({ files }) => files.set);
  const [use, setUse] = useState(assignedUse(assigned));
  const [model, setModel] = useState(models.find((name) => name === assigned.model) ?? models[0]);
  const [frame, setFrame] = useState(frames.length === 1 ? frames[0].name : "");
  const suggested = frames.filter(({ name }) => name.includes(frame)).slice(0, SUGGESTED_FRAMES);
  const place = () => assignFiles({ [path]: assignment(use, frame || undefined, model) });
  return (
    <form className="row" aria-label={path} action={place}>
      <Select label="Use as" value={use} options={USE_OPTIONS} onChange={setUse} />
      {use === "prediction" && models.length > 1 && (
        <Select
          label="from"
          value={model}
          options={models.map((value) => ({ value, label: value }))}
          onChange={setModel}
        />
      )}
      {use !== "ignored" && (
        <div className="field">
          <label htmlFor={id}>in frame</label>
          <input
            id={id}
            className="input"
            list={`${id}-frames`}
            placeholder="by its own name"
            value={frame}
            onChange={(event) => setFrame(event.currentTarget.value)}
          />
          <datalist id={`${id}-frames`}>
            {suggested.map(({ name }) => (
              <option key={name} value={name} />
            ))}
          </datalist>
        </div>
      )}
      <Button type="submit">Apply</Button>
    </form>
  );
}
