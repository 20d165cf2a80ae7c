// Times every feature at three sizes, through the command line and the API. Run `npm run build` first.
import { mkdirSync, rmSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { Command, Option } from "commander";
import { build } from "vite";
import type { Size } from "../../src/core/depth-map.ts";
import { PACKAGE_ROOT } from "../../src/node/package-root.ts";
import { table } from "../report.ts";
import { CLI, MADE, OUT } from "../setup/folders.ts";
import { PHONE, sizedSet, VGA, VIDEO } from "../setup/sized-sets.ts";
import { commandSide } from "../timing/command-side.ts";
import { FEATURES } from "./features.ts";

const SIZES = [VGA, VIDEO, PHONE];
const API = pathToFileURL(join(PACKAGE_ROOT, "dist", "node", "index.js")).href;
const CALLER = join(MADE, "sweep", "call.mjs");

const flags = new Command("npx tsx bench/sweep/main.ts")
  .option("--data <folder>", "holds nyu-val, or else it is generated", join(PACKAGE_ROOT, "data"))
  .addOption(new Option("--only <name...>", "run these alone").choices(Object.keys(FEATURES)))
  .parse()
  .opts<{ data: string; only?: string[] }>();

async function measure(name: string, size: Size) {
  const { frames, command } = FEATURES[name];
  const setAt = (at: Size) => sizedSet(resolve(flags.data), at, frames);
  const inputs = { ...setAt(size), smallPred: setAt(VGA).pred };
  const run = (...args: string[]) => commandSide(name, [process.execPath, ...args]).run();
  rmSync(OUT, { recursive: true, force: true });
  mkdirSync(OUT, { recursive: true });
  const runs = [await run(CLI, ...command(inputs)), await run(CALLER, API, name, JSON.stringify(inputs))];
  return { times: runs.map(({ cpuMs }) => (cpuMs / 1000).toFixed(1)).join(" / "), peakBytes: runs[0].peakBytes };
}

// Built first, since a TypeScript loader would add half a second to each run.
await build({
  configFile: false,
  publicDir: false,
  logLevel: "warn",
  build: {
    ssr: join(import.meta.dirname, "call.ts"),
    outDir: dirname(CALLER),
    rolldownOptions: { output: { entryFileNames: basename(CALLER) } },
  },
});

const rows: string[][] = [];
for (const name of flags.only ?? Object.keys(FEATURES)) {
  console.error(name);
  const runs: Awaited<ReturnType<typeof measure>>[] = [];
  for (const size of SIZES) runs.push(await measure(name, size));
  const peak = Math.max(...runs.map(({ peakBytes }) => peakBytes));
  rows.push([FEATURES[name].work, ...runs.map(({ times }) => times), `${(peak / 1e6).toFixed(0)} MB`]);
}
console.log(table(["Work", ...SIZES.map(({ width, height }) => `${width}×${height}`), "Peak memory"], rows));
