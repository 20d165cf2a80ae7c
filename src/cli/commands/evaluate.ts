import { Command } from "commander";
import { InputError } from "../../depth/input-error.ts";
import type { Alignment, Protocol } from "../../depth/protocol.ts";
import { type FramePictures, framePictures, worstRows } from "../../export/report/frame-pictures.ts";
import type { Frame } from "../../frames/frame.ts";
import { addBreakdowns, type Breakdown, breakDown } from "../../sets/breakdown.ts";
import { mapHolds } from "../../sets/detect-request.ts";
import type { Evaluation } from "../../sets/results.ts";
import { scoreFrame } from "../../sets/score-frame.ts";
import type { Shard } from "../../sets/shards.ts";
import { type AlignmentFlags, alignmentOption, alignmentsFrom, settledBy } from "../alignment-option.ts";
import { eachFrame } from "../each-frame.ts";
import { withFrameOptions } from "../frame-options.ts";
import { type OpenSet, openSet, runRecord, type SetFlags } from "../open-set.ts";
import { type ProtocolFlags, protocolFrom, repeatable, shardOption, withProtocolOptions } from "../options.ts";
import { checkResultFiles, deliver, type ResultFlags, withEvaluationOptions } from "../result-options.ts";

type EvaluateFlags = SetFlags & ProtocolFlags & AlignmentFlags & ResultFlags & { readonly shard?: Shard };

export function evaluateCommand(): Command {
  const command = new Command("evaluate")
    .description("score predictions against truth")
    .requiredOption("--pred <path>", "a file or a folder; repeat it to compare models", repeatable(String))
    .requiredOption("--truth <path>", "a file or a folder")
    .option("--rgb <path>", "the photos, for the report and to check that the maps line up")
    .addOption(shardOption());
  withProtocolOptions(command).addOption(alignmentOption());
  return withFrameOptions(withEvaluationOptions(command), ["pred", "truth"]).action(evaluate);
}

async function evaluate(flags: EvaluateFlags): Promise<void> {
  const protocol = protocolFrom(flags);
  const asked = alignmentsFrom(flags, [flags.pred].flat().length);
  const aligns = asked.map((align) => align ?? "none");
  const set = await openSet(flags, {
    needs: ["truth"],
    prediction: (given, i) => settledBy(asked[i], given),
    // Each file is read once. A cache would only keep maps alive until they outlast the quick collections.
    cacheBytes: 1024,
  });
  const outputs = await checkResultFiles(flags, set.inputs);

  let breakdowns: Breakdown[] | undefined;
  const { done, skipped } = await eachFrame(set, flags, async (frame, row) => {
    const { scored } = await loadAndScore(set, frame, aligns, protocol);
    if (flags.report !== undefined) {
      breakdowns = scored.map(({ prediction, truth }, i) =>
        addBreakdowns(breakdowns?.[i], breakDown(prediction, truth)),
      );
    }
    return scored.map(({ score }) => ({ ...row, ...score }));
  });
  const models = set.models.map((model, i) => ({ model, align: aligns[i], frames: done.map((rows) => rows[i]) }));
  const evaluation: Evaluation = { command: "evaluate", ...runRecord(set, flags), protocol, skipped, models };

  const worst: FramePictures[] = [];
  for (const { name, index } of flags.report === undefined ? [] : worstRows(evaluation)) {
    const { scored, photo } = await loadAndScore(set, set.frames[index], aligns, protocol);
    worst.push(framePictures(name, scored, photo?.photo));
  }
  await deliver(evaluation, flags, outputs, { breakdowns, worst });
}

async function loadAndScore(set: OpenSet, frame: Frame, aligns: readonly Alignment[], protocol: Protocol) {
  const absent = set.models.find((model) => !frame.predictions.some((prediction) => prediction.model === model));
  if (absent !== undefined) throw new InputError(`${absent} has no prediction for this frame.`);
  const { predictions, truth, photo } = await set.load(frame);
  if (!truth) throw new InputError("This frame has no truth.");
  const candidates = predictions.map((map, i) => ({
    name: map.path,
    prediction: map.depth,
    align: aligns[i],
    holds: mapHolds(map),
  }));
  return { scored: scoreFrame(candidates, truth.depth, protocol, truth.path), photo };
}
