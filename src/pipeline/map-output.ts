// From a result to the map that the user gets: in their prediction's direction, at the size that the plan asks for.
import type { Photo, Plane } from "../core/depth-map.ts";
import { InputError } from "../core/input-error.ts";
import { boundedPlane, fitWithin } from "../core/resample.ts";
import type { LoadedMap } from "../dataset/loaded-frame.ts";
import { reversalTop } from "../dataset/meaning/interpret.ts";
import type { MapFile } from "../export/map-file.ts";
import type { MapOutput } from "./plan-schema.ts";

type Prediction = Pick<LoadedMap, "path" | "depth" | "stored" | "reading">;

/** Lossy compression moves a picture's values by more than its rounding does. */
const LOSSY_LEVELS = 3;

/** A map that was made from a prediction. */
export interface MadeMap {
  readonly depth: Plane;
  /** Otherwise it is in the prediction's own scale and kind. */
  readonly inMetres: boolean;
  /** As it was read, before any calibration. */
  readonly prediction: Prediction;
  readonly photo?: Photo;
  /** Makes the same map from an enlarged prediction. Bands can only be taken out while they are the file's own. */
  remake?(prediction: Plane): Plane;
}

/** A grey map that was read the other way round is turned back. One in colours has no direction of its own to keep. */
export function isTurnedBack({ inMetres, prediction: { reading, stored } }: Omit<MadeMap, "depth">): boolean {
  return !inMetres && reading.reversed === true && (stored.picture?.colourMap ?? "grey") === "grey";
}

/** At the photo's size, or as near to that as `longest` allows. */
export async function enlargedMap({ depth, inMetres, prediction, photo, remake }: MadeMap, longest?: number) {
  if (!photo) throw new InputError(`${prediction.path}: There is no photo to enlarge it to.`);
  const { enlargeToPhoto } = await import("../core/enlarge/enlarge.ts");
  const size = fitWithin(photo, longest);
  if (!remake) return enlargeToPhoto(depth, photo, { inMetres, size });
  const { stored, reading } = prediction;
  const level = stored.type === "uint8" ? (stored.picture?.lossy ? LOSSY_LEVELS : 1) / reading.unit : undefined;
  const enlarged = enlargeToPhoto(prediction.depth, photo, { inMetres: reading.kind === "metric", level, size });
  // A correction gives a tiny map the network's grid.
  return boundedPlane(remake(enlarged), Math.max(size.width, size.height));
}

/** The values that the file will hold. */
export async function outputMap(made: MadeMap, { enlarge, longest }: MapOutput = {}): Promise<Plane> {
  const map = enlarge ? await enlargedMap(made, longest) : boundedPlane(made.depth, longest);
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
