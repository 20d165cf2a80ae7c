// From a file's numbers to depth: the kind, the unit, the codes for missing, and the rarer encodings.
import type { Plane, Size } from "../../core/depth-map.ts";
import { InputError } from "../../core/input-error.ts";
import { inBlocks, simd } from "../../core/simd/simd.ts";
import { spareFloats } from "../../core/spare-floats.ts";
import type { StoredMap } from "../../formats/stored-map.ts";
import { isFloat } from "../../formats/values.ts";
import type { Camera } from "../../geometry/camera.ts";
import { rayOfPixel } from "../../geometry/distortion.ts";
import type { MapRole } from "../frame.ts";
import type { Assumption, LoadedMap, Reading } from "../loaded-frame.ts";
import type { Kind, MapOptions } from "../options.ts";
import { SOURCES } from "./sources.ts";
import { FAR_AWAY, LARGEST_HALF, LARGEST_UINT16, type Spread, signOfRelative, spreadOf } from "./spread.ts";

export const KIND_WORDS: Readonly<Record<Kind, string>> = {
  metric: "metric depth",
  relative: "relative depth",
  inverse: "inverse depth",
  disparity: "disparity",
};

/** The kind that the user has named, or that follows from what they named. */
export function givenKind({ kind, source, unit, fitted }: MapOptions): Kind | undefined {
  return kind ?? (source && SOURCES[source].kind) ?? (fitted === "inverse" ? fitted : unit ? "metric" : undefined);
}

/** Settles unit, kind and missing codes: by the options, then their source's preset, then by assumption. */
export function interpret(
  stored: StoredMap,
  path: string,
  role: MapRole,
  options: MapOptions,
): Pick<LoadedMap, "depth" | "reading" | "assumptions"> {
  if (role === "confidence") {
    const reading: Reading = {
      kind: "relative",
      unit: 1,
      missing: options.missing ?? [],
      reversed: options.reversed || undefined,
    };
    return { depth: convert(stored, reading), reading, assumptions: [] };
  }
  const { inferred } = options;
  const source = options.source && SOURCES[options.source];
  const assumptions: Assumption[] = [];
  const assume = <T>(option: keyof MapOptions, value: T, text: string): T => {
    assumptions.push({ option, text });
    return value;
  };

  if (stored.lens) {
    const degrees = (360 / Math.PI) * Math.atan(stored.width / 2 / stored.lens.fx);
    assume("ray", undefined, `a point map, whose view is ${degrees.toFixed(1)}° wide`);
  }

  const assumeKind = (): Kind => {
    const implied = givenKind(options);
    if (implied) return assume("kind", implied, KIND_WORDS[implied]);
    if (inferred) {
      const isLargerNearer = inferred.kind === "inverse" && !inferred.reversed;
      const way = stored.picture ? "" : ` (larger is ${isLargerNearer ? "nearer" : "farther"})`;
      return assume("kind", inferred.kind, `${KIND_WORDS[inferred.kind]}${way}, as the ${inferred.witness} shows`);
    }
    const sign = signOfRelative(stored, path);
    // Nearly every picture of a prediction shows inverse depth.
    const kind = !sign ? "metric" : (stored.picture || options.reversed) && !options.fitted ? "inverse" : "relative";
    return assume("kind", kind, KIND_WORDS[kind] + (sign ? `, as ${sign}` : ""));
  };
  const kind = role === "prediction" ? (options.kind ?? source?.kind ?? assumeKind()) : "metric";

  const floats = isFloat(stored.type);
  const assumeUnit = () => {
    if (Array.isArray(options.zBuffer)) return floats ? 1 : LARGEST_UINT16;
    return floats ? assume("unit", 1, "values in metres") : assume("unit", 1000, "1000 units a metre (millimetres)");
  };
  const unit = options.unit ?? (kind !== "metric" || (source && floats) ? 1 : (source?.unit ?? assumeUnit()));

  const { colourMap = "grey", lossy } = stored.picture ?? {};
  const reversed = ((stored.picture || kind !== "metric") && (options.reversed ?? inferred?.reversed)) || undefined;
  const assumeMissing = () => {
    const metric = stored.type === "uint16" ? [0, LARGEST_UINT16] : [0];
    const isFull = colourMap !== "grey" || (stored.picture && kind === "inverse");
    const codes = isFull
      ? []
      : kind === "metric"
        ? metric
        : stored.transparent === undefined
          ? relativeMissing(reversed ? "relative" : kind, spreadOf(stored))
          : [stored.transparent];
    return assume("missing", codes, codes.length > 0 ? `${codes.join(" and ")} for missing` : "0 is a valid value");
  };
  const missing = options.missing ?? source?.missing ?? assumeMissing();

  if (stored.picture) {
    const what = stored.picture.isVideo ? "video" : "picture";
    const look = colourMap === "grey" ? `a grey ${what}` : `a ${what} in the colour map ${colourMap}`;
    const fewer = lossy ? ", and fewer after JPEG or other lossy compression" : "";
    const painted = reversed ? `${look}, reversed` : look;
    assume(
      "reversed",
      reversed,
      `${painted}, which ${what === "video" ? "is coarse: it has at most 256 levels, blurred by compression" : `has only 256 levels${fewer}`}`,
    );
  } else if (reversed && options.reversed === undefined) assume("reversed", true, "values that count from the top");
  const reading = { kind, unit, missing, reversed };
  const isRotated = source?.rotatedBits && stored.type === "uint16";
  const depth = convert(isRotated ? { ...stored, values: stored.values.map(rotateRight) } : stored, reading);
  if (!reversed) return { depth, reading, assumptions };
  const top = reversalTop(stored, unit);
  const data = depth.data.map((value) => (kind === "metric" && value >= top ? Number.NaN : top - value));
  return { depth: { ...depth, data }, reading, assumptions };
}

