// What kind of model made a map, from its edges, its distance from the second opinion, and the judge's view.
import { ramp } from "../core/ramp.ts";
import type { Judgement } from "../network/dedn/dedn.ts";
import type { Trust } from "../network/dedn/manifest.ts";
import type { Softness } from "./edge-width.ts";

/** All but the odds go from 0 to 1. */
export interface KindOfMap {
  /** The log odds that it is no better than the second opinion, less those of a usual current model's map. */
  readonly weakOdds: number;
  /** How much of a direction it gets, and how far its spread is a weak map's. */
  readonly weakness: number;
  readonly doubt: number;
  readonly dated: number;
  /** Whether it is so much worse than the second opinion that its scale is too. */
  readonly plainlyDated: number;
}

/** `apart` is the shapes' mean distance in log depth. */
export function kindOfMap(
  judged: Pick<Judgement, "weak" | "dated">,
  { typical: softness, narrow }: Softness,
  apart: number,
  trust: Trust,
): KindOfMap {
  const { edges, disagreement, middling } = trust;
  const [judgedWeak, judgedDated] = [logOdds(judged.weak), logOdds(judged.dated)];
  // Past some distance the second opinion is as likely to be the one that failed.
  const distance = Math.log(Math.min(Math.max(apart, disagreement.least), disagreement.most) / disagreement.usual);
  const weakOdds = edges.weight * softness + disagreement.weight * distance + trust.judgeWeight * judgedWeak;
  const datedOdds = judgedDated + edges.weight * softness;
  const [dated, plainlyDated] = [ramp(datedOdds, trust.dated), ramp(datedOdds, trust.plainlyDated)];
  // Crisp edges never prove a map right.
  const weakness = Math.max(dated, ramp(weakOdds, trust.weak), ramp(judgedWeak, trust.plainlyWeak));
  const middlingOdds = middling.edges * narrow + middling.judge * judgedDated + middling.disagreement * distance;
  return { weakOdds, weakness, doubt: Math.max(weakness, ramp(middlingOdds, trust.doubted)), dated, plainlyDated };
}

/** Finite, even where single precision has rounded the chance to 0 or 1. */
function logOdds(chance: number): number {
  return Math.log((chance + 1e-7) / (1 - chance + 1e-7));
}
