// Tries each other way to read a frame's truth or sensor, and asks where one fits the prediction far better.
import type { Plane } from "../../core/depth-map.ts";
import type { Space } from "../../core/fit/calibration.ts";
import { tryFit } from "../../core/fit/fit.ts";
import type { Pairs } from "../../core/fit/pairs.ts";
import { median } from "../../core/median.ts";
import { quantiles } from "../../core/quantiles.ts";
import { isFloat } from "../../formats/values.ts";
import {
  type Choice,
  choose,
  type LoadedFrame,
  type LoadedMap,
  mapHolds,
  type Question,
  roughly,
} from "../loaded-frame.ts";
import { rayLengths } from "../meaning/interpret.ts";
import { LARGEST_UINT16 } from "../meaning/spread.ts";
import { type FrameOptions, type MapOptions, optionsFor } from "../options.ts";
import {
  ENOUGH,
  fewOf,
  fewPairs,
  isFarBetter,
  LEAST_GAIN,
  mayBeFarBetter,
  misfit,
  pairsOf,
  type Sample,
  sampleOf,
  scaledMisfit,
  seemsInverse,
  validPairs,
  valuesUnder,
} from "./samples.ts";
import { ROOM } from "./scale.ts";

/** Another reading: the pairs that it gives, and the question to ask if they fit far better. */
export interface OtherReading {
  readonly option: keyof MapOptions;
  readonly pairs: Pairs;
  /** Follows the file's name. */
  readonly seen: string;
  readonly subject: LoadedMap;
  readonly choices: readonly Choice[];
  /** As the maps are read now and as they would be, where a fitted shift would hide the difference. */
  readonly misfits?: { readonly now: number; readonly left: number };
}

/** A frame's maps, as they are read now. */
interface Trial {
  readonly frame: LoadedFrame;
  readonly map: LoadedMap;
  readonly reference: LoadedMap;
  readonly sample: Sample;
  /** The prediction under the sample. */
  readonly predicted: Float32Array;
  /** Whether those values are, or could be, metres. */
  readonly inMetres: boolean;
}

const WRAP = 65_536;
const FIELDS_OF_VIEW = [40, 45, 50, 55, 60, 65, 70, 75, 80, 85, 90, 100, 110, 120];

const keep = (map: LoadedMap, option: "flip" | "ray" | "disparity" | "zBuffer" | "wrap") =>
  choose(map, option, "none", "It is right as it is");

function flipped({ map, reference, sample }: Trial): OtherReading[] {
  const [x, y] = [sample.x, sample.y].map((shares) => shares.map((share) => 1 - share));
  const ways = [
    { flip: "vertical", places: { y }, seen: "upside down" },
    { flip: "horizontal", places: { x }, seen: "mirrored" },
    { flip: "both", places: { x, y }, seen: "upside down and mirrored" },
  ] as const;
  return ways.map(({ flip, places, seen }) => ({
    option: "flip",
    subject: reference,
    pairs: validPairs(valuesUnder({ ...sample, ...places }, map.depth), sample.values),
    seen: `it seems to be ${seen} against ${map.path}`,
    choices: [
      ...[reference, map].map((side) => choose(side, "flip", flip, `Flip the ${side.role}`)),
      keep(reference, "flip"),
    ],
  }));
}

