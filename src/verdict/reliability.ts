// How often verdicts proved right on a test set, as the weights' manifest records it.
import * as z from "zod/mini";
import { basisSchema, type Detection } from "./types.ts";

const reliabilitySchema = z.extend(z.required(z.pick(basisSchema, { views: true, map: true, familiar: true })), {
  mode: z.enum(["metric", "shape-only"]),
  /** A phrase, such as "Depth Anything V2's maps of NYU rooms". */
  set: z.string(),
  threshold: z.object({ value: z.number(), unit: z.enum(["metres", "percent"]) }),
  /** Of too near and too far, the share that proved right. Absent where too little was flagged to tell. */
  precision: z.optional(z.number()),
  /** Of likely right, the share that proved right. Absent likewise. */
  sound: z.optional(z.number()),
});

const manifestSchema = z.object({ reliability: z.array(reliabilitySchema) });

export type Reliability = z.infer<typeof reliabilitySchema>;

/** Only what was measured on the same kind of evidence, mode, map and scene, and with no fit, points or other models. */
export function reliabilityOf(manifest: unknown, { evidence, alignment }: Detection): Reliability | undefined {
  const mode = alignment ? "shape-only" : "metric";
  const measured = manifestSchema.safeParse(manifest).data?.reliability;
  const kinds = ["views", "map", "familiar"] as const;
  return evidence.adapted || evidence.points || evidence.models
    ? undefined
    : measured?.find((row) => row.mode === mode && kinds.every((kind) => row[kind] === evidence[kind]));
}
