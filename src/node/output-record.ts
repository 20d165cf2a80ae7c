import { z } from "zod";

const outputRecord = z.object({
  formatVersion: z.literal(1),
  sha256: z.string(),
  /** What the file held before. The record is written first, so a run that is killed between the two leaves this. */
  replaced: z.string().optional(),
  kept: z.object({ key: z.string(), value: z.unknown() }).optional(),
});

type OutputRecord = z.infer<typeof outputRecord>;

/** A result to resume from. The key names everything that it depends on. */
export type Kept = NonNullable<OutputRecord["kept"]>;

/** A record that cannot be read counts as none, which errs toward keeping the file. */
export function parseRecord(text: string): OutputRecord | undefined {
  try {
    return outputRecord.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
