// A photo's brightness, for matching, sweeping and following edges.
import type { Photo, Plane, Size } from "../core/depth-map.ts";
import { resizePhoto } from "../core/resample.ts";
import { inWorkspace } from "../core/simd/workspace.ts";

/** The mean of the three channels, from −0.5 to 0.5. */
export function greyOf(rgb: Float32Array, { width, height }: Size): Plane {
  const data = inWorkspace(({ loops, place, zeros, floatsAt }) => {
    const pixels = place(rgb);
    // The loop reads on to a whole four pixels, into this.
    const greys = zeros(width * height + 12);
    loops.greyPixels(pixels, greys, width * height);
    return floatsAt(greys, width * height).slice();
  });
  return { width, height, data };
}

export function greyPlane(photo: Photo, { width, height }: Size): Plane {
  return greyOf(resizePhoto(photo, { width, height }), { width, height });
}
