// Opens a weights folder of either format. The networks in it share one photo encoder.
import { InputError } from "../core/input-error.ts";
import { createDedn, type Dedn } from "./dedn/dedn.ts";
import { type BackboneManifest, manifestSchema } from "./dedn/manifest.ts";
import { createFirstNetwork, type FirstNetwork } from "./first-release/network.ts";
import type { Kernels } from "./kernels/kernels.ts";
import { type ModelFiles, readManifest, readWeights } from "./model-files.ts";
import { createPhotoEncoder, type PhotoEncoder } from "./photo-encoder.ts";
import { readSafetensors, type Weights } from "./safetensors.ts";

export interface Carried {
  readonly id: string;
  /** Few users need this network, so it is made on demand. Call it once. */
  open(): FirstNetwork;
}

export type Networks = { dispose(): void } & (
  | { readonly dedn?: undefined; readonly first: FirstNetwork }
  | { readonly dedn: Dedn; readonly carried?: Carried }
);

const CARRIED_PREFIX = "first_release.";

export async function loadNetworks(kernels: Kernels, files: ModelFiles): Promise<Networks> {
  const manifest = readManifest(manifestSchema, files.manifest);
  if (!files.encoder) throw new InputError("model.safetensors: these weights need the photo encoder.");
  const weights = await readWeights(files, manifest);
  const encoder = createPhotoEncoder(
    kernels,
    manifest.photoEncoder,
    readSafetensors(files.encoder, "model.safetensors"),
  );
  const owned: { dispose(): void }[] = [encoder];
  const dispose = () => {
    for (const part of owned) part.dispose();
  };
  try {
    if (manifest.formatVersion === 1) {
      const first = createFirstNetwork(kernels, manifest, weights, encoder);
      owned.push(first);
      return { first, dispose };
    }
    const dedn = createDedn(kernels, manifest, weights, encoder);
    owned.push(dedn);
    const { firstRelease } = manifest;
    return { dedn, carried: firstRelease && carry(kernels, firstRelease, weights, encoder, owned), dispose };
  } catch (error) {
    dispose();
    throw error;
  }
}

/** Outside `loadNetworks`, so that the result does not keep the encoder's file alive. */
function carry(
  kernels: Kernels,
  manifest: BackboneManifest,
  weights: Weights,
  encoder: PhotoEncoder,
  owned: { dispose(): void }[],
): Carried {
  const own: Weights = {
    ...weights,
    read: (name, shape) => weights.read(CARRIED_PREFIX + name, shape),
    stored: (name, shape) => weights.stored(CARRIED_PREFIX + name, shape),
  };
  return {
    id: manifest.sha256,
    open() {
      const first = createFirstNetwork(kernels, manifest, own, encoder);
      owned.push(first);
      return first;
    },
  };
}
