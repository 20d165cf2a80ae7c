// Flags against the true classes: counts, precision, recall and F1.
import { countPairs } from "../core/count-pairs.ts";
import { CLASS_NAMES, type ClassMap, ErrorClass } from "../verdict/classes.ts";
import type { Confusion } from "./results.ts";

export type { Confusion };

/** A score is null where it is 0 / 0, such as the precision of a class that was never flagged. */
export interface ClassScores {
  readonly precision: number | null;
  readonly recall: number | null;
  readonly f1: number | null;
  /**
   * The class's true share of the pixels. Flags dealt at random in the true proportions have this as their expected
   * precision, recall and F1, so it is the paper's random baseline with no sampling noise.
   */
  readonly random: number;
}

export interface DetectorScores {
  readonly under: ClassScores;
  readonly over: ClassScores;
  /** The mean of the classes' F1, leaving out a class that neither occurs nor is flagged. */
  readonly f1: number | null;
  readonly randomF1: number;
  /** The share of the scored pixels that were flagged as either class. */
  readonly flagged: number;
}

/** Over the pixels that neither map is missing. The maps are of one size. */
export function countConfusion(flagged: ClassMap, actual: ClassMap): Confusion {
  const kinds = CLASS_NAMES.length;
  const table = countPairs(flagged.classes, actual.classes, kinds);
  const known = [...CLASS_NAMES.keys()].filter((kind) => kind !== ErrorClass.missing);
  const sum = (rows: number[], columns: number[]) =>
    rows.flatMap((row) => columns.map((column) => table[row * kinds + column])).reduce((a, b) => a + b);
  const counts = (c: number) => ({ flagged: sum([c], known), actual: sum(known, [c]), hits: sum([c], [c]) });
  return { pixels: sum(known, known), under: counts(ErrorClass.under), over: counts(ErrorClass.over) };
}

export function poolConfusion(parts: readonly Confusion[]): Confusion {
  const sum = (pick: (part: Confusion) => number) => parts.reduce((total, part) => total + pick(part), 0);
  const counts = (name: "under" | "over") => ({
    flagged: sum((part) => part[name].flagged),
    actual: sum((part) => part[name].actual),
    hits: sum((part) => part[name].hits),
  });
  return { pixels: sum((part) => part.pixels), under: counts("under"), over: counts("over") };
}

export function detectorScores(confusion: Confusion): DetectorScores {
  const ratio = (part: number, whole: number) => (whole > 0 ? part / whole : null);
  const [under, over] = [confusion.under, confusion.over].map(({ flagged, actual, hits }) => ({
    precision: ratio(hits, flagged),
    recall: ratio(hits, actual),
    f1: ratio(2 * hits, flagged + actual),
    random: ratio(actual, confusion.pixels) ?? 0,
  }));
  const classesSeen = [under, over].filter(({ f1 }) => f1 !== null).length;
  return {
    under,
    over,
    f1: ratio((under.f1 ?? 0) + (over.f1 ?? 0), classesSeen),
    randomF1: ratio(under.random + over.random, classesSeen) ?? 0,
    flagged: ratio(confusion.under.flagged + confusion.over.flagged, confusion.pixels) ?? 0,
  };
}
