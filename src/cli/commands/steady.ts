// `steady`: measures a clip's flicker and drift, and writes its maps without them.
import { Command } from "commander";
import { InputError } from "../../core/input-error.ts";
import { READ_ONCE } from "../../dataset/frame-loader.ts";
import { describePng } from "../../export/map-file.ts";
import type { PngCoding } from "../../formats/png-writer.ts";
import type { DiskSet } from "../../node/open-set.ts";
import { OutFolder } from "../../node/out-folder.ts";
import { mapSuffix } from "../../pipeline/map-output.ts";
import { unpairedFiles } from "../../pipeline/run.ts";
import {
  agreeClip,
  describeFlicker,
  type FrameFlicker,
  flickerJson,
  steadiedFrames,
  summariseClip,
} from "../../pipeline/steady.ts";
import { onePrediction, withFrameOptions } from "../frame-options.ts";
import { reportSkipped, type SetFlags, withSet } from "../open-set.ts";
import { overwriteOption, repeatable, threadsOption } from "../options.ts";
import { type OutputFlags, outputFrom, withOutputOptions } from "../output-options.ts";
import { print, showProgress, tell } from "../terminal.ts";

interface SteadyFlags extends SetFlags, OutputFlags {
  readonly json?: boolean;
  readonly overwrite?: boolean;
}

const PICTURE = ".flicker.png";

export function steadyCommand(): Command {
  const command = new Command("steady")
    .description("measure how a clip's depth flickers and drifts, and write it steadied")
    .requiredOption("--rgb <path>", "the video, or its frames in order")
    .requiredOption("--pred <path>", "the predictions", repeatable(String))
    .option("--out <folder>", "gets the steadied NAME.npy, and NAME.flicker.png, which shows where it flickered");
  withOutputOptions(command)
    .option("--json", "print the flicker and the drift as JSON, with each frame's")
    .addOption(threadsOption())
    .addOption(overwriteOption());
  return withFrameOptions(command, ["pred"]).action((flags: SteadyFlags) => {
    onePrediction(flags);
    const output = outputFrom(flags);
    if (output && flags.out === undefined) throw new InputError("Name a folder for the steadied maps with --out.");
    return withSet(
      flags,
      { needs: ["photo"], purpose: { scored: false }, cacheBytes: READ_ONCE, plan: (plan) => ({ ...plan, output }) },
      (set) => steadySet(flags, set),
    );
  });
}

async function steadySet(flags: SteadyFlags, set: DiskSet): Promise<void> {
  const { frames, plan, tasks, inputs } = set;
  const [model] = set.models;
  const suffix = mapSuffix(plan.output);
  const rules = { ...flags, inputs, command: "steady", suffixes: [suffix, PICTURE] } as const;
  const out = flags.out === undefined ? undefined : new OutFolder(set, { ...rules, folder: flags.out });
  await out?.check();

  const following = (done: number, total: number) => showProgress("Following the camera", done, total);
  const clip = await agreeClip(undefined, tasks, { frames, model, plan }, following);
  // Each map rests on the frames around it, so those of another stretch of the clip do not belong beside these.
  await out?.begin([plan.output, frames.map(({ name }) => name)], tell);
  const skipped = [...clip.skipped];
  for (const { name, reason } of skipped) reportSkipped(name, reason);

  const rows: FrameFlicker[] = [];
  let png: PngCoding | undefined;
  for await (const steadied of steadiedFrames(undefined, tasks, clip, { wants: out && "files" })) {
    const { frame, row, file, picture, problem } = steadied;
    if (file && picture) await out?.write(frame, { [suffix]: file.bytes, [PICTURE]: picture });
    if (problem !== undefined) {
      reportSkipped(row.name, problem);
      skipped.push({ name: row.name, index: row.index, reason: problem });
    }
    png ??= file?.png;
    showProgress("Steadying", rows.push(row), clip.frames.length);
  }
  for (const { index } of skipped) await out?.discard(frames[index]);
  await out?.end();

  const summary = { ...summariseClip(clip, rows), skipped };
  if (png) tell(`In the PNGs, ${describePng(png, clip.values.inMetres)}.`);
  if (!flags.json) return print(describeFlicker(summary).join("\n"));
  if (summary.flicker === null) tell(describeFlicker(summary).join("\n"));
  print(flickerJson(summary, { png, unpaired: unpairedFiles(set) }));
}
