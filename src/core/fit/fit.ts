// Finds α and β by one of three methods, or says why there are none.
import { InputError } from "../input-error.ts";
import { medianOfParts } from "../median.ts";
import { type Calibration, isUsable } from "./calibration.ts";
import { type Pairs, type Points, toPoints } from "./pairs.ts";
import { robustLine } from "./robust-line.ts";
import { correlation, isConstant, poolSums, type Sums, sumPoints } from "./sums.ts";
import type { Line } from "./weighted-line.ts";

export const FIT_METHODS = ["least-squares", "median", "robust"] as const;
export type FitMethod = (typeof FIT_METHODS)[number];

export interface FitSpec extends Pick<Calibration, "space" | "holds"> {
  readonly method: FitMethod;
}

export type FitProblem = "too few points" | "constant prediction" | "constant reference" | "reversed" | "unrelated";

export type Fit =
  | { readonly calibration: Calibration; readonly problem?: undefined }
  | {
      readonly calibration?: undefined;
      readonly problem: FitProblem;
      readonly message: string;
      /** The line that was found and must not be applied. */
      readonly refused?: Line;
    };

/** One fit to the pixels of all the frames together. Throws an `InputError` that starts with `subject`. */
export function fitCalibration(frames: readonly Pairs[], spec: FitSpec, subject: string): Calibration {
  return usableFit(tryFit(frames, spec), subject);
}

export function usableFit(fit: Fit, subject: string): Calibration {
  if (fit.problem) throw new InputError(`${subject}: ${fit.message}`);
  return fit.calibration;
}

export function tryFit(frames: readonly Pairs[], spec: FitSpec): Fit {
  const points = frames.map((pairs) => toPoints(pairs, spec));
  return fitPoints(poolSums(points.map(sumPoints)), points, spec);
}

/** Least squares needs the sums alone, and does not look at the points. */
export function fitPoints(sums: Sums, points: readonly Points[], { method, space, holds }: FitSpec): Fit {
  // A scale alone follows from one point, and a scale with a shift from two that differ.
  if (sums.count < (method === "median" ? 1 : 2)) return refuse("too few points", sums, holds);
  if (method !== "median" && isConstant(sums, "x")) return refuse("constant prediction", sums, holds);
  if (method !== "median" && isConstant(sums, "y")) return refuse("constant reference", sums, holds);
  const line = fitLine(sums, points, method);
  // A level line may come out with a slope that is only rounding.
  const isLevel = method !== "median" && line.alpha * Math.sqrt(sums.xx / sums.count) < 1e-9 * sums.meanY;
  if (isUsable(line) && !isLevel) return { calibration: { ...line, space, holds } };
  const problem = correlation(sums) < REVERSED ? "reversed" : "unrelated";
  return { ...refuse(problem, sums, holds), refused: Number.isFinite(line.alpha) ? line : undefined };
}

/** A weak model's poorest frames correlate slightly below 0; inverse depth lies far below. */
const REVERSED = -0.5;

function fitLine(sums: Sums, points: readonly Points[], method: FitMethod): Line {
  const middle = (axis: keyof Points) => medianOfParts(points.map((part) => part[axis]));
  if (method === "median") return { alpha: middle("y") / middle("x"), beta: 0 };
  const alpha = sums.xy / sums.xx;
  return method === "robust" ? robustLine(points, alpha) : { alpha, beta: sums.meanY - alpha * sums.meanX };
}

function refuse(problem: FitProblem, { count }: Sums, holds: Calibration["holds"]) {
  const other = holds === "depth" ? "inverse depth" : "depth, and not inverse depth";
  const messages: Record<FitProblem, string> = {
    "too few points": `${count === 0 ? "No point has" : "Only one point has"} both a prediction and a reference, which is too few to fit.`,
    "constant prediction": "The prediction is constant where there is a reference, so no line can be fitted.",
    "constant reference": "The reference is one constant distance, so no line can be fitted.",
    reversed: `This looks like ${other}: the fit has α ≤ 0, which would swap near and far, so it is not applied.`,
    unrelated: "The prediction does not follow the reference: the fit has no α above 0, so it is not applied.",
  };
  return { problem, message: messages[problem] };
}
