// The blocks that panels are built from.
import { X } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { type RunningJob, useView } from "../state/view.ts";
import { IconButton } from "./buttons.tsx";

/** A titled part of the side panel. */
export function Section({ title, aside, children }: { title: string; aside?: ReactNode; children: ReactNode }) {
  return (
    <section className="section stack" aria-label={title}>
      <div className="row">
        <h2 className="grow">{title}</h2>
        {aside}
      </div>
      {children}
    </section>
  );
}

export function Note({ tone = "plain", children }: { tone?: "plain" | "warning" | "danger"; children: ReactNode }) {
  return <div className={`note ${tone}`}>{children}</div>;
}

/** Models' names mostly differ at their ends, so one that is too long loses its beginning. */
export function Name({ children }: { children?: string }) {
  return (
    <span className="truncate at-start" title={children}>
      <bdi>{children}</bdi>
    </span>
  );
}

export function TableHead({ headings }: { headings: readonly string[] }) {
  return (
    <thead>
      <tr>
        {headings.map((heading) => (
          <th key={heading} scope="col">
            {heading}
          </th>
        ))}
      </tr>
    </thead>
  );
}

/** The title, progress and Cancel button of each running job, or of those of one kind. */
export function JobProgress({ kind, patient }: { kind?: string; patient?: boolean }) {
  const jobs = [...useView((view) => view.jobs)].filter(([, job]) => (kind ?? job.kind) === job.kind);
  return jobs.map(([id, job]) => <JobRow key={id} job={job} patient={patient} />);
}

/** Work that is over in a moment never shows, and costs no painting. */
const PATIENCE_MS = 250;

function JobRow({ job: { title, share, cancel }, patient }: { job: RunningJob; patient?: boolean }) {
  const [isDue, setDue] = useState(!patient);
  useEffect(() => {
    const timer = setTimeout(() => setDue(true), PATIENCE_MS);
    return () => clearTimeout(timer);
  }, []);
  if (!isDue) return null;
  return (
    <div className="row">
      <span className="grow truncate muted">{title}</span>
      <progress aria-label={title} value={share} />
      <IconButton label={`Cancel: ${title}`} icon={X} onClick={cancel} />
    </div>
  );
}
