// From a result to the map that the user gets: in their prediction's direction, at the size that the plan asks for.
import type { Photo, Plane } from "../core/depth-map.ts";
import { boundedPlane } from "../core/resample.ts";
import type { LoadedMap } from "../dataset/loaded-frame.ts";
import { reversalTop } from "../dataset/meaning/interpret.ts";
import type { MapFile } from "../export/map-file.ts";
import type { MapOutput } from "./plan-schema.ts";

/** A map that was made from a prediction. */
export interface MadeMap {
  readonly depth: Plane;
  /** Otherwise it is in the prediction's own scale and kind. */
  readonly inMetres: boolean;
  readonly prediction: Pick<LoadedMap, "depth" | "stored" | "reading">;
  readonly photo?: Photo;
}

/** A grey map that was read the other way round is turned back. One in colours has no direction of its own to keep. */
export function isTurnedBack({ inMetres, prediction: { reading, stored } }: Omit<MadeMap, "depth">): boolean {
  return !inMetres && reading.reversed === true && (stored.picture?.colourMap ?? "grey") === "grey";
}

/** The values that the file will hold. */
export async function outputMap(made: MadeMap, { longest }: MapOutput = {}): Promise<Plane> {
  const map = boundedPlane(made.depth, longest);
  if (!isTurnedBack(made)) return map;
  const top = reversalTop(made.prediction.stored, made.prediction.reading.unit);
  return { ...map, data: map.data.map((value) => top - value) };
}

export async function outputFile(made: MadeMap, output: MapOutput = {}): Promise<MapFile> {
  const { mapFile } = await import("../export/map-file.ts");
  return mapFile(await outputMap(made, output), { ...output, inMetres: made.inMetres });
}

export function mapSuffix({ format = "npy" }: MapOutput = {}): string {
  return `.${format}`;
}
