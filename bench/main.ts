import { join } from "node:path";
import { Command, Option } from "commander";
import { PACKAGE_ROOT } from "../src/node/package-root.ts";
import { evaluateVsNumpy, studyVsNumpy } from "./cases/against-numpy.ts";
import { wasmVsOrt, webGpuVsOrt, webGpuVsStock } from "./cases/against-runtimes.ts";
import type { Case, Figure } from "./cases/case.ts";
import { networkFigures } from "./cases/network-figures.ts";
import { asJson, asMarkdown, type Results } from "./report.ts";

const CASES: Record<string, Case> = {
  "webgpu-vs-stock": webGpuVsStock,
  "webgpu-vs-ort": webGpuVsOrt,
  "wasm-vs-ort": wasmVsOrt,
  "evaluate-vs-numpy": evaluateVsNumpy,
  "study-vs-numpy": studyVsNumpy,
};

const FIGURES: Record<string, (data: string) => Promise<Figure[]>> = {
  webgpu: (data) => networkFigures(data, "webgpu"),
  wasm: (data) => networkFigures(data, "wasm"),
};

const names = [...Object.keys(CASES), ...Object.keys(FIGURES)];
const flags = new Command("npm run bench --")
  .description("time Depth Inspector and its peers side by side")
  .option(
    "--data <folder>",
    "holds nyu-val and lounge, or else they are generated",
    join(PACKAGE_ROOT, "../shared/data"),
  )
  .addOption(new Option("--only <name...>", "run these alone").choices(names))
  .option("--json", "print JSON, and not a Markdown table")
  .parse()
  .opts<{ data: string; only?: string[]; json?: boolean }>();

const results: Results = { cases: [], figures: [] };
for (const name of flags.only ?? names) {
  console.error(name);
  try {
    if (name in CASES) results.cases.push({ name, aim: CASES[name].aim, ...(await CASES[name].run(flags.data)) });
    else results.figures.push(...(await FIGURES[name](flags.data)));
  } catch (error) {
    // The other cases' minutes are not thrown away.
    console.error(`${name} failed:`, error);
    process.exitCode = 1;
  }
}
console.log(flags.json ? asJson(results) : asMarkdown(results));
