// `detect`: where each prediction is too near or too far.
import { type Command, Option } from "commander";
import { InputError } from "../../core/input-error.ts";
import type { DiskSet } from "../../node/open-set.ts";
import { SUFFIXES } from "../../node/out-folder.ts";
import { detect, verdictSettings } from "../../pipeline/detect.ts";
import { detectionJob } from "../../pipeline/detect-request.ts";
import { DEFAULT_THRESHOLDS, thresholdFor } from "../../pipeline/plan.ts";
import { reportSet } from "../../pipeline/report.ts";
import type { FrameJob } from "../../pipeline/run.ts";
import { evaluateSet } from "../../pipeline/score.ts";
import { ESTIMATES, isVerdictKey } from "../../scoring/gate.ts";
import { detectedFrameSchema } from "../../scoring/results.ts";
import { LIMITS } from "../../verdict/abilities.ts";
import type { Detection } from "../../verdict/types.ts";
import { type JudgeFlags, judgingCommand, judgingNeeds } from "../judge-flags.ts";
import { judgeIntoFolder, settledPlan } from "../judge-set.ts";
import { withSet } from "../open-set.ts";
import { positiveNumber } from "../options.ts";
import { outSizeOption } from "../output-options.ts";
import { checkResultFiles, deliver, withReportAndLimits } from "../result-options.ts";
import { limitsFrom } from "../scoring-flags.ts";
import { tell } from "../terminal.ts";

interface DetectFlags extends JudgeFlags {
  readonly threshold?: number;
  readonly thresholdPercent?: number;
}

export function detectCommand(): Command {
  const metres = `the least error that counts (default: ${DEFAULT_THRESHOLDS.metres})`;
  const percent = `the same for the shape alone, in percent (default: ${DEFAULT_THRESHOLDS.percent})`;
  const threshold = (flag: string, help: string) => new Option(flag, help).argParser(positiveNumber);
  const judging = judgingCommand("detect", (command) =>
    command
      .description("find where each prediction is too near, too far or doubtful; writes NAME.npz and NAME.png")
      .addOption(threshold("--threshold <metres>", metres).conflicts(["thresholdPercent", "shapeOnly"]))
      .addOption(threshold("--threshold-percent <N>", percent).implies({ shapeOnly: true }))
      .addOption(outSizeOption()),
  );
  return withReportAndLimits(judging).action(async (flags: DetectFlags) => {
    const thresholds = { metres: flags.threshold, percent: flags.thresholdPercent };
    await withSet(flags, judgingNeeds(flags, { thresholds }), (set) => detectSet(flags, set));
  });
}

async function detectSet(flags: DetectFlags, set: DiskSet): Promise<void> {
  const shapeOnly = set.models.every((model) => verdictSettings(set, model, set.plan).mode === "shape-only");
  if (shapeOnly && flags.threshold !== undefined) {
    throw new InputError("This depth is not in metres, so only its shape is judged: use --threshold-percent.");
  }
  checkLimits(flags, set);
  const outputs = await checkResultFiles(flags, set.inputs);
  const runs = await judgeIntoFolder(flags, set, {
    command: "detect",
    suffixesFor: () => SUFFIXES.detect,
    schema: detectedFrameSchema.omit({ name: true, index: true }),
    settingsFor({ mode }, { abilities }) {
      const threshold = thresholdFor(set.plan, mode === "shape-only", abilities);
      if (mode === "metric" && flags.threshold !== undefined && flags.threshold !== threshold.value) {
        throw new InputError(`--threshold ${flags.threshold}: ${LIMITS.threshold(threshold.value)}`);
      }
      return { threshold };
    },
    ask: (request) => detect(undefined, set.network, request),
    async assess(job, detection, { threshold }) {
      return { ...(await set.tasks.assess(undefined, { ...job, detection, threshold, withFiles: true })), detection };
    },
  });
  const detections = runs.map((run) => ({ command: "detect" as const, ...run }));
  await deliver(detections, flags, outputs, async () => {
    const options = { shard: flags.shard, withBreakdown: true };
    const scored =
      flags.truth === undefined ? undefined : await evaluateSet(undefined, set.tasks, set, set.plan, options);
    const judged = { runs: detections, plan: settledPlan(set), detect: (job: FrameJob) => detectIn(set, job) };
    return reportSet(undefined, set.tasks, { frames: set.frames, plan: set.plan, scored }, judged);
  });
}

async function detectIn(set: DiskSet, { frame, model, plan }: FrameJob): Promise<Detection> {
  const job = detectionJob(set, frame, model, plan, (await set.detector()).abilities);
  return detect(undefined, set.network, await set.tasks.request(undefined, job));
}

/** Refuses before the work a limit that no frame could be held to. */
function checkLimits(flags: DetectFlags, set: DiskSet): void {
  for (const metric of new Set(limitsFrom(flags).map((limit) => limit.metric))) {
    const held = flags.truth !== undefined || isVerdictKey(metric) ? metric : ESTIMATES[metric];
    if (!held) throw new InputError(`A limit on ${metric} needs --truth. With none, limit predictedAbsRel or wrong.`);
    if (
      held === "predictedTooFar" &&
      set.models.some((model) => verdictSettings(set, model, set.plan).mode !== "metric")
    ) {
      throw new InputError(`A limit on ${metric} needs a verdict in metres. Calibrate the model, and pass --adapt.`);
    }
    if (held !== metric)
      tell(`There is no truth, so the limit on ${metric} holds for the detector's estimate, ${held}.`);
  }
}
