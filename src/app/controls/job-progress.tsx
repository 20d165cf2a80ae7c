import { X } from "lucide-react";
import { cancelJob, useJobs } from "../store/jobs.ts";
import { IconButton } from "./buttons.tsx";

/** The job's title, progress and Cancel button; nothing while it is not running. */
export function JobProgress({ id }: { id: string }) {
  const job = useJobs((jobs) => jobs[id]);
  if (!job) return null;
  return (
    <div className="row">
      <span className="grow truncate muted">{job.title}</span>
      <progress aria-label={job.title} value={job.share} />
      <IconButton label={`Cancel: ${job.title}`} icon={X} onClick={() => cancelJob(id)} />
    </div>
  );
}