function alongRay({ frame: { camera }, map, inMetres, reference, sample, predicted }: Trial): OtherReading[] {
  const toZ = (values: Float32Array, ray: "camera" | number) => {
    const lengthAt = rayLengths(camera ?? { ...reference.depth, degrees: Number(ray) });
    return values.map((value, i) => value / lengthAt(sample.x[i], sample.y[i]));
  };
  return (map.reading.kind === "metric" ? [reference, map] : [reference]).map((subject) => {
    const lenses = (camera ? (["camera"] as const) : FIELDS_OF_VIEW).map((ray) => {
      const pairs =
        subject === map
          ? validPairs(toZ(predicted, ray), sample.values)
          : validPairs(predicted, toZ(sample.values, ray));
      return { ray, pairs, left: inMetres ? scaledMisfit(pairs) : misfit(pairs, mapHolds(map)) };
    });
    const [{ ray, pairs }] = lenses.sort((a, b) => a.left - b.left);
    const label = `Convert it, ${camera ? "with the camera" : `for a view ${ray}° wide`}`;
    const seen = "it seems to hold distance along each ray, and not along the camera's axis";
    return { option: "ray", subject, pairs, seen, choices: [choose(subject, "ray", ray, label), keep(subject, "ray")] };
  });
}

/** The choice that takes a reference for disparity. Only a prediction in metres can measure its scale. */
export function asDisparity(reference: LoadedMap, metres?: Plane): Choice {
  const { prediction, reference: disparities } = pairsOf(metres ?? reference.depth, reference.depth);
  const product = Number(roughly(median(disparities) * (metres ? median(prediction) : ROOM)));
  const label =
    `The ${reference.role} is disparity: depth is ${product} over it, ${metres ? "as measured" : "at a guess"}. ` +
    "Your rig's focal length × baseline is surer";
  return choose(reference, "disparity", product, label);
}

function disparity({ map, reference, sample, predicted }: Trial): OtherReading[] {
  if (mapHolds(map) === "inverse" && !seemsInverse(reference)) return [];
  const pairs = validPairs(
    predicted,
    sample.values.map((value) => 1 / value),
  );
  const isMetric = map.reading.kind === "metric";
  const choices = [
    asDisparity(reference, isMetric ? map.depth : undefined),
    ...(isMetric ? [choose(map, "kind", "inverse", "The prediction is the one that is inverse depth")] : []),
    keep(reference, "disparity"),
  ];
  return [
    { option: "disparity", subject: reference, pairs, seen: "it seems to hold disparity, and not depth", choices },
  ];
}

/** The reference's samples as a z-buffer would hold them, from 0 to 1. */
function bufferValues({ stored, reading, depth }: LoadedMap): Float32Array {
  const top = isFloat(stored.type) ? 1 : LARGEST_UINT16;
  return sampleOf(depth).values.map((value) => (value * reading.unit) / top);
}

const Z_BUFFER = "it seems to be a renderer's non-linear z-buffer";

/** A z-buffer is a line in inverse depth, from 0 at the near plane to 1 at the far one. */
function zBuffer({ inMetres, reference, sample, predicted }: Trial): OtherReading[] {
  const values = bufferValues(reference);
  if (!inMetres || values.some((value) => value > 1) || median(values) < 0.5) return [];
  const valid = validPairs(predicted, values);
  const spec = { method: "least-squares", space: "inverse", holds: "inverse" } as const;
  const line = tryFit(
    [{ prediction: valid.reference.map((value) => 1 - value), reference: valid.prediction }],
    spec,
  ).calibration;
  if (!line) return [];
  const planes = [line.alpha + line.beta, Math.max(line.beta, 1e-4)].map((inverse) => Number(roughly(1 / inverse)));
  const pairs = validPairs(
    predicted,
    values.map((value) => 1 / (line.alpha * (1 - value) + line.beta)),
  );
  const label = `It is a z-buffer from ${planes.join(" to ")} m, as measured. The renderer's own planes are surer`;
  const choices = [choose(reference, "zBuffer", [planes[0], planes[1]], label), keep(reference, "zBuffer")];
  if (planes[1] < 3 * planes[0]) return [];
  const misfits = { now: scaledMisfit(validPairs(predicted, sample.values)), left: scaledMisfit(pairs) };
  return [{ option: "zBuffer", subject: reference, pairs, misfits, seen: Z_BUFFER, choices }];
}

