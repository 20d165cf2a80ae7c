// What every network's files have in common: a versioned manifest, and the weights that it vouches for.
import { en } from "zod/locales";
import * as z from "zod/mini";
import type { FileBytes } from "../core/file-bytes.ts";
import { InputError } from "../core/input-error.ts";
import { sha256Hex } from "../formats/sha256.ts";
import { readSafetensors, type Weights } from "./safetensors.ts";

export interface ModelFiles {
  /** manifest.json, parsed. */
  readonly manifest: unknown;
  /** dedn.safetensors. */
  readonly weights: Uint8Array;
  /** Its SHA-256, where that has been checked already. */
  readonly weightsSha256?: string;
  /** The photo encoder's model.safetensors, where `needsPhotoEncoder` says so. */
  readonly encoder?: FileBytes;
  /** Call it once the networks have been made, or have failed. The encoder cannot be read after that. */
  close?(): void;
}

const FORMAT_VERSION = 2;
const count = z.int().check(z.positive());

export const commonManifestSchema = z.object({
  formatVersion: z.literal([1, FORMAT_VERSION]),
  /** Of dedn.safetensors. */
  sha256: z.string().check(z.regex(/^[0-9a-f]{64}$/)),
  /** Each convolution's kernel: rows, columns, inputs, outputs. */
  layers: z.record(z.string(), z.object({ shape: z.tuple([count, count, count, count]), stride: count })),
});

export type CommonManifest = z.infer<typeof commonManifestSchema>;

export function readManifest<Manifest>(schema: z.ZodMiniType<Manifest>, json: unknown): Manifest {
  if (z.object({ formatVersion: z.number().check(z.gt(FORMAT_VERSION)) }).safeParse(json).success) {
    throw new InputError("manifest.json: these weights come from a newer version of Depth Inspector. Update it.");
  }
  const parsed = schema.safeParse(json, { error: en().localeError });
  if (!parsed.success) {
    throw new InputError(`manifest.json: not a detector's manifest.\n${z.prettifyError(parsed.error)}`);
  }
  return parsed.data;
}

export async function readWeights(
  { weights: bytes, weightsSha256 }: ModelFiles,
  manifest: CommonManifest,
): Promise<Weights> {
  const weights = readSafetensors(bytes, "dedn.safetensors");
  if ((weightsSha256 ?? (await sha256Hex(bytes))) !== manifest.sha256) {
    throw new InputError(
      "dedn.safetensors: its SHA-256 is not the one in manifest.json. It is damaged, or another model's.",
    );
  }
  return weights;
}
