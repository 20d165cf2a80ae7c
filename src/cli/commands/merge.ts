// `merge`: joins the shards of a run.
import { Command } from "commander";
import { InputError } from "../../core/input-error.ts";
import { diskSource } from "../../node/disk.ts";
import { mergeRuns } from "../../scoring/merge.ts";
import { type Results, readResults } from "../../scoring/results.ts";
import { checkResultFiles, deliver, type ResultFlags, withEvaluationOptions } from "../result-options.ts";
import { resultsText } from "../results-text.ts";
import { ExitStatus, tell } from "../terminal.ts";

export function mergeCommand(): Command {
  const command = new Command("merge")
    .description("join the shards' JSON, and print the JSON of one whole run")
    .argument("<files...>", "what each shard of evaluate, detect or correct printed with --json");
  return withEvaluationOptions(command).action(merge);
}

async function merge(paths: string[], flags: ResultFlags): Promise<void> {
  const outputs = await checkResultFiles(flags, paths);
  const files: { path: string; runs: Results[] }[] = [];
  for (const path of paths) files.push({ path, runs: await readResults(await diskSource(path)) });
  const runs = mergeRuns(files);
  const [results] = runs;
  if (results.command !== "evaluate" && flags.latex !== undefined) {
    throw new InputError(`--latex needs shards of evaluate, and these are of ${results.command}.`);
  }
  if (results.command === "correct" && (flags.report ?? flags.failAbove ?? flags.failBelow)) {
    throw new InputError("--report and the limits need shards of evaluate or detect, and these are of correct.");
  }
  const skipped = new Set(runs.flatMap((run) => run.skipped.map(({ name, reason }) => `Skipped ${name}. ${reason}`)));
  for (const line of skipped) tell(line);
  if (skipped.size > 0) process.exitCode = ExitStatus.someFramesFailed;
  tell(resultsText(...runs));
  await deliver(runs, { ...flags, json: true }, outputs, async () => {
    const verdicts = runs.flatMap((run) => (run.command === "detect" ? { detections: run } : []));
    const evaluation = results.command === "evaluate" ? results : undefined;
    return (await import("../../export/report/report.ts")).htmlReport({ evaluation, verdicts });
  });
}