/** A prediction with no unit fits a z-buffer as well as it fits depth, so only the values can tell: they crowd below 1. */
export function askAboutZBuffer(reference: LoadedMap, map: LoadedMap, options: MapOptions): Question | undefined {
  const [low, high] = quantiles(bufferValues(reference), 0.1, 1);
  const isSettled = (options.zBuffer ?? options.unit ?? options.source) !== undefined;
  if (isSettled || map.reading.kind === "metric" || !(low > 0.7 && high > 0.9 && high <= 1)) return undefined;
  const label = "It is a z-buffer from 0.1 to 100 m, at a guess. The renderer's own planes are surer";
  return {
    role: reference.role,
    topic: "zBuffer",
    evidence: `${reference.path}: its values crowd just below the top of their range, so ${Z_BUFFER}.`,
    choices: [choose(reference, "zBuffer", [0.1, 100], label), keep(reference, "zBuffer")],
  };
}

function wrapped({ inMetres, reference, sample, predicted }: Trial): OtherReading[] {
  if (!inMetres || reference.stored.type !== "uint16") return [];
  const { unit } = reference.reading;
  const span = WRAP / unit;
  const turns = sample.values.map((value, i) => Math.max(Math.round((predicted[i] - value) / span), 0));
  // Values that wrap lead up to the largest that fits.
  if (!turns.some(Boolean) || !sample.values.some((value) => value > 0.8 * span)) return [];
  const seen =
    `it seems to have wrapped past ${(WRAP - 1) / unit} m, the most that 16 bits hold, so that far pixels read as near. ` +
    "Save it again as floats, or with fewer units a metre";
  const pairs = validPairs(
    predicted,
    sample.values.map((value, i) => value + turns[i] * span),
  );
  return [{ option: "wrap", subject: reference, pairs, seen, choices: [keep(reference, "wrap")] }];
}

/** Each reading has an option of its name. To add one, write its function and apply the option in `interpret`. */
const READINGS = [flipped, alongRay, disparity, zBuffer, wrapped];

/** `voters` frames are asked. `more` gives the readings that need other files. It is called only where the fit leaves room for a better one. */
export async function askAboutReading(
  frame: LoadedFrame,
  map: LoadedMap,
  reference: LoadedMap,
  options: FrameOptions,
  voters: number,
  more: () => Promise<OtherReading[]>,
): Promise<Question | undefined> {
  const sample = sampleOf(reference.depth);
  const pairs = pairsOf(map.depth, reference.depth);
  if (pairs.reference.length < ENOUGH) return undefined;
  // A reference that is read wrongly may be the very thing that made the prediction look reversed.
  const { inferred } = optionsFor(options, map);
  const isOpen = inferred !== undefined && inferred.witness !== "photo";
  const spaces: Space[] = isOpen ? ["depth", "inverse"] : [mapHolds(map)];
  const misfitOf = (of: Pairs) => Math.min(...spaces.map((holds) => misfit(of, holds)));
  const now = misfitOf(pairs);

  const inMetres = map.reading.kind === "metric" || (isOpen && isFloat(map.stored.type));
  const trial = { frame, map, reference, sample, inMetres, predicted: valuesUnder(sample, map.depth) };
  const isPromising = (other: OtherReading) =>
    other.misfits !== undefined || mayBeFarBetter(misfitOf(fewPairs(other.pairs)), now, voters);
  // Most frames are read rightly, and a few pixels show that. The search for a lens would cost the most.
  const few = { x: fewOf(sample.x), y: fewOf(sample.y), values: fewOf(sample.values) };
  const mayBeRays = alongRay({ ...trial, sample: few, predicted: fewOf(trial.predicted) }).some(isPromising);
  const readings = READINGS.filter((read) => read !== alongRay || mayBeRays);
  const [best] = [...readings.flatMap((read) => read(trial)), ...(now > LEAST_GAIN ? await more() : [])]
    .filter(({ option, subject }) => optionsFor(options, subject)[option] === undefined)
    .filter((other) => 2 * other.pairs.reference.length >= pairs.reference.length && isPromising(other))
    .map((other) => ({ ...other, ...(other.misfits ?? { now, left: misfitOf(other.pairs) }) }))
    .filter(({ left, now }) => isFarBetter(left, now, voters))
    .sort((a, b) => a.left - b.left);
  if (!best) return undefined;
  const { subject, option, seen, choices, left } = best;
  const fit = `Read so, the maps differ by ${percent(left)} in shape, against ${percent(best.now)} now.`;
  return {
    role: subject.role,
    model: subject.model,
    topic: option,
    evidence: `${subject.path}: ${seen}. ${fit}`,
    choices,
  };
}

