// What a command does with a set's results: print them, write them, and hold them to a limit.
import { dirname, resolve, sep } from "node:path";
import type { Command } from "commander";
import { InputError } from "../core/input-error.ts";
import { resultsJson } from "../export/json.ts";
import { meansLatex } from "../export/latex.ts";
import { meansTable, setMeans } from "../export/means-table.ts";
import { Outputs } from "../node/outputs.ts";
import { gateFailures, type Limit, parseLimits } from "../scoring/gate.ts";
import type { Results } from "../scoring/results.ts";
import { asArgument, overwriteOption } from "./options.ts";
import { evaluationText, resultsText } from "./results-text.ts";
import { columnsFrom, limitsFrom, type ScoringFlags } from "./scoring-flags.ts";
import { ExitStatus, print, tell } from "./terminal.ts";

export interface ResultFlags extends Pick<ScoringFlags, "metrics" | "failAbove" | "failBelow"> {
  readonly json?: boolean;
  readonly csv?: string;
  readonly overwrite?: boolean;
  readonly latex?: string;
  readonly report?: string;
}

export function withResultOptions(command: Command): Command {
  return command
    .optionsGroup("Results:")
    .option("--json", "print the results as JSON")
    .option("--csv <file>", "write a row for each frame")
    .addOption(overwriteOption());
}

export function withEvaluationOptions(command: Command): Command {
  return withReportAndLimits(withResultOptions(command)).option("--latex <file>", "write the means as a LaTeX table");
}

export function withReportAndLimits(command: Command): Command {
  const limits =
    (side: "above" | "below") =>
    (text: string, earlier: Limit[] = []) => [...earlier, ...asArgument((part) => parseLimits(part, side))(text)];
  const above = "exit with 3 if this mean is higher, or a frame is skipped; also p95.metric=N and worst.metric=N";
  return command
    .optionsGroup("Results:")
    .option("--report <file>", "write a self-contained HTML report")
    .option("--fail-above <metric=N>", above, limits("above"))
    .option(
      "--fail-below <metric=N>",
      "the same for figures that are the better the higher, such as delta1",
      limits("below"),
    );
}

/** Refuses before the work what could not be written after it. */
export async function checkResultFiles(flags: ResultFlags & { readonly out?: string }, inputs: readonly string[]) {
  const { csv, latex, report, out, overwrite } = flags;
  const paths = [csv, latex, report].filter((path) => path !== undefined);
  if (new Set(paths.map((path) => resolve(path))).size < paths.length) {
    throw new InputError("--csv, --latex and --report must name different files.");
  }
  const folders = [...paths.map((path) => dirname(path)), ...(out === undefined ? [] : [out])];
  const taken = paths.find((path) => folders.some((folder) => (resolve(folder) + sep).startsWith(resolve(path) + sep)));
  if (taken) throw new InputError(`${taken}: it cannot be both a file and the folder of another output.`);
  const outputs = new Outputs({ inputs, overwrite });
  for (const path of paths) await outputs.check(path);
  return outputs;
}

/** `runs` holds one run, or one for each model that was judged. */
export async function deliver(
  runs: readonly Results[],
  flags: ResultFlags,
  outputs: Outputs,
  report?: () => Promise<string>,
) {
  const [results] = runs;
  const columns = columnsFrom(flags);
  const text = () => (results.command === "evaluate" ? evaluationText(results, columns) : resultsText(...runs));
  print(flags.json ? resultsJson(...runs) : text());
  // The library behind a CSV takes as long to load as a hundred frames take to score.
  if (flags.csv !== undefined) {
    const { resultsCsv } = await import("../export/csv.ts");
    await outputs.write(flags.csv, resultsCsv(...runs));
  }
  if (flags.latex !== undefined && results.command === "evaluate") {
    await outputs.write(flags.latex, meansLatex(meansTable([setMeans(results)], columns)));
  }
  if (flags.report !== undefined && report) await outputs.write(flags.report, await report());
  const limits = limitsFrom(flags);
  const failures = runs.flatMap((run) =>
    limits.length > 0 && run.command !== "correct" ? gateFailures(run, limits) : [],
  );
  for (const failure of new Set(failures)) {
    tell(`Failed. ${failure}`);
    process.exitCode = ExitStatus.limitPassed;
  }
}
