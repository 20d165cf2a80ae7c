// `detect`: where each prediction is too near or too far.
import { type Command, Option } from "commander";
import { InputError } from "../../core/input-error.ts";
import type { DiskSet } from "../../node/open-set.ts";
import { SUFFIXES } from "../../node/out-folder.ts";
import { detect, verdictSettings } from "../../pipeline/detect.ts";
import { DEFAULT_THRESHOLDS, thresholdFor } from "../../pipeline/plan.ts";
import { detectedFrameSchema } from "../../scoring/results.ts";
import { LIMITS } from "../../verdict/abilities.ts";
import { type JudgeFlags, judgingCommand, judgingNeeds } from "../judge-flags.ts";
import { judgeIntoFolder } from "../judge-set.ts";
import { withSet } from "../open-set.ts";
import { positiveNumber } from "../options.ts";
import { outSizeOption } from "../output-options.ts";
import { checkResultFiles, deliver } from "../result-options.ts";

interface DetectFlags extends JudgeFlags {
  readonly threshold?: number;
  readonly thresholdPercent?: number;
}

export function detectCommand(): Command {
  const metres = `the least error that counts (default: ${DEFAULT_THRESHOLDS.metres})`;
  const percent = `the same for the shape alone, in percent (default: ${DEFAULT_THRESHOLDS.percent})`;
  const threshold = (flag: string, help: string) => new Option(flag, help).argParser(positiveNumber);
  return judgingCommand("detect", (command) =>
    command
      .description("find where each prediction is too near, too far or doubtful; writes NAME.npz and NAME.png")
      .addOption(threshold("--threshold <metres>", metres).conflicts(["thresholdPercent", "shapeOnly"]))
      .addOption(threshold("--threshold-percent <N>", percent).implies({ shapeOnly: true }))
      .addOption(outSizeOption()),
  ).action(async (flags: DetectFlags) => {
    const thresholds = { metres: flags.threshold, percent: flags.thresholdPercent };
    await withSet(flags, judgingNeeds(flags, { thresholds }), (set) => detectSet(flags, set));
  });
}

async function detectSet(flags: DetectFlags, set: DiskSet): Promise<void> {
  const shapeOnly = set.models.every((model) => verdictSettings(set, model, set.plan).mode === "shape-only");
  if (shapeOnly && flags.threshold !== undefined) {
    throw new InputError("This depth is not in metres, so only its shape is judged: use --threshold-percent.");
  }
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
    async run(job, request, { threshold }) {
      const detection = await detect(undefined, set.network, request);
      return { ...(await set.tasks.assess(undefined, { ...job, detection, threshold, withFiles: true })), detection };
    },
  });
  await deliver(
    runs.map((run) => ({ command: "detect", ...run })),
    flags,
    outputs,
  );
}
