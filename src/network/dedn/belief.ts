// The form of the networks' outputs, as in models/dedn/nets/belief.py.
import { add, exp, min, type Term } from "../kernels/formula.ts";
import type { Maps } from "../kernels/kernels.ts";

/** A logistic distribution over ln(truth / prediction) at each cell. */
export type Belief = { readonly centre: Maps; readonly scale: Maps };

const LEAST_SCALE = 0.012;
export const TYPICAL_LOG_SCALE = -2.8;

export function toScale(raw: Term): Term {
  return add(exp(min(add(raw, TYPICAL_LOG_SCALE), 1)), LEAST_SCALE);
}
