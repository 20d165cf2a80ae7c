// `correct`: moves what the evidence shows to be too near or too far.
import type { Command } from "commander";
import type { DiskSet } from "../../node/open-set.ts";
import { correct } from "../../pipeline/detect.ts";
import { mapSuffix } from "../../pipeline/map-output.ts";
import { DEFAULT_PLAN } from "../../pipeline/plan.ts";
import { SHAPE_SUFFIXES, shapeFilesOf } from "../../pipeline/shape-files.ts";
import { correctedFrameSchema } from "../../scoring/results.ts";
import { type JudgeFlags, judgingCommand, judgingNeeds } from "../judge-flags.ts";
import { judgeIntoFolder } from "../judge-set.ts";
import { withSet } from "../open-set.ts";
import { wholeNumber } from "../options.ts";
import { withOutputOptions } from "../output-options.ts";
import { checkResultFiles, deliver } from "../result-options.ts";

export function correctCommand(): Command {
  const iterations = "at most this many; it stops early when nothing moves";
  return judgingCommand("correct", (command) =>
    withOutputOptions(command)
      .description("move the pixels that are too near or too far; writes NAME.npy, or another --format")
      .option("--mesh", "also write NAME.glb, a textured mesh that is torn at the depth's edges")
      .option("--normals", "also write NAME.normals.png")
      .option("--iterations <N>", iterations, wholeNumber, DEFAULT_PLAN.iterations),
  ).action(async (flags: JudgeFlags & { readonly iterations: number }) => {
    await withSet(flags, judgingNeeds(flags, { iterations: flags.iterations }), (set) => correctSet(flags, set));
  });
}

async function correctSet(flags: JudgeFlags, set: DiskSet): Promise<void> {
  const outputs = await checkResultFiles(flags, set.inputs);
  const { output } = set.plan;
  const maps = [mapSuffix(output), ...shapeFilesOf(output).map((kind) => SHAPE_SUFFIXES[kind])];
  const runs = await judgeIntoFolder(flags, set, {
    command: "correct",
    // Any map that is not plainly the corrected prediction in metres gets a note beside it.
    suffixesFor: ({ mode, calibration }) => (mode === "metric" && !calibration ? maps : [...maps, ".json"]),
    schema: correctedFrameSchema.omit({ name: true, index: true }),
    settingsFor: () => ({ iterations: set.plan.iterations }),
    ask: (request, plan) => correct(undefined, set.network, request, plan),
    assess: (job, step) => set.tasks.assessStep(undefined, { ...job, step, withFiles: true }),
  });
  await deliver(
    runs.map((run) => ({ command: "correct", ...run })),
    flags,
    outputs,
  );
}
