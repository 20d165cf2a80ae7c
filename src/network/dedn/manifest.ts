import { z } from "zod";
import { commonManifestSchema } from "../model-files.ts";
import { photoEncoderSchema } from "../photo-encoder.ts";

const count = z.int().positive();

export const manifestSchema = commonManifestSchema.extend({
  /** About how many patches the photo encoder sees. */
  tokens: count.min(4).max(4096),
  heads: count,
  photoEncoder: photoEncoderSchema,
});

export type Manifest = z.infer<typeof manifestSchema>;
