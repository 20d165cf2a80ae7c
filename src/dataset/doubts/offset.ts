// Whether a reference is some frames out of step with the predictions, and by how many.
import type { Pairs } from "../../core/fit/pairs.ts";
import { formatCount } from "../../core/format-count.ts";
import { choose, type LoadedMap, mapHolds, type Question } from "../loaded-frame.ts";
import { groupBy } from "../pairing/group-by.ts";
import type { OtherReading } from "./other-readings.ts";
import { fewPairs, GOOD_FIT, misfit, pairsOf } from "./samples.ts";

/** The prediction for the frame that is this many on. */
type Shifted = (by: number) => Promise<LoadedMap | undefined>;

/** Frames out of step are looked for this far, and then for as long as the fit keeps improving. */
const OFFSETS = { always: 3, most: 15 };

export async function outOfStep(map: LoadedMap, reference: LoadedMap, shifted: Shifted): Promise<OtherReading[]> {
  const readings: OtherReading[] = [];
  const roughMisfit = (pairs: Pairs) => misfit(fewPairs(pairs), mapHolds(map));
  const now = roughMisfit(pairsOf(map.depth, reference.depth));
  for (const step of [-1, 1]) {
    let before = Number.POSITIVE_INFINITY;
    for (let by = step; Math.abs(by) <= OFFSETS.most; by += step) {
      const other = await shifted(by);
      if (!other) break;
      const pairs = pairsOf(other.depth, reference.depth);
      const where = `${formatCount(Math.abs(by), "frame")} ${by > 0 ? "on" : "back"}`;
      const seen = `it fits the prediction ${where}, ${other.path}, so the two seem to be out of step`;
      const choices = [
        choose(reference, "offset", by, `Move the ${reference.role} ${where}`),
        choose(reference, "offset", 0, "They are in step"),
      ];
      readings.push({ option: "offset", subject: reference, pairs, seen, choices });
      const left = roughMisfit(pairs);
      // Two maps that are out of step fit each other no better than they fit a neighbour.
      if (left > 2 * now && now < GOOD_FIT * 2) break;
      if (Math.abs(by) >= OFFSETS.always && !(left < before)) break;
      before = Math.min(left, before);
    }
  }
  return readings;
}

function offsetOf({ choices }: Question): number {
  return choices[0].change.offset ?? Number.NaN;
}

/** The questions about an offset, in groups that name the same one, the largest first. */
function byOffset(questions: readonly Question[]): Question[][] {
  const shifted = questions.filter(({ topic }) => topic === "offset");
  return [...groupBy(shifted, offsetOf).values()].sort((a, b) => b.length - a.length);
}

/** Neighbours are alike, so any frame may fit one of them by chance. Only those that name about the same offset count. */
export function inOneStep(questions: readonly Question[]): Question[] {
  const [usual = 0] = byOffset(questions).map(([first]) => offsetOf(first));
  return questions.filter((question) => !(Math.abs(offsetOf(question) - usual) > Math.max(Math.abs(usual) / 3, 1)));
}

/** A model's own errors put one frame's best offset out by one or two, so those that were named are tried on all frames. */
export async function withBestOffset(
  questions: readonly Question[],
  frames: readonly { reference(): Promise<LoadedMap | undefined>; prediction: Shifted }[],
): Promise<Question> {
  const named = byOffset(questions).map(([question]) => ({ question, total: 0 }));
  for (const frame of named.length > 1 ? frames : []) {
    const reference = await frame.reference();
    const misfits: number[] = [];
    for (const { question } of named) {
      const map = await frame.prediction(offsetOf(question));
      misfits.push(map && reference ? misfit(pairsOf(map.depth, reference.depth), mapHolds(map)) : Number.NaN);
    }
    if (misfits.every(Number.isFinite)) for (const [i, one] of named.entries()) one.total += misfits[i];
  }
  return named.sort((a, b) => a.total - b.total)[0].question;
}
