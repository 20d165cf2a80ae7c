// How a map's stored numbers lie, and what that alone says of their meaning.
import { countBetween, inBlocks, simd, sumsOf } from "../../core/simd/simd.ts";
import type { StoredMap } from "../../formats/stored-map.ts";
import { isFloat } from "../../formats/values.ts";

/** Renderers write 1e10 for the background, or the largest half float. */
export const FAR_AWAY = 1e9;
export const LARGEST_HALF = 65_504;
export const LARGEST_UINT16 = 65_535;
const LEAST_FLOAT = 2 ** -149;

/** How a map's ordinary values lie. */
export interface Spread {
  readonly min: number;
  readonly max: number;
  readonly leastPositive: number;
  readonly belowMax: number;
  readonly zeroShare: number;
  /** Of negative values other than the least, which may be a code for "missing". */
  readonly negativeShare: number;
}

export function spreadOf({ values, type }: StoredMap): Spread {
  const background = isFloat(type) ? LARGEST_HALF : Number.NaN;
  let [min, leastPositive] = [Number.POSITIVE_INFINITY, Number.POSITIVE_INFINITY];
  let [max, belowMax] = [Number.NEGATIVE_INFINITY, Number.NEGATIVE_INFINITY];
  let [zeros, negatives, atMin] = [0, 0, 0];
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (!(Math.abs(value) < FAR_AWAY) || value === background) continue;
    if (value > 0) {
      if (value < leastPositive) leastPositive = value;
    } else if (value === 0) zeros++;
    else negatives++;
    if (value < min) {
      min = value;
      atMin = 1;
    } else if (value === min) atMin++;
    if (value > max) {
      belowMax = max;
      max = value;
    } else if (value > belowMax && value < max) belowMax = value;
  }
  const negativeShare = (min < 0 ? negatives - atMin : 0) / values.length;
  return { min, max, leastPositive, belowMax, zeroShare: zeros / values.length, negativeShare };
}

/** Whether some value is above 0 and up to the limit, as float32. It takes a tenth of the time of `spreadOf`. */
export function comesDownTo({ values }: StoredMap, limit: number): boolean {
  return countBetween(values, LEAST_FLOAT, limit) > 0;
}

/** Why these numbers cannot be distances, if that shows in the numbers alone. */
export function signOfRelative(stored: StoredMap, path: string): string | undefined {
  const { type, values } = stored;
  if (/\.(geo|photo)metric\.bin$/.test(path)) return "COLMAP's maps have no true scale";
  if (type === "uint8") return "it has only 8 bits";
  if (isFloat(type) ? isPlainlyMetres(values) : !(type === "uint16" && greatestOf(values) === LARGEST_UINT16))
    return undefined;
  const { min, max, belowMax, leastPositive, zeroShare, negativeShare } = spreadOf(stored);
  // A sensor writes 0 and 65535 too, but its zeros are many, and nothing that it measures is near them.
  const startsAtZero = leastPositive < max / 1000 || (min === 0 && zeroShare <= Math.max(0.001, 1 / values.length));
  const isStretched = startsAtZero && belowMax > max / 4;
  if (type === "uint16") return isStretched ? "it is stretched from 0 to 65535" : undefined;
  // Resizing after the stretch moves both ends in a little.
  if (min >= 0 && max <= 1 && max > 0.97 && (isStretched || leastPositive < 0.03)) return "it is stretched from 0 to 1";
  return negativeShare > 0.001 ? "it has negative values" : undefined;
}

function greatestOf(values: StoredMap["values"]): number {
  let greatest = Number.NEGATIVE_INFINITY;
  inBlocks([values], (count) => (greatest = simd.greatest(count, greatest)));
  return greatest;
}

/** Nothing is negative, and some distance is over 1. That clears most maps, and is quick to see. */
function isPlainlyMetres(values: StoredMap["values"]): boolean {
  const [negatives] = sumsOf(() => inBlocks([values], (count) => simd.packRange(count, 0, 0)));
  return negatives === 0 && values.some((value) => value > 1 && value < LARGEST_HALF);
}
