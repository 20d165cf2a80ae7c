// Turns, crops and pads a map together with its stored numbers.
import type { Plane, Size } from "../../core/depth-map.ts";
import { orient, orientedSize } from "../../formats/orient.ts";
import type { StoredMap } from "../../formats/stored-map.ts";

/** A map's values and its stored numbers, which always move together. */
export interface MapLayers {
  readonly depth: Plane;
  readonly stored: StoredMap;
}

export function turnLayers({ depth, stored }: MapLayers, orientation: number): MapLayers {
  const size = orientedSize(depth, orientation);
  return {
    depth: { ...size, data: orient(depth.data, depth, orientation) },
    stored: { ...stored, ...size, values: orient(stored.values, stored, orientation), lens: undefined },
  };
}

/** New layers of this size, each pixel taken from the index that `from` gives, or missing where that is negative. */
export function gatherLayers(
  { depth, stored }: MapLayers,
  size: Size,
  from: (x: number, y: number) => number,
): MapLayers {
  const { width, height } = size;
  const data = new Float32Array(width * height);
  const values = new (stored.values.BYTES_PER_ELEMENT === 8 ? Float64Array : Float32Array)(data.length);
  for (let y = 0, i = 0; y < height; y++) {
    for (let x = 0; x < width; x++, i++) {
      const index = from(x, y);
      data[i] = index < 0 ? Number.NaN : depth.data[index];
      values[i] = index < 0 ? Number.NaN : stored.values[index];
    }
  }
  return { depth: { width, height, data }, stored: { width, height, type: stored.type, values } };
}

/** The layers on a canvas of this size, with their corner at (left, top). What falls outside is dropped. */
export function pasteLayers(layers: MapLayers, size: Size, left: number, top: number): MapLayers {
  const { width, height } = layers.depth;
  return gatherLayers(layers, size, (x, y) =>
    x >= left && x < left + width && y >= top && y < top + height ? (y - top) * width + x - left : -1,
  );
}
