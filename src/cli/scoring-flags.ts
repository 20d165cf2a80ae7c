// The flags that narrow the scores to a part of each frame, and add metrics to them.
import { type Command, InvalidArgumentError, Option } from "commander";
import { InputError } from "../core/input-error.ts";
import type { Protocol } from "../core/protocol.ts";
import { DEFAULT_THRESHOLDS } from "../pipeline/plan.ts";
import type { Limit } from "../scoring/gate.ts";
import { ALL_METRIC_KEYS, type MetricKey, SHAPE_KEYS } from "../scoring/metrics.ts";
import { numbersIn } from "./frame-options.ts";
import { positiveNumber } from "./options.ts";

export interface ScoringFlags {
  readonly mask?: string;
  readonly outsideMask?: boolean;
  readonly between?: Protocol["between"];
  readonly metrics?: "all" | readonly MetricKey[];
  readonly tooFarWithin?: number;
  readonly tooFarBy?: number;
  readonly failAbove?: readonly Limit[];
  readonly failBelow?: readonly Limit[];
}

export function metricsOption(help: string): Option {
  return new Option("--metrics <names>", help).argParser((text) => {
    if (text === "all") return text;
    const keys = text
      .split(",")
      .map((name) => ALL_METRIC_KEYS.find((key) => key.toLowerCase() === name.trim().toLowerCase()));
    if (!keys.includes(undefined)) return [...new Set(keys)];
    throw new InvalidArgumentError(`It must be "all", or some of ${ALL_METRIC_KEYS.join(",")}.`);
  });
}

export function withScoringOptions(command: Command): Command {
  const fits = (ends: number[]) => ends.length === 2 && ends[0] >= 0 && ends[0] < ends[1] && Number.isFinite(ends[1]);
  const band = (text: string) => numbersIn(text, "two distances with a comma between, the nearer first", fits);
  const metrics = `"all" adds ${SHAPE_KEYS.join(", ")}; a list, such as absRel,delta1, chooses evaluate's columns`;
  return command
    .option("--mask <path>", "score only where each frame's mask is not 0; one file holds for every frame")
    .option("--outside-mask", "score where it is 0 instead")
    .option("--between <near,far>", "score only the truth in this band, with the whole frame's alignment", band)
    .addOption(metricsOption(metrics))
    .option(
      "--too-far-within <metres>",
      "add tooFar: the share of what is this near that is put too far",
      positiveNumber,
    )
    .option("--too-far-by <metres>", `by more than this (default: ${DEFAULT_THRESHOLDS.metres})`, positiveNumber);
}

export function limitsFrom({ failAbove = [], failBelow = [] }: ScoringFlags): Limit[] {
  return [...failAbove, ...failBelow];
}

export function columnsFrom({ metrics }: ScoringFlags): readonly MetricKey[] | undefined {
  return metrics === "all" ? undefined : metrics;
}

/** A column or a limit asks for its metric. What is not given is left out, so that older runs still resume. */
export function scoringFrom(flags: ScoringFlags): Partial<Protocol> {
  const { mask, outsideMask, between, tooFarWithin: within, tooFarBy: by } = flags;
  const named: string[] = [...(columnsFrom(flags) ?? []), ...limitsFrom(flags).map(({ metric }) => metric)];
  if (outsideMask && mask === undefined) throw new InputError("--outside-mask needs --mask.");
  if (within === undefined && (by !== undefined || named.some((key) => /tooFar/i.test(key)))) {
    throw new InputError("The share that is too far needs a distance, such as --too-far-within 2.");
  }
  return {
    ...(between && { between }),
    ...(mask !== undefined && { mask: outsideMask ? "outside" : "inside" }),
    ...((flags.metrics === "all" || SHAPE_KEYS.some((key) => named.includes(key))) && { metrics: "all" }),
    ...(within !== undefined && { tooFar: { within, by: by ?? DEFAULT_THRESHOLDS.metres } }),
  };
}