/** What a reversed map's values count from. Negative ones only change their sign, so that one fit still suits all frames. */
export function reversalTop(stored: StoredMap, unit: number): number {
  return (stored.picture ? 255 : Math.max(spreadOf(stored).max, 0)) / unit;
}

/** Turns a disparity, a z-buffer or distances along the rays into z, in place. Returns what it did. */
export function decodeDistances(depth: Plane, path: string, options: MapOptions, camera?: Camera): string[] {
  const { data, width, height } = depth;
  const { disparity, zBuffer, ray = options.source && SOURCES[options.source].ray } = options;
  const steps: string[] = [];
  if (typeof disparity === "number") {
    for (let i = 0; i < data.length; i++) data[i] = disparity / data[i];
    steps.push(`${disparity} over the disparity`);
  }
  if (zBuffer && zBuffer !== "none") {
    const [atZero, atOne] = zBuffer;
    for (let i = 0; i < data.length; i++)
      data[i] = data[i] < 1 ? 1 / ((1 - data[i]) / atZero + data[i] / atOne) : Number.NaN;
    steps.push(`a z-buffer from ${atZero} to ${atOne} m`);
  }
  if (ray && ray !== "none") {
    const lens = ray === "camera" ? camera : { width, height, degrees: ray };
    if (!lens)
      throw new InputError(`${path}: distance along the ray needs the frame's camera, or the width of the view.`);
    const lengthAt = rayLengths(lens);
    for (let i = 0; i < data.length; i++)
      data[i] /= lengthAt(((i % width) + 0.5) / width, (Math.floor(i / width) + 0.5) / height);
    steps.push(`from distance along the ray${ray === "camera" ? "" : ` in a view ${ray}° wide`}`);
  }
  return steps;
}

/** The length of the ray to z = 1, through a place that is given as shares of the width and the height. */
export function rayLengths(lens: Camera | (Size & { degrees: number })): (x: number, y: number) => number {
  const { width, height } = lens;
  const focal = "degrees" in lens ? width / 2 / Math.tan((lens.degrees * Math.PI) / 360) : 0;
  const camera =
    "fx" in lens ? lens : { width, height, fx: focal, fy: focal, cx: width / 2 - 0.5, cy: height / 2 - 0.5 };
  return (x, y) => {
    const ray = rayOfPixel(camera, x * width - 0.5, y * height - 0.5);
    return Math.sqrt(1 + ray[0] ** 2 + ray[1] ** 2);
  };
}

function rotateRight(value: number): number {
  return ((value >> 3) | (value << 13)) & 0xffff;
}

/** Without a unit, 0 is the end of a stretched range, or the sky in inverse depth. Only far from all else is it a hole. */
function relativeMissing(kind: Kind, { min, max, leastPositive, zeroShare }: Spread): number[] {
  if (kind === "disparity" || (max === 0 && zeroShare > 0.01)) return [0];
  const isStretched = min < 0 || [1, 255, LARGEST_UINT16].some((top) => Math.abs(max / top - 1) < 2e-5);
  const isContinuous = leastPositive < 0.02 * max && (kind === "inverse" || zeroShare < 0.01);
  return isStretched || isContinuous ? [] : [0];
}

/** In place, where the values are spare. */
export function convert({ width, height, values, type, isSpare }: StoredMap, { kind, unit, missing }: Reading): Plane {
  const data = isSpare ? (values as Float32Array) : spareFloats(values.length);
  const least = kind === "metric" ? 0 : -FAR_AWAY;
  const codes = (isFloat(type) ? [...missing, LARGEST_HALF] : missing).filter((code) => code > least);
  const toUnits = (count: number) => {
    for (const code of codes) simd.dropEqual(count, code);
    simd.keepBetween(count, least, FAR_AWAY, unit);
  };
  inBlocks([values], toUnits, data);
  return { width, height, data };
}
