// `npm run bench`: times Depth Inspector and its peers side by side.
import { join, resolve } from "node:path";
import { Command, Option } from "commander";
import { PACKAGE_ROOT } from "../src/node/package-root.ts";
import { posesVsColmap } from "./cases/against-colmap.ts";
import { DECODING_CASES } from "./cases/against-decoders.ts";
import { pickedPageVsEvaluate, reportVsPlain, servedPageVsEvaluate } from "./cases/against-evaluate.ts";
import { evaluateVsNumpy, largeEvaluateVsNumpy, studyVsNumpy } from "./cases/against-numpy.ts";
import { wasmVsOrt, webGpuVsOrt, webGpuVsStock } from "./cases/against-runtimes.ts";
import { encoderVsTorch } from "./cases/against-torch.ts";
import type { Case, Figure } from "./cases/case.ts";
import { GROWTH_CASES } from "./cases/growth.ts";
import { hostFigures, networkFigures } from "./cases/network-figures.ts";
import { pageFigures } from "./cases/page-figures.ts";
import { asJson, asMarkdown, type Results } from "./report.ts";

const CASES: Record<string, Case> = {
  "webgpu-vs-stock": webGpuVsStock,
  "webgpu-vs-ort": webGpuVsOrt,
  "wasm-vs-ort": wasmVsOrt,
  "encoder-vs-torch": encoderVsTorch,
  "evaluate-vs-numpy": evaluateVsNumpy,
  "large-evaluate-vs-numpy": largeEvaluateVsNumpy,
  "report-vs-plain": reportVsPlain,
  "picked-set-vs-evaluate": pickedPageVsEvaluate,
  "served-set-vs-evaluate": servedPageVsEvaluate,
  "study-vs-numpy": studyVsNumpy,
  "poses-vs-colmap": posesVsColmap,
  ...DECODING_CASES,
};

const FIGURES: Record<string, (data: string) => Promise<Figure[]>> = {
  webgpu: (data) => networkFigures(data, "webgpu"),
  wasm: (data) => networkFigures(data, "wasm"),
  host: hostFigures,
  page: pageFigures,
};

const names = [...Object.keys(CASES), ...Object.keys(FIGURES), ...Object.keys(GROWTH_CASES)];
const flags = new Command("npm run bench --")
  .description("time Depth Inspector and its peers side by side")
  .option("--data <folder>", "holds nyu-val and lounge, or else they are generated", join(PACKAGE_ROOT, "data"))
  .addOption(new Option("--only <name...>", "run these alone").choices(names))
  .option("--json", "print JSON, and not a Markdown table")
  .parse()
  .opts<{ data: string; only?: string[]; json?: boolean }>();

// The server is started by a path within the project.
const data = resolve(flags.data);
process.chdir(PACKAGE_ROOT);

const results: Results = { cases: [], figures: [], growth: [] };
for (const name of flags.only ?? names) {
  console.error(name);
  try {
    if (name in CASES) results.cases.push({ name, aim: CASES[name].aim, ...(await CASES[name].run(data)) });
    else if (name in FIGURES) results.figures.push(...(await FIGURES[name](data)));
    else {
      const { run, ...aims } = GROWTH_CASES[name];
      results.growth.push({ name, ...aims, ...(await run(data)) });
    }
  } catch (error) {
    // The other cases' minutes are not thrown away.
    console.error(`${name} failed:`, error);
    process.exitCode = 1;
  }
}
console.log(flags.json ? asJson(results) : asMarkdown(results));
