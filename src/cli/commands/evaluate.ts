// `evaluate`: scores predictions against truth.
import { Command, Option } from "commander";
import { InputError } from "../../core/input-error.ts";
import { READ_ONCE } from "../../dataset/frame-loader.ts";
import { stemOf } from "../../dataset/pairing/paths.ts";
import type { ModelPlan } from "../../pipeline/plan.ts";
import { reportSet } from "../../pipeline/report.ts";
import { refuseEmptyRun } from "../../pipeline/run.ts";
import { evaluateSet } from "../../pipeline/score.ts";
import { isVerdictKey } from "../../scoring/gate.ts";
import { withFrameOptions } from "../frame-options.ts";
import { type SetFlags, type SetNeeds, watchRun, withSet } from "../open-set.ts";
import {
  alignmentOption,
  forEachModel,
  oneOf,
  type Repeated,
  repeatable,
  shardOption,
  threadsOption,
  withProtocolOptions,
} from "../options.ts";
import { type ConfidenceFlags, withConfidenceGate, withConfidenceOptions } from "../reference-options.ts";
import { checkResultFiles, deliver, type ResultFlags, withEvaluationOptions } from "../result-options.ts";
import { limitsFrom, withScoringOptions } from "../scoring-flags.ts";

const SENSOR_USES = ["fuse", "fit", "none"] as const;

interface EvaluateFlags extends SetFlags, ResultFlags, ConfidenceFlags {
  readonly name?: Repeated<string>;
  readonly useSensor?: Repeated<(typeof SENSOR_USES)[number]>;
  readonly predKey?: Repeated<string>;
}

export function evaluateCommand(): Command {
  const use =
    "with --truth, score the prediction as `fuse` writes it (fuse, the default), fitted to each frame's sensor (fit), or alone (none)";
  const command = new Command("evaluate")
    .description("score predictions against truth")
    .requiredOption("--pred <path>", "a file or a folder; repeat it to compare models", repeatable(String))
    .option("--truth <path>", "a file or a folder")
    .option("--name <text>", "each model's name in the tables", repeatable(String))
    .option("--rgb <path>", "the photos, for the report and to check that the maps line up")
    .addOption(shardOption())
    .addOption(threadsOption())
    .optionsGroup("As it will be deployed:")
    .option("--adapt <file>", 'score α · prediction + β, from calibrate --save; or "none"', repeatable(String))
    .option("--sensor <path>", "a sensor's depth; with no --truth, it stands in for the truth")
    .addOption(new Option("--use-sensor <how>", use).argParser(repeatable(oneOf(SENSOR_USES))));
  withScoringOptions(withProtocolOptions(withConfidenceOptions(command)).addOption(alignmentOption()));
  return withFrameOptions(withEvaluationOptions(command), ["pred", "truth", "sensor"]).action(evaluate);
}

function evaluate(given: EvaluateFlags): Promise<void> {
  // One --pred may be scored in several ways.
  const ways = Math.max(...[given.align, given.adapt, given.useSensor].map((values) => [values].flat().length));
  const pred = ways > 1 && !Array.isArray(given.pred) ? new Array<string>(ways).fill(given.pred) : given.pred;
  const flags = { ...given, pred, names: given.name === undefined ? undefined : [given.name].flat() };
  return withSet(flags, scoringNeeds(flags), async (set) => {
    const { tasks, frames, plan } = set;
    const outputs = await checkResultFiles(flags, set.inputs);
    const options = { ...watchRun(set, flags), withBreakdown: flags.report !== undefined };
    const scored = await evaluateSet(undefined, tasks, set, plan, options);
    await set.close();
    refuseEmptyRun(scored.evaluation);
    if (scored.evaluation.outside?.length === frames.length) {
      throw new InputError("No frame has any truth in the part that --mask and --between leave to be scored.");
    }
    await deliver([scored.evaluation], flags, outputs, () => reportSet(undefined, tasks, { frames, plan, scored }));
  });
}

function scoringNeeds(flags: EvaluateFlags): SetNeeds {
  const { truth, sensor, confidence } = flags;
  const hasBoth = truth !== undefined && sensor !== undefined;
  if ((truth ?? sensor) === undefined) {
    throw new InputError(
      "Name the true depth with --truth, or a --sensor. With neither, use detect, which has --report and the limits too.",
    );
  }
  if (confidence !== undefined && sensor === undefined) throw new InputError("--confidence needs --sensor.");
  if (flags.useSensor !== undefined && !hasBoth) throw new InputError("--use-sensor needs both --sensor and --truth.");
  const foreign = limitsFrom(flags).find(({ metric }) => isVerdictKey(metric));
  if (foreign) throw new InputError(`${foreign.metric} is a figure of the verdict, so its limit belongs to detect.`);

  const count = [flags.pred].flat().length;
  const aligns = forEachModel("--align", flags.align, count);
  const fits = forEachModel("--adapt", flags.adapt, count).map((path) => (path === "none" ? undefined : path));
  const uses = forEachModel("--use-sensor", flags.useSensor ?? (hasBoth ? "fuse" : "none"), count);
  const models = uses.map((use, i): ModelPlan => {
    const isReplaced = use === "fit" || (aligns[i] ?? "none") !== "none";
    if (fits[i] !== undefined && isReplaced) {
      const rival = use === "fit" ? "--use-sensor fit" : `--align ${aligns[i]}`;
      throw new InputError(
        `${rival} fits each frame anew, so the fit in ${fits[i]} would not be the one that is scored.`,
      );
    }
    // What is deployed has no truth to be aligned to, whatever the preset does.
    if (use === "none") return fits[i] === undefined ? {} : { align: "none" };
    return { align: aligns[i] ?? "none", sensor: use };
  });
  const words = [
    aligns.map((align) => (align === "none" ? "no alignment" : align)),
    fits.map((path) => (path === undefined ? "uncalibrated" : stemOf(path))),
    uses.map((use) => (use === "none" ? "no sensor" : `sensor ${use}`)),
    forEachModel("--pred-key", flags.predKey, count),
  ].filter((values) => new Set(values).size > 1);
  return {
    needs: [truth === undefined ? "sensor" : "truth"],
    aligns: true,
    cacheBytes: READ_ONCE,
    glances: true,
    purpose: { fitsScale: models.some(({ sensor: use }) => use) },
    models,
    tags: models.map((_, i) => words.map((values) => values[i]).join(", ")),
    plan: (plan) => withConfidenceGate(plan, flags),
  };
}
