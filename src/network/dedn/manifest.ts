import { z } from "zod";
import { InputError } from "../../depth/input-error.ts";
import { photoEncoderSchema } from "../photo-encoder.ts";

const FORMAT_VERSION = 1;
const count = z.int().positive();

const manifestSchema = z.object({
  formatVersion: z.literal(FORMAT_VERSION),
  /** Of dedn.safetensors. */
  sha256: z.string().regex(/^[0-9a-f]{64}$/),
  /** About how many patches the photo encoder sees. */
  tokens: count.min(4).max(4096),
  heads: count,
  photoEncoder: photoEncoderSchema,
  /** Each convolution's kernel: rows, columns, inputs, outputs. */
  layers: z.record(z.string(), z.object({ shape: z.tuple([count, count, count, count]), stride: count })),
});

export type Manifest = z.infer<typeof manifestSchema>;

export function parseManifest(json: unknown): Manifest {
  if (z.object({ formatVersion: z.number().gt(FORMAT_VERSION) }).safeParse(json).success) {
    throw new InputError("manifest.json: these weights come from a newer version of Depth Inspector. Update it.");
  }
  const parsed = manifestSchema.safeParse(json);
  if (!parsed.success) {
    throw new InputError(`manifest.json: not a detector's manifest.\n${z.prettifyError(parsed.error)}`);
  }
  return parsed.data;
}
