// What weights of both formats have in common: the photo encoder and the second opinion.
import type { Photo, Plane } from "../../core/depth-map.ts";
import { giveBack } from "../../core/spare-floats.ts";
import type { Kernels, Maps } from "../kernels/kernels.ts";
import { createPass, type HostMaps, hostMaps } from "../kernels/pass.ts";
import type { PhotoEncoder } from "../photo-encoder.ts";
import { CELLS_PER_TOKEN, tokenGrid } from "./grid.ts";
import type { Layers } from "./layers.ts";
import type { BackboneManifest } from "./manifest.ts";
import { secondOpinion } from "./second-opinion.ts";

export const USUAL_PHOTO = { width: 640, height: 480 };

export interface TokenFeatures {
  /** The second opinion, in log depth, as through the lens of the training photos. */
  readonly opinion: Plane;
  readonly projected: HostMaps;
  /** What `describe` made of the tokens. */
  readonly described: Float32Array[];
}

export interface Backbone {
  readPhoto(photo: Photo): Promise<TokenFeatures>;
  dispose(): void;
}

/** It owns the layers, but not the encoder. `describe` reads the standardised tokens, within the same pass. */
export function createBackbone(
  kernels: Kernels,
  manifest: BackboneManifest,
  layers: Layers,
  encoder: PhotoEncoder,
  describe: (standard: Maps) => Maps[] = () => [],
): Backbone {
  const reading = createPass(kernels, (patches) => {
    const tokens = encoder.encode(patches);
    const standard = layers.standardise(tokens);
    const projected = layers.linear("projection.components", tokens);
    return [secondOpinion(layers, manifest.heads, standard), projected, ...describe(standard)];
  });
  // Other proportions need the same shaders, so these are ready for any first photo.
  const usual = tokenGrid(USUAL_PHOTO, manifest.tokens);
  reading.prepare([[1, usual.rows, usual.columns, 3 * manifest.photoEncoder.patch ** 2]]);

  return {
    async readPhoto(photo) {
      const { rows, columns } = tokenGrid(photo, manifest.tokens);
      const patches = encoder.cut(photo, { rows, columns });
      const [data, projected, ...described] = await reading.run([patches]);
      giveBack([patches.values]);
      const opinion = { width: columns * CELLS_PER_TOKEN, height: rows * CELLS_PER_TOKEN, data };
      return { opinion, projected: hostMaps(projected, { width: columns, height: rows }), described };
    },

    dispose() {
      for (const owned of [reading, layers]) owned.dispose();
    },
  };
}
