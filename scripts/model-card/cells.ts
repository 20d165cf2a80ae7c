// How figures are written. NaN and null, for an output that a rival lacks, become a dash.
import type { Comparison, Figure, Summary } from "./row.ts";

const DASH = "–";

export const FIGURE_NAMES: Record<Figure, string> = { f1: "F1", gain: "Gain", after: "AbsRel after" };

export function table(head: readonly string[], rows: readonly (readonly (string | number)[])[]): string {
  const line = (cells: readonly (string | number)[]) => `| ${cells.join(" | ")} |`.replaceAll("|  |", "| |");
  return [line(head), `|${"---|".repeat(head.length)}`, ...rows.map(line)].join("\n");
}

export function fixed(value: number | null, digits = 3): string {
  return value === null || Number.isNaN(value)
    ? DASH
    : value
        .toFixed(digits)
        .replace(/^-(?=[0.]+$)/, "")
        .replace("-", "−");
}

export function percent(share: number, digits = 0): string {
  return Number.isNaN(share) ? DASH : `${fixed(100 * share, digits)} %`;
}

/** With its interval. It is bold where that leaves out 0. */
export function difference(comparison: Comparison | undefined, digits = 3): string {
  if (!comparison) return DASH;
  const { difference: value, interval, outcome } = comparison;
  const signed = (number: number) => fixed(number, digits).replace(/^(?=.*[1-9])(?=\d)/, "+");
  const middle = outcome === "level" ? signed(value) : `**${signed(value)}**`;
  return interval ? `${middle} (${signed(interval[0])} to ${signed(interval[1])})` : middle;
}

export const SCORE_HEAD = ["Precision", "Recall", "F1", "Gain", "Held"];

export function scoreCells({ under, over, f1, gain, held }: Summary): string[] {
  const pair = (score: "precision" | "recall") => `${fixed(under[score], 2)}/${fixed(over[score], 2)}`;
  return [pair("precision"), pair("recall"), fixed(f1), fixed(gain, 2), percent(held)];
}

export const COURSE_HEAD = "AbsRel: before, 1 iteration, 15";

export function courseCell({ before, once, after }: Summary): string {
  return [before, once, after].map((absRel) => fixed(absRel)).join(", ");
}

/** Fills each {{name}}, and throws on one that has no text. */
export function fillIn(template: string, texts: Readonly<Record<string, string | number>>): string {
  return template.replace(/{{(\w+)}}/g, (_, name: string) => {
    if (!(name in texts)) throw new Error(`The card's template asks for ${name}, which was not measured.`);
    return String(texts[name]);
  });
}
