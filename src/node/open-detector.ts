// Loads a detector from a folder of weights.
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { InputError } from "../core/input-error.ts";
import { needsPhotoEncoder } from "../network/architecture.ts";
import type { ModelFiles } from "../network/model-files.ts";
import { parseManifest } from "../pipeline/inference/fetch-model.ts";
import type { Detector } from "../verdict/types.ts";
import { ENCODER_FILE, type EncoderOptions, ensureEncoder } from "./encoder-cache.ts";
import { PACKAGE_ROOT } from "./package-root.ts";
import { holdBackend } from "./shared-backend.ts";

export const SHIPPED_MODEL = join(PACKAGE_ROOT, "models", "weights");

export interface ModelOptions extends Omit<EncoderOptions, "folder"> {
  /** A folder with manifest.json and dedn.safetensors. */
  readonly model?: string;
  /** A folder with the photo encoder, in place of the download. */
  readonly encoder?: string;
}

/** A model that was trained on another photo encoder keeps it in its own folder. */
export async function findEncoder({ model = SHIPPED_MODEL, encoder, ...options }: ModelOptions = {}): Promise<string> {
  const own = join(model, ENCODER_FILE);
  return existsSync(own) ? own : ensureEncoder({ ...options, folder: encoder });
}

/** Undefined for a model that holds its encoders in its own weights. */
export async function neededEncoder(options: ModelOptions = {}): Promise<string | undefined> {
  return needsPhotoEncoder(await readManifestJson(options.model ?? SHIPPED_MODEL)) ? findEncoder(options) : undefined;
}

export interface DetectorOptions extends ModelOptions {
  /** Forces "webgpu" or "wasm". */
  readonly backend?: string;
}

export async function openDetector(options: DetectorOptions = {}): Promise<Detector> {
  const { name, reason, kernels, release } = await holdBackend(options.backend);
  try {
    options.onNote?.(`Backend: ${name}. ${reason}`);
    // tfjs takes a while to load, which commands with no network should not pay.
    const { createDetector } = await import("../verdict/detector.ts");
    const detector = await createDetector(kernels, await readModel(options));
    return {
      ...detector,
      dispose() {
        detector.dispose();
        release();
      },
    };
  } catch (error) {
    release();
    throw error;
  }
}

export async function readModel(options: ModelOptions = {}): Promise<ModelFiles> {
  const { model = SHIPPED_MODEL } = options;
  const manifest = await readManifestJson(model);
  const weights = await readModelFile(join(model, "dedn.safetensors"));
  const encoder = needsPhotoEncoder(manifest) ? await readModelFile(await findEncoder(options)) : undefined;
  return { manifest, weights, encoder };
}

async function readManifestJson(model: string): Promise<unknown> {
  return parseManifest(String(await readModelFile(join(model, "manifest.json"))));
}

function readModelFile(path: string): Promise<Buffer> {
  return readFile(path).catch(({ code }: NodeJS.ErrnoException) => {
    throw new InputError(
      `${path}: it cannot be read (${code}). A model is a folder with manifest.json and dedn.safetensors.`,
    );
  });
}
