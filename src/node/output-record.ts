// The record that is kept of each output. It stands apart so that a first run need not load zod.
import { z } from "zod";

const outputRecord = z.object({
  formatVersion: z.literal(1),
  sha256: z.string(),
  /** What the file held before. The record is written first, so a run that is killed between the two leaves this. */
  replaced: z.string().optional(),
  kept: z.object({ key: z.string(), stamp: z.string().optional(), value: z.unknown() }).optional(),
  /** For a frame's output. `settings` is a hash of the run's options, and `sources` are the paths of the frame's files. */
  provenance: z
    .object({
      command: z.enum(["detect", "correct", "fuse", "steady"]),
      settings: z.string(),
      model: z.string(),
      frame: z.string(),
      suffix: z.string(),
      sources: z.array(z.string()),
    })
    .optional(),
});

type OutputRecord = z.infer<typeof outputRecord>;

/** A result to resume from. The key names everything that it depends on, and the stamp does so without reading a file. */
export type Checkpoint = NonNullable<OutputRecord["kept"]>;

export type Provenance = NonNullable<OutputRecord["provenance"]>;

/** A record that cannot be read counts as none, which errs toward keeping the file. */
export function parseRecord(text: string): OutputRecord | undefined {
  try {
    return outputRecord.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
