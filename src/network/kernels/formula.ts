// Arithmetic on each pixel's channels, written down so that a backend can do all of it in one step.
import type { Maps } from "./kernels.ts";

export type Operator = "add" | "sub" | "mul" | "min" | "abs" | "exp" | "log" | "tanh" | "sigmoid";

/** One number for each pixel. Maps of one pixel hold for all of them. */
export type Term =
  | number
  | { readonly maps: Maps; readonly channel: number }
  | { readonly operator: Operator; readonly operands: readonly Term[] };

export function channelsOf(maps: Maps): Term[] {
  return Array.from({ length: maps.shape[3] }, (_, channel) => ({ maps, channel }));
}

function unary(operator: Operator) {
  return (a: Term): Term => ({ operator, operands: [a] });
}

function binary(operator: Operator) {
  return (a: Term, b: Term): Term => ({ operator, operands: [a, b] });
}

export const [add, sub, mul, min] = (["add", "sub", "mul", "min"] as const).map(binary);
export const [abs, exp, log, tanh, sigmoid] = (["abs", "exp", "log", "tanh", "sigmoid"] as const).map(unary);

/** `input` counts the formula's inputs, and `operands` its earlier steps. */
export type FormulaStep =
  | { readonly constant: number }
  | { readonly input: number; readonly channel: number }
  | { readonly operator: Operator; readonly operands: readonly number[] };

export interface Formula {
  readonly inputs: readonly Maps[];
  readonly steps: readonly FormulaStep[];
  /** The step that gives each channel of the result. */
  readonly outputs: readonly number[];
  readonly shape: Maps["shape"];
}

/** Puts the terms in order, each once. */
export function formulaOf(terms: readonly Term[]): Formula {
  const inputs: Maps[] = [];
  const steps: FormulaStep[] = [];
  const places = new Map<Term, number>();
  const stepOf = (term: Term): FormulaStep => {
    if (typeof term === "number") return { constant: term };
    if ("operator" in term) return { operator: term.operator, operands: term.operands.map(placeOf) };
    if (!inputs.includes(term.maps)) inputs.push(term.maps);
    return { input: inputs.indexOf(term.maps), channel: term.channel };
  };
  const placeOf = (term: Term): number => {
    const place = places.get(term) ?? steps.push(stepOf(term)) - 1;
    places.set(term, place);
    return place;
  };
  const outputs = terms.map(placeOf);
  const [height, width] = [1, 2].map((axis) => Math.max(...inputs.map(({ shape }) => shape[axis])));
  return { inputs, steps, outputs, shape: [1, height, width, terms.length] };
}
