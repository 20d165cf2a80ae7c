// One file that the user can ask for, and how it is saved.
import type { Content } from "../../formats/bytes.ts";
import type { Inspection } from "../state/inspection.ts";
import { type JobContext, runJob } from "../state/results.ts";
import { download, safeName } from "./files.ts";

export interface Export {
  readonly label: string;
  readonly file: string;
  /** Gives nothing if the work that it waited for was cancelled. */
  make(job: JobContext): Promise<Blob | Content | undefined>;
}

export async function save({ file, make }: Export): Promise<void> {
  const content = await runJob(`export ${file}`, `Writing ${file}`, make);
  if (content !== undefined) download(file, content);
}

/** With several models, a file names its own. */
export const withModelName = ({ files, model }: Inspection, stem: string) =>
  files.set.models.length > 1 ? `${stem}-${safeName(model)}` : stem;
