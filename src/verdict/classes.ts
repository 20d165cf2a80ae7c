// The classes that follow from a verdict, and those that follow from the truth.
import { countPairs } from "../core/count-pairs.ts";
import type { DepthMap, Plane, Size } from "../core/depth-map.ts";
import type { PredictedErrors, Threshold } from "../core/error-field.ts";
import { bytesInBlocks, simd } from "../core/simd/simd.ts";

/** The truth knows only the first four. For a verdict, `right` means likely right. */
export const ErrorClass = { right: 0, under: 1, over: 2, missing: 3, doubtful: 4, cannotTell: 5 } as const;

export const CLASS_NAMES = ["likely right", "too near", "too far", "missing", "doubtful", "cannot tell"] as const;

/** A pixel is too near, too far or doubtful when the probability of that passes this. */
export const FLAG_PROBABILITY = 0.5;
/** A pixel is likely right when the probability that it is wrong stays below this. */
export const CLEAR_PROBABILITY = 0.2;

/** The arithmetic that the rule needs, so that a shader can run it too. */
export interface Arithmetic<Value> {
  constant(value: number): Value;
  add(a: Value, b: Value): Value;
  ifGreater(a: Value, b: Value, chosen: Value, otherwise: Value): Value;
}

/** The one rule for the class of a pixel that has a prediction. */
export function classRule<Value>({ constant, add, ifGreater }: Arithmetic<Value>, under: Value, over: Value): Value {
  const wrong = add(under, over);
  const flag = constant(FLAG_PROBABILITY);
  const unsure = ifGreater(wrong, flag, constant(ErrorClass.doubtful), constant(ErrorClass.cannotTell));
  const undirected = ifGreater(constant(CLEAR_PROBABILITY), wrong, constant(ErrorClass.right), unsure);
  return ifGreater(
    under,
    flag,
    constant(ErrorClass.under),
    ifGreater(over, flag, constant(ErrorClass.over), undirected),
  );
}

const NUMBERS: Arithmetic<number> = {
  constant: (value) => value,
  add: (a, b) => a + b,
  ifGreater: (a, b, chosen, otherwise) => (a > b ? chosen : otherwise),
};

export function classOf(under: number, over: number): number {
  return Number.isNaN(under) ? ErrorClass.missing : classRule(NUMBERS, under, over);
}

/** One `ErrorClass` a pixel. */
export interface ClassMap extends Size {
  readonly classes: Uint8Array;
}

/** Of the pixels that are not missing. */
export interface Shares {
  readonly under: number;
  readonly over: number;
  readonly doubtful: number;
  readonly cannotTell: number;
  readonly right: number;
}

export function describeThreshold({ value, unit }: Threshold): string {
  return `${value} ${unit === "metres" ? "m" : "%"}`;
}

/** prediction − truth, in metres or in percent of the prediction. The two maps are of one size. */
export function trueError(prediction: DepthMap, truth: DepthMap, unit: Threshold["unit"]): Plane {
  const data = new Float32Array(truth.data.length);
  for (let i = 0; i < data.length; i++) {
    const error = prediction.data[i] - truth.data[i];
    data[i] = unit === "metres" ? error : (100 * error) / prediction.data[i];
  }
  return { width: truth.width, height: truth.height, data };
}

/** The threshold is in the error's unit. */
export function trueClasses({ width, height, data }: Plane, threshold: number): ClassMap {
  const classes = new Uint8Array(data.length);
  for (let i = 0; i < data.length; i++) {
    if (Number.isNaN(data[i])) classes[i] = ErrorClass.missing;
    else if (data[i] < -threshold) classes[i] = ErrorClass.under;
    else if (data[i] > threshold) classes[i] = ErrorClass.over;
  }
  return { width, height, classes };
}

/** The `trueClasses` of the `trueError`, with no need for that map. */
export function actualClasses(
  { prediction, truth }: Record<"prediction" | "truth", DepthMap>,
  { value, unit }: Threshold,
): ClassMap {
  const classes = bytesInBlocks([prediction.data, truth.data], (count) =>
    simd.classifyErrors(count, value, unit === "metres"),
  );
  return { width: truth.width, height: truth.height, classes };
}

/** Each pixel's `classOf`, to which a test holds it. */
export function flaggedClasses({ width, height, under, over }: PredictedErrors): ClassMap {
  const classes = bytesInBlocks([under, over], (count) =>
    simd.classifyChances(count, FLAG_PROBABILITY, CLEAR_PROBABILITY),
  );
  return { width, height, classes };
}

export function classShares({ classes }: ClassMap): Shares {
  const kinds = CLASS_NAMES.length;
  const counts = countPairs(classes, classes, kinds).filter((_, i) => i % (kinds + 1) === 0);
  const valid = Math.max(classes.length - counts[ErrorClass.missing], 1);
  const share = (name: keyof Shares) => counts[ErrorClass[name]] / valid;
  return {
    under: share("under"),
    over: share("over"),
    doubtful: share("doubtful"),
    cannotTell: share("cannotTell"),
    right: share("right"),
  };
}
