// `table`: puts several data sets' means side by side.
import { existsSync } from "node:fs";
import { Command } from "commander";
import { InputError } from "../../core/input-error.ts";
import { stemOf } from "../../dataset/pairing/paths.ts";
import { meansLatex } from "../../export/latex.ts";
import { meansTable, type SetMeans, setMeans } from "../../export/means-table.ts";
import { diskSource } from "../../node/disk.ts";
import { keysIn } from "../../scoring/metrics.ts";
import { readResults } from "../../scoring/results.ts";
import { overwriteOption } from "../options.ts";
import { checkResultFiles, type ResultFlags } from "../result-options.ts";
import { meansText } from "../results-text.ts";
import { metricsOption } from "../scoring-flags.ts";
import { print } from "../terminal.ts";

export function tableCommand(): Command {
  return new Command("table")
    .description("put several data sets side by side in one table")
    .argument("<files...>", "what evaluate --json printed for each set, as FILE or as NAME=FILE")
    .addOption(metricsOption('the columns of each set, or "all" (default: absRel, delta1 and any that were added)'))
    .option("--latex <file>", "write the table as LaTeX")
    .addOption(overwriteOption())
    .action(table);
}

async function table(given: string[], flags: ResultFlags): Promise<void> {
  const files = given.map((text) => {
    const [, name, path] = (!existsSync(text) && /^([^=]+)=(.+)$/s.exec(text)) || [text, stemOf(text), text];
    return { name, path };
  });
  const outputs = await checkResultFiles(
    flags,
    files.map(({ path }) => path),
  );
  const sets: SetMeans[] = [];
  for (const { name, path } of files) {
    const [results] = await readResults(await diskSource(path));
    if (results.command !== "evaluate")
      throw new InputError(`${path}: It is from ${results.command}, and not from evaluate.`);
    if ((results.shard?.count ?? 1) > 1)
      throw new InputError(`${path}: It is one shard. Join the shards with merge first.`);
    if (sets.some((set) => set.name === name)) {
      throw new InputError(`${path}: Another set is called ${name} too. Give each a name, as in NAME=${path}.`);
    }
    sets.push(setMeans(results, name));
  }
  const all = keysIn(sets.flatMap(({ rows }) => rows.map(({ mean }) => mean)));
  const means = meansTable(sets, flags.metrics === "all" ? all : flags.metrics);
  print(meansText(means));
  if (flags.latex !== undefined) await outputs.write(flags.latex, meansLatex(means));
}