function percent(share: number): string {
  return `${(100 * share).toFixed(share < 0.1 ? 1 : 0)} %`;
}

/** A render's background, or a sensor's code for "out of range": one value on many pixels, well beyond all others. */
export function askAboutFarPlane(
  reference: LoadedMap,
  prediction: Plane | undefined,
  options: MapOptions,
): Question | undefined {
  const sample = sampleOf(reference.depth);
  const { values } = sample;
  const far = values.reduce((most, value) => Math.max(most, value), 0);
  const rest = values.filter((value) => value < far);
  const share = 1 - rest.length / values.length;
  if (options.missing || share < 0.01 || new Set(rest).size < 20 || rest.some((value) => value > far / 1.5))
    return undefined;
  // A flat backdrop that the prediction sees too is real.
  const under =
    prediction && valuesUnder(sample, prediction).filter((value, i) => values[i] === far && !Number.isNaN(value));
  if (under && Math.abs(median(under) / far - 1) < 0.3) return undefined;
  const { missing } = reference.reading;
  const stored = reference.stored.values[reference.depth.data.indexOf(far)];
  // The shortest decimal that is still the same float32.
  const code =
    [6, 7, 8, 9]
      .map((digits) => Number(stored.toPrecision(digits)))
      .find((short) => Math.fround(short) === Math.fround(stored)) ?? stored;
  return {
    role: reference.role,
    topic: "missing",
    evidence: `${reference.path}: ${percent(share)} of it is a plateau at ${roughly(far)} m, well beyond the rest, as a far clipping plane is.`,
    choices: [
      choose(reference, "missing", [code, ...missing.filter(Boolean)], "That value means missing"),
      choose(reference, "missing", missing, "It is a real surface"),
    ],
  };
}

/** Whether the sensor fits the prediction far worse where its confidence is high than where it is low. */
export function askAboutConfidence(confidence: LoadedMap, sensor: LoadedMap, map: LoadedMap): Question | undefined {
  const sample = sampleOf(sensor.depth);
  const [levels, predicted] = [confidence, map].map(({ depth }) => valuesUnder(sample, depth));
  const middle = median(levels.filter(Number.isFinite));
  const isHigh = levels.some((level) => level > middle)
    ? (level: number) => level > middle
    : (level: number) => level >= middle;
  const [high, low] = [true, false].map((side) => {
    const pairs = validPairs(
      predicted.map((value, i) => (isHigh(levels[i]) === side ? value : Number.NaN)),
      sample.values,
    );
    if (pairs.reference.length < ENOUGH) return Number.NaN;
    if (map.reading.kind !== "metric") return misfit(pairs, mapHolds(map));
    return median(pairs.prediction.map((value, i) => Math.abs(Math.log(value / pairs.reference[i]))));
  });
  if (!(high > 3 * low + 0.05)) return undefined;
  const worse = choose(confidence, "reversed", true, "Larger is worse: keep the pixels at or below the limit");
  return {
    role: "confidence",
    topic: "reversed",
    evidence: `${confidence.path}: where it is large, sensor and prediction differ by ${percent(high)}, and elsewhere by ${percent(low)}. It may be an expected error.`,
    choices: [{ ...worse, flag: "--max-confidence X" }, choose(confidence, "reversed", false, "Larger is better")],
  };
}
