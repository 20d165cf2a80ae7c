import { isFloat } from "../../formats/values.ts";
import type { Choice, LoadedMap, Question } from "../loaded-frame.ts";
import { signOfRelative, spreadOf } from "../meaning/spread.ts";
import { type FrameOptions, optionsFor } from "../options.ts";
import { choose, roughly } from "./choices.ts";
import { compare, quantiles } from "./comparison.ts";
import { askAboutScale, chooseUnit, UNITS, unitIsGiven } from "./unit-doubts.ts";

/** What is about to be done with the frames. */
export interface Purpose {
  /** The detector will run. */
  readonly judged?: boolean;
  /** The prediction will be compared with the truth, if there is one. True by default. */
  readonly scored?: boolean;
  /** A scale and a shift will be fitted, in a space that the user has not named. */
  readonly fitsScale?: boolean;
}

const REVERSED = -0.6;
/** In metres. The detector was trained on rooms. */
const KNOWN_RANGE = { median: [0.2, 12], far: 20 };

/** The first thing about a prediction's kind, unit or range that the evidence speaks against. */
export function askAboutPrediction(
  map: LoadedMap,
  reference: LoadedMap | undefined,
  all: FrameOptions,
  purpose: Purpose,
): Question | undefined {
  const options = optionsFor(all, map);
  if (options.fitted) return undefined;
  const { judged, scored = true, fitsScale } = purpose;
  const slot = { role: map.role, model: map.model };
  const comparison = reference && compare(map.depth, reference.depth);
  const kindIsGiven = options.kind !== undefined || options.source !== undefined;
  const needsAlignment = scored && comparison !== undefined && !judged && !fitsScale;
  const asInverse = judged
    ? choose(slot, "kind", "inverse", "It is inverse depth: larger is nearer")
    : align(map, fitsScale ? "--space inverse" : "--align inverse", "inverse");
  const asRelative = judged
    ? choose(slot, "kind", "relative", "It is relative depth: larger is farther")
    : align(map, "--align affine", "depth");
  const asMetric = choose(slot, "kind", "metric", "It is metric depth: take it as it is");

  if (!kindIsGiven && comparison && comparison.correlation < REVERSED) {
    const evidence = `${map.path}: This looks like inverse depth: it is large where the ${reference.role} is small.`;
    return { ...slot, topic: "kind", evidence, choices: [asInverse, asMetric] };
  }
  if (fitsScale) return undefined;
  if (map.reading.kind !== "metric") {
    const sign = kindIsGiven ? undefined : signOfRelative(map.stored, spreadOf(map.stored));
    const isInverse = map.reading.kind !== "relative";
    if (needsAlignment) {
      const evidence = `${map.path}: it is not metric depth${sign ? ` (${sign})` : ""}, so it must be aligned to the truth before it is scored.`;
      return {
        ...slot,
        topic: "scale",
        evidence,
        choices: isInverse ? [asInverse] : [asRelative, align(map, "--align median", "depth")],
      };
    }
    if (!sign || comparison || options.shapeOnly || map.stored.type === "uint8" || !judged) return undefined;
    const evidence = `${map.path}: ${sign}, so it is not in metres, and the file does not say whether larger is nearer or farther.`;
    return {
      ...slot,
      topic: "kind",
      evidence,
      choices: [asInverse, asRelative, chooseUnit(map, map.reading.unit * (isFloat(map.stored.type) ? 1 : 1000))],
    };
  }
  if (options.shapeOnly) return undefined;
  const scale =
    scored && comparison ? askAboutScale(map, reference, comparison, all, [asRelative, asMetric]) : undefined;
  if (scale || !judged || kindIsGiven || unitIsGiven(options)) return scale;
  return askAboutRange(map, [asInverse, asRelative]);
}

function align({ role, model }: LoadedMap, flag: string, fitted: "depth" | "inverse"): Choice {
  const how = flag.endsWith("median") ? "Scale it by the ratio of the medians" : "Fit a scale and a shift";
  const label = fitted === "inverse" ? "It is inverse depth: fit it in inverse depth" : `It is relative depth. ${how}`;
  return { label, flag, slot: { role, model }, change: { fitted } };
}

function askAboutRange(map: LoadedMap, kinds: readonly Choice[]): Question | undefined {
  const [middle, far] = quantiles(map.depth, [0.5, 0.9]);
  const [least, most] = KNOWN_RANGE.median;
  if (middle >= least && middle <= most && far <= KNOWN_RANGE.far) return undefined;
  const slot = { role: map.role, model: map.model };
  const { unit } = map.reading;
  const indoors = [...UNITS.keys()].filter(
    (other) => other !== unit && (middle * unit) / other >= 0.5 && (middle * unit) / other <= 6,
  );
  return {
    ...slot,
    topic: "range",
    evidence:
      `${map.path}: at ${unit} ${unit === 1 ? "unit" : "units"} a metre its median depth is ${roughly(middle)} m, and a tenth of it lies beyond ` +
      `${roughly(far)} m. The detector knows rooms, from about 0.5 to 10 m, so it does not judge this in metres unasked.`,
    choices: [
      { label: "Judge its shape alone", flag: "--shape-only", slot, change: { shapeOnly: true } },
      ...indoors.map((other) => chooseUnit(map, other)),
      ...kinds,
      { ...chooseUnit(map, unit), label: "The unit is right: judge it in metres anyway" },
    ],
  };
}
