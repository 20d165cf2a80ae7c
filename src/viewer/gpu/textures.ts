// Maps, photos and colour tables as textures.
import { DataTexture, FloatType, LinearFilter, LinearMipmapLinearFilter, RedFormat, type Texture } from "three/webgpu";
import { withAlpha } from "../../core/alpha.ts";
import type { Photo, Plane } from "../../core/depth-map.ts";
import { COLOUR_STEPS, type ColourMap, colourTable } from "../../export/colour-maps.ts";
import type { Handle } from "../messages.ts";
import { shownSamples } from "../sparse.ts";

/** Stands for NaN, which a shader is free to treat as any number. */
export const HOLE = -1e30;

/** Owns every texture. Those of maps go when they are released, and the few others with the worker. */
export class Textures {
  readonly #maps = new Map<number, DataTexture>();
  readonly #shown = new Map<number, DataTexture>();
  readonly #tables = new Map<ColourMap, DataTexture>();
  readonly #noPlane = planeTexture({ width: 1, height: 1, data: Float32Array.of(0) });
  readonly #noPhoto = photoTexture({ width: 1, height: 1, rgb: Uint8Array.of(128, 128, 128) });

  add(id: number, map: Plane | Photo, reach: number): void {
    if ("data" in map && reach > 0) this.#shown.set(id, planeTexture({ ...map, data: shownSamples(map, reach) }));
    this.#maps.set(id, "rgb" in map ? photoTexture(map) : planeTexture(map));
  }

  release(id: number): void {
    for (const textures of [this.#maps, this.#shown]) {
      textures.get(id)?.dispose();
      textures.delete(id);
    }
  }

  /** With no handle, a plane of 0. */
  plane(handle: Handle | undefined): DataTexture {
    return (handle && this.#maps.get(handle.id)) ?? this.#noPlane;
  }

  /** Of a sparse map: the index of the sample that shows at each pixel. */
  shown(handle: Handle | undefined): DataTexture {
    return (handle && this.#shown.get(handle.id)) ?? this.#noPlane;
  }

  /** With no handle, grey. */
  photo(handle: Handle | undefined): DataTexture {
    return (handle && this.#maps.get(handle.id)) ?? this.#noPhoto;
  }

  table(map: ColourMap): DataTexture {
    const table = this.#tables.get(map) ?? ready(new DataTexture(colourTable(map), COLOUR_STEPS, 1));
    this.#tables.set(map, table);
    return table;
  }
}

function ready<T extends Texture>(texture: T): T {
  texture.needsUpdate = true;
  return texture;
}

function photoTexture({ width, height, rgb }: Photo): DataTexture {
  const texture = new DataTexture(withAlpha(rgb), width, height);
  texture.generateMipmaps = true;
  texture.minFilter = LinearMipmapLinearFilter;
  texture.magFilter = LinearFilter;
  return ready(texture);
}

/** It takes the plane's array for its own. */
function planeTexture({ width, height, data }: Plane): DataTexture {
  for (let i = 0; i < data.length; i++) if (Number.isNaN(data[i])) data[i] = HOLE;
  return ready(new DataTexture(data, width, height, RedFormat, FloatType));
}
