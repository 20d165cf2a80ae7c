import { isFloat } from "../../formats/values.ts";
import type { Choice, LoadedMap, Question } from "../loaded-frame.ts";
import { type FrameOptions, flagFor, type MapOptions, optionsFor } from "../options.ts";
import { choose, roughly } from "./choices.ts";
import type { Comparison } from "./comparison.ts";

/** A weak model is off by up to twice, and the nearest mix-up of units is 1000 for 256. */
export const SUSPECT_RATIO = 2.9;
const NEAR_RATIO = 1.5;

export const UNITS = new Map([
  [256, "as in KITTI and ZoeDepth"],
  [5000, "as in TUM and ICL"],
  [1000, "in millimetres"],
  [100, "in centimetres"],
  [1, "in metres"],
]);

export function unitIsGiven({ unit, source }: MapOptions): boolean {
  return unit !== undefined || source !== undefined;
}

export function chooseUnit(map: LoadedMap, unit: number): Choice {
  const meaning = UNITS.get(unit);
  const label = `The ${map.role} has ${unit} ${unit === 1 ? "unit" : "units"} a metre${meaning ? `, ${meaning}` : ""}`;
  return choose(map, "unit", unit, label);
}

/** Whether the prediction and the reference are so far apart that a unit, or the kind, must be wrong. */
export function askAboutScale(
  map: LoadedMap,
  reference: LoadedMap,
  medians: Comparison,
  all: FrameOptions,
  otherwise: [Choice, Choice],
): Question | undefined {
  const ratio = medians.prediction / medians.reference;
  const isOff = (factor: number, limit: number) => Math.abs(Math.log(factor)) > Math.log(limit);
  if (!isOff(ratio, SUSPECT_RATIO)) return undefined;

  const isGiven = (side: LoadedMap) => unitIsGiven(optionsFor(all, side));
  // An integer file's unit is the likelier to be wrong.
  const doubtIn = ({ side, left }: { side: LoadedMap; left: number }) =>
    Math.abs(Math.log(left)) + Number(isFloat(side.stored.type));
  const cures = [reference, map]
    .flatMap((side) =>
      [...UNITS.keys()].map((unit) => ({
        side,
        unit,
        left: ratio * (side.reading.unit / unit) ** (side === map ? 1 : -1),
      })),
    )
    .filter(({ left }) => !isOff(left, NEAR_RATIO))
    .sort((a, b) => doubtIn(a) - doubtIn(b));
  // Once one side's unit is given, the other's is doubted only where it seems to be the same.
  const open = cures.filter(({ side, unit }) => {
    const other = side === map ? reference : map;
    return (
      !isGiven(side) && (!isGiven(other) || unit === other.reading.unit || (isFloat(side.stored.type) && unit === 1000))
    );
  });
  const { kind } = optionsFor(all, map);
  if (open.length === 0 && (cures.length > 0 || kind !== undefined || isGiven(map))) return undefined;

  const assumed = [map, reference].filter((side) => !isGiven(side));
  const seen =
    `${map.path}: its median is ${roughly(medians.prediction)} m, against ${roughly(medians.reference)} m in ${reference.path}, ` +
    `a ratio of ${roughly(ratio)}. Assumed: ${assumed.map((side) => `${flagFor(side.role, "unit")} ${side.reading.unit}`).join(", ")}.`;
  const slot = { role: map.role, model: map.model };
  if (open.length === 0) {
    return {
      ...slot,
      topic: "scale",
      evidence: `${seen} No common unit explains that, so it may be relative depth.`,
      choices: otherwise,
    };
  }
  const keep = {
    ...chooseUnit(open[0].side, open[0].side.reading.unit),
    label: "The units are right: the prediction is that far off",
  };
  const choices = [...open.map(({ side, unit }) => chooseUnit(side, unit)), otherwise[0], keep];
  return { ...slot, topic: "unit", evidence: `${seen} Another unit would explain that.`, choices };
}
