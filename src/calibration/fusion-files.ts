import { encodeNpy } from "../formats/npy.ts";
import { encodePng8 } from "../formats/png-writer.ts";
import type { Fusion } from "./fusion.ts";

export const FUSION_SUFFIXES = [".npy", ".source.png"] as const;

/** The depth in metres, and a picture that is white for the sensor, grey for the prediction and black for neither. */
export function fusionFiles({ depth, source }: Fusion): Record<(typeof FUSION_SUFFIXES)[number], Uint8Array> {
  const data = new Uint8Array(source.data.map((from) => (from === 1 ? 255 : from === 0 ? 128 : 0)));
  return { ".npy": encodeNpy(depth), ".source.png": encodePng8({ ...source, data, channels: 1 }) };
}
