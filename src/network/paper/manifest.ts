// The manifest of the paper's configuration.
import * as z from "zod/mini";
import { type CommonManifest, commonManifestSchema } from "../model-files.ts";

export const paperManifestSchema = z
  .extend(commonManifestSchema, {
    architecture: z.literal("paper"),
    /** The side of the square that the network sees. */
    size: z.int().check(z.positive(), z.lte(1024)),
    /** The t that it was trained for, in metres. */
    threshold: z.number().check(z.positive()),
    /** How far one iteration of DECN moves a flagged pixel, in metres. */
    step: z.number().check(z.positive()),
  })
  .check(
    z.refine((manifest) => manifest.size % 2 ** (stagesOf(manifest).length + 1) === 0, {
      error: "It must halve evenly at each level of the encoders.",
      path: ["size"],
    }),
  );

export type PaperManifest = z.infer<typeof paperManifestSchema>;

/** The names of the encoders' blocks, stage by stage. */
export function stagesOf({ layers }: CommonManifest): string[][] {
  const stages: string[][] = [];
  for (let stage = 0; `photo.stages.${stage}.0.reduce` in layers; stage++) {
    const blocks: string[] = [];
    while (`photo.stages.${stage}.${blocks.length}.reduce` in layers) blocks.push(`stages.${stage}.${blocks.length}`);
    stages.push(blocks);
  }
  return stages;
}
