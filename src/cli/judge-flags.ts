// The flags that `detect` and `correct` share, and the plan that they make.
import { Command } from "commander";
import { InputError } from "../core/input-error.ts";
import { onShapeAlone, type Plan } from "../pipeline/plan.ts";
import { FULL_ABILITIES } from "../verdict/abilities.ts";
import { withFrameOptions } from "./frame-options.ts";
import { withModelOptions } from "./model-options.ts";
import type { SetFlags, SetNeeds } from "./open-set.ts";
import { alignmentOption, repeatable, shardOption, wholeNumberBetween, withProtocolOptions } from "./options.ts";
import { type OutputFlags, outputFrom } from "./output-options.ts";
import { type ConfidenceFlags, withConfidenceGate, withConfidenceOptions } from "./reference-options.ts";
import { type ResultFlags, withResultOptions } from "./result-options.ts";
import { withScoringOptions } from "./scoring-flags.ts";

export interface JudgeFlags extends SetFlags, ResultFlags, ConfidenceFlags, OutputFlags {
  readonly out: string;
  readonly shapeOnly?: boolean;
  readonly views?: number;
}

export function judgingCommand(name: string, withOwnOptions: (command: Command) => Command): Command {
  const pred = "the predictions; repeat it to judge several models, each with the others as evidence";
  const command = new Command(name)
    .option("--rgb <path>", "the photos: a file or a folder")
    .requiredOption("--pred <path>", pred, repeatable(String))
    .requiredOption("--out <folder>", "where to write; a run that was cut short resumes there")
    .option("--truth <path>", "also print scores; the outputs stay the same");
  withOwnOptions(command)
    .option("--shape-only", "judge the shape and not the scale, as for relative or inverse depth")
    .option("--adapt <file>", "a fit to this model, from calibrate --save")
    .addOption(shardOption())
    .optionsGroup("More views:")
    .option(
      "--views <N>",
      "use at most N photos of those that overlap; 1 turns them off (default: 5, or 2 with a named partner)",
      wholeNumberBetween(1, FULL_ABILITIES.mostViews),
    )
    .option("--second-rgb <path>", "each frame's partner")
    .option("--second-pred <path>", "the partners' predictions, for the paper's configuration")
    .optionsGroup("Measured depth:")
    .option("--sensor <path>", "a sensor's depth, dense or sparse, as evidence; correct then writes metres");
  withScoringOptions(
    withProtocolOptions(withModelOptions(withConfidenceOptions(command))).addOption(alignmentOption()),
  );
  return withFrameOptions(withResultOptions(command), ["pred", "truth", "sensor"]);
}

/** How to open a set that is to be judged. `own` holds the command's own flags. */
export function judgingNeeds(flags: JudgeFlags, own: Partial<Plan> = {}): SetNeeds {
  if (flags.adapt !== undefined && Array.isArray(flags.pred)) {
    throw new InputError("A fit belongs to one model, so --adapt takes one --pred.");
  }
  if (flags.truth === undefined && (flags.mask ?? flags.between ?? flags.metrics) !== undefined) {
    throw new InputError("--mask, --between and --metrics change only the scores, so they need --truth.");
  }
  if (flags.secondPred !== undefined && flags.secondRgb === undefined) {
    throw new InputError("--second-pred needs --second-rgb.");
  }
  if (flags.confidence !== undefined && flags.sensor === undefined)
    throw new InputError("--confidence needs --sensor.");
  return {
    needs: ["photo"],
    purpose: { judged: true },
    aligns: true,
    resumes: true,
    threads: 1,
    plan(shared) {
      const evidence = { views: { count: flags.views } };
      const plan = withConfidenceGate({ ...shared, ...own, evidence, output: outputFrom(flags) }, flags);
      return flags.shapeOnly ? onShapeAlone(plan) : plan;
    },
  };
}
